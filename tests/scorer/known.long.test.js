import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { countVariants, formatVariantRanges, parseVariantRanges, subtractVariants } from "../../corpus/extent.ts";
import { readKnownFile } from "../../corpus/known-file.ts";
import { readRunState } from "../../corpus/run-state.ts";
import { renderTerminalReport } from "../../reports/terminal-report.ts";
import { acceptFindings } from "../../scorer/accept.ts";
import { createTempDirectory, runCli } from "../support/cli.js";
import { buildReportFor, fuzzFaults, KNOWN_BAD, withFaults } from "../support/runs.js";

const AT_EXPIRY = { modes: ["boundary"], cases: 300 };

async function acceptFaults(faults, options) {
  const [out, file] = [createTempDirectory(), join(createTempDirectory(), "known.txt")];
  const { findings } = await fuzzFaults(faults, { out, ...options });
  acceptFindings([out], { file, reason: "for now" });
  return { out, file, findings };
}

/** A correct verifier, except that every nth call runs `instead`. */
function createErraticVerifier(every, instead) {
  const verify = createVerifier("card");
  let calls = 0;
  return (input, context) => (++calls % every === 0 ? instead() : verify(input, context));
}
const throwError = () => {
  throw new Error("now and then");
};

test("accepting an off-by-one at expiry passes it at another seed, and fails a leeway under the same id", async () => {
  const { file, findings } = await acceptFaults(["accepts-at-expiry"], AT_EXPIRY);
  const options = { ...AT_EXPIRY, known: file, seed: "2" };
  expect(await fuzzFaults(["accepts-at-expiry"], options)).toMatchObject({
    exitCode: 0,
    findings: [{ known: "for now" }],
  });

  const worse = await fuzzFaults(["has-leeway-after-expiry"], options);
  expect(worse).toMatchObject({ exitCode: 1, findings: [{ id: findings[0].id, fails: true }] });
  expect(renderTerminalReport(worse)).toMatch(
    /Worst: +just-expired, variant \d: "expires_at.*\n +New: +beyond what was accepted: just-expired \(variants? 2/,
  );
});

test("a verifier that has become worse fails in a used directory, on resuming and in replay", async () => {
  const { out, file } = await acceptFaults(["accepts-at-expiry"], AT_EXPIRY);
  const replay = (fault) => runCli(["replay", out, "--known", file, ...KNOWN_BAD], withFaults(fault));
  expect(await replay("accepts-at-expiry")).toMatchObject({ code: 0, stdout: expect.stringContaining("1 known") });
  expect(await replay("has-leeway-after-expiry")).toMatchObject({ code: 1, stdout: expect.stringContaining("Beyond") });
  expect((await runCli(["report", out, "--known", file])).code).toBe(0);

  const run = async (fault, options) =>
    (await fuzzFaults([fault], { ...AT_EXPIRY, out, known: file, ...options })).exitCode;
  expect(await run("has-leeway-after-expiry", { resume: true, cases: 301 })).toBe(1);
  expect(await run("accepts-at-expiry", { cases: 1 })).toBe(0);
  expect(await run("has-leeway-after-expiry", { cases: 1 })).toBe(1);
  expect(buildReportFor(out).exitCode).toBe(1);
});

test("accepting a rare throw passes neither random accepts nor frequent throws", async () => {
  const { file } = await acceptFaults([], { runner: createErraticVerifier(200, throwError), cases: 1000 });
  expect(readFileSync(file, "utf8")).toMatch(/^ {2}crash at random: \d in 1000$/m);
  const run = async (runner) => (await fuzzFaults([], { runner, known: file, seed: "2", cases: 400 })).findings;
  expect(await run(createErraticVerifier(200, throwError))).toMatchObject([{ kind: "flaky", fails: false }]);
  expect(await run(createErraticVerifier(7, throwError))).toMatchObject([
    { fails: true, beyond: { rates: [{ kind: "crash" }] } },
  ]);
  expect(await run(createErraticVerifier(20, () => ({ verify: true })))).toMatchObject([
    { fails: true, beyond: { rates: [{ kind: "wrong-accept" }] } },
  ]);
});

test("accepting a wrong accept does not pass one that also turns the other checks off", async () => {
  const { file, findings } = await acceptFaults(["accepts-at-expiry"], AT_EXPIRY);
  const mild = createVerifier("card", "accepts-at-expiry");
  const runner = (input, context) => {
    const { expires_at } = JSON.parse(input).payload.metadata;
    const answer = mild(input, context);
    return expires_at === context.now && !answer.verify ? { verify: true } : answer;
  };
  const worse = (await fuzzFaults([], { ...AT_EXPIRY, runner, known: file })).findings;
  expect(worse).toMatchObject([{ id: findings[0].id, fails: true, severity: "critical" }]);
  expect(worse[0].beyond.variants.map(({ feature }) => feature)).toContain("+wrong-signer");
});

test("accepting a fault in some signatures does not pass rejections at random", async () => {
  const byChance = (verify) => (input, context) =>
    /"value":"0/.test(input) ? { verify: false } : verify(input, context);
  const options = { modes: ["accept"], cases: 200 };
  const { file } = await acceptFaults([], { ...options, runner: byChance(createVerifier("card")) });
  const runner = byChance(createErraticVerifier(97, () => ({ verify: false })));
  const { findings } = await fuzzFaults([], { ...options, cases: 600, runner, known: file });
  expect(findings.filter(({ fails }) => fails)).toMatchObject([{ kind: "flaky" }]);
});

test("bare ids accept nothing, until the command that the run prints gives them extents", async () => {
  const [out, file] = [createTempDirectory(), join(createTempDirectory(), "known.txt")];
  const [{ id }] = (await fuzzFaults(["accepts-at-expiry"], AT_EXPIRY)).findings;
  writeFileSync(file, `\ufeff# accepted\r\n\r\n${id.toUpperCase()}: #12 in our list\r\n0123456789ab\tlong gone`);
  const run = () => fuzzFaults(["accepts-at-expiry", "has-leeway-before-start"], { ...AT_EXPIRY, out, known: file });
  const bare = await run();
  expect(bare.findings.filter(({ fails }) => !fails)).toEqual([]);
  expect(renderTerminalReport(bare)).toContain(`trustfuzz accept '${out}' --known '${file}'`);

  expect(await runCli(["accept", out, "--known", file])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("not accepted"),
  });
  expect(readFileSync(file, "utf8")).toMatch(
    new RegExp(
      `^# accepted\r\n\r\n${id} #12 in our list\r\n  # accepts a card .*\r\n  contract card\r\n  features just-expired\r\n  wrong-accept just-expired: 1\r\n[^]*0123456789ab\tlong gone\r\n$`,
    ),
  );
  expect((await run()).findings.filter(({ fails }) => !fails)).toMatchObject([{ id, known: "#12 in our list" }]);

  acceptFindings([out], { file, reason: "also this" });
  expect(readKnownFile(file).map(({ reason }) => reason)).toEqual(["#12 in our list", "long gone", "also this"]);
  expect((await run()).exitCode).toBe(0);
});

test("accept changes nothing when it is given a wrong id, no reason or a broken file", async () => {
  const { out, file } = await acceptFaults(["accepts-at-expiry"], AT_EXPIRY);
  expect(() => acceptFindings([out], { file, reason: "r", ids: ["0123456789ab"] })).toThrow(
    "no open finding 0123456789ab",
  );
  expect(() => acceptFindings([out], { file: `${file}.new` })).toThrow("--reason");
  for (const broken of [
    "0123456789ab\n",
    "  wrong-accept expired: 1\n",
    "0123456789ab r\n contract card\n crash a: 0",
  ]) {
    writeFileSync(file, broken);
    expect(() => acceptFindings([out], { file, reason: "r" })).toThrow(/, line [13]: /);
    expect(readFileSync(file, "utf8")).toBe(broken);
  }
});

test("an accepted finding is said to be gone only by a run that reached it", async () => {
  const { out, file, findings } = await acceptFaults(["accepts-at-expiry"], AT_EXPIRY);
  const stale = async (options) => (await fuzzFaults([], { known: file, ...options })).staleKnown;
  const gone = [{ id: findings[0].id, reason: "for now" }];
  expect(await stale({ cases: 2 })).toEqual([]);
  expect(await stale({ modes: ["accept"] })).toEqual([]);
  expect(await stale({ modes: ["boundary"], cases: 600 })).toEqual(gone);
  expect(await stale({ cases: 2, out })).toEqual(gone);
});

test("--fail-on passes milder findings, which are still listed, and the report agrees", async () => {
  const out = createTempDirectory();
  const run = (failOn) => fuzzFaults(["refuses-at-start"], { ...AT_EXPIRY, failOn, out });
  expect((await run("medium")).exitCode).toBe(1);
  expect(await run("high")).toMatchObject({ exitCode: 0, findings: [{ severity: "medium", fails: false }] });
  expect(buildReportFor(out).exitCode).toBe(0);
  expect((await runCli(["report", out, "--fail-on", "low"])).code).toBe(1);
});

test("ranges of variants are read as they were written", async () => {
  const name = fc
    .tuple(fc.integer({ min: 1, max: 9 }), fc.constantFrom("", "", "", "b"))
    .map((parts) => parts.join(""));
  const roundTrip = fc.property(fc.uniqueArray(name, { minLength: 1 }), (names) => {
    expect(parseVariantRanges(formatVariantRanges(names.sort()))).toEqual(names);
  });
  await fc.assert(roundTrip, { seed: 1 });
  expect(formatVariantRanges(["1", "2", "3", "5a", "7"])).toBe("1-3 5a 7");
});

test("ranges are counted and compared without being expanded", () => {
  const createRow = (...failing) => ({ kind: "crash", feature: "revoked", failing });
  const acceptedRow = createRow("2-4", "3-9000", "9002a");
  expect(countVariants(acceptedRow)).toBe(9000);
  expect(subtractVariants([createRow("1", "2", "5b", "9000", "9001", "9002", "9002a")], [acceptedRow])).toEqual([
    createRow("1", "9001", "9002"),
  ]);
});

test("a large known file keeps its ranges in run.json, which still opens", async () => {
  const [out, file] = [createTempDirectory(), join(createTempDirectory(), "known.txt")];
  writeFileSync(file, `0123456789ab reason\n  contract card\n${"  crash revoked: 1-9999\n".repeat(40_000)}`);
  await fuzzFaults([], { out, known: file, cases: 1 });
  const { variants } = readRunState(out).known[0].extent;
  expect(variants).toHaveLength(40_000);
  expect(variants[0].failing).toEqual(["1-9999"]);
});
