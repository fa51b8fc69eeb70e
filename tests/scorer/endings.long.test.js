import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { fuzz, referenceVerifier } from "../../index.ts";
import { renderTerminalReport } from "../../reports/terminal-report.ts";
import { acceptFindings } from "../../scorer/accept.ts";
import { CORRECT, createTempDirectory, fromRoot, readJson, runCli, runFuzzCommand } from "../support/cli.js";
import { buildReportFor, fuzzFaults, renderReports } from "../support/runs.js";

async function expectUnfinished(directories, cause) {
  const { code, stdout, html, junit } = await renderReports(directories);
  expect(code).toBe(2);
  expect(stdout).toContain(cause);
  expect(stdout).toMatch(/\nUnfinished\. No finding in .*\n$/);
  expect(html).toMatch(
    new RegExp(`<body><header class="unfinished"><p class="alert"><b>Unfinished.</b> [^<]*${cause}`),
  );
  expect(junit).toMatch(new RegExp(`errors="1"[^]*<error type="unfinished" message="[^"]*${cause}`));
}

/** Runs a verifier that sends the run's signal when `when` is true of a call. */
function runUntilSignal(verify, when, options) {
  const stop = new AbortController();
  let calls = 0;
  const runner = (input, context) => {
    if (!when(++calls, input)) return verify(input, context);
    stop.abort();
    return new Promise(() => {});
  };
  return fuzz({ contract: "card", seed: "1", jobs: 1, runner, signal: stop.signal, ...options });
}

test("a run whose server died is unfinished in every view", async () => {
  let requests = 0;
  const server = createServer(async (request, response) => {
    const context = { contract: "card", now: request.headers["trustfuzz-now"] };
    response.end(JSON.stringify(referenceVerifier(await text(request), context)));
    if (++requests === 40) server.close().closeAllConnections();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const out = createTempDirectory();
  const runner = { url: `http://127.0.0.1:${server.address().port}/` };
  const report = await fuzz({ contract: "card", runner, seed: "1", jobs: 1, cases: 100_000, timeoutMs: 500, out });
  expect(report).toMatchObject({ passed: false, exitCode: 2, findings: [], error: expect.stringContaining("down") });
  await expectUnfinished([out], "could not go on");
});

test("one shard passes as a run, and its report is unfinished until all are there", async () => {
  const directories = [createTempDirectory(), createTempDirectory()];
  for (const [n, out] of directories.entries())
    expect((await fuzzFaults([], { cases: 10, shard: { index: n + 1, count: 2 }, out })).exitCode).toBe(0);
  await expectUnfinished([directories[1]], "Only 1 of 2 shards");
  expect(buildReportFor(...directories)).toMatchObject({ exitCode: 0, cases: 10, sideBySide: undefined });
});

test("the last run's report is unfinished once a later run has failed to start, and can still be resumed", async () => {
  const [out, broken] = [createTempDirectory(), join(createTempDirectory(), "broken.mjs")];
  writeFileSync(broken, "syntax error");
  for (const options of [{ runner: { module: broken } }, { runner: { module: "missing.mjs" } }, { known: "missing" }]) {
    await fuzzFaults([], { cases: 10, out });
    expect(buildReportFor(out).exitCode).toBe(0);
    await expect(fuzzFaults([], { out, ...options })).rejects.toMatchObject({ name: "InputError" });
    expect(buildReportFor(out).exitCode).toBe(2);
  }
  await expectUnfinished([out], "A later run");
  expect(await fuzzFaults([], { cases: 20, out, resume: true })).toMatchObject({ exitCode: 0, cases: 20 });
});

test.for([
  [{ cases: 5000 }, 2],
  [{ durationMs: 3_600_000 }, 2],
  [{}, 0],
])("a signal to a run with the limit %j gives exit %i", async ([limit, exitCode]) => {
  const out = createTempDirectory();
  const report = await runUntilSignal(referenceVerifier, (calls) => calls === 60, { out, ...limit });
  expect(report.exitCode).toEqual(exitCode);
  expect(buildReportFor(out).exitCode).toEqual(exitCode);
  expect(renderTerminalReport(report).includes("--resume")).toBe(exitCode === 2);
});

test("a signal while a wrong answer is being confirmed is no pass, even with no limit", async () => {
  const [faulty, seen] = [createVerifier("card", "skips-time-and-status"), new Map()];
  const isThirdTry = (_, input) => seen.set(input, (seen.get(input) ?? 0) + 1).get(input) === 5;
  expect(await runUntilSignal(faulty, isThirdTry)).toMatchObject({ exitCode: 2, runs: [{ ending: "unexamined" }] });
});

test.for([false, true])("a draft of a known fault does not fail the next run (resumed: %s)", async (resume) => {
  const [first, out, known] = [createTempDirectory(), createTempDirectory(), join(createTempDirectory(), "known.txt")];
  const { findings } = await fuzzFaults(["trusts-declared-key"], { out: first, cases: 150 });
  acceptFindings([first], { file: known, reason: "for now" });
  const isShrinking = () => existsSync(join(out, "findings"));
  const stopped = await runUntilSignal(createVerifier("card", "trusts-declared-key"), isShrinking, { out, known });
  expect(stopped.findings).toMatchObject([{ draft: true, shrunk: false }]);

  const next = await fuzzFaults(["trusts-declared-key"], { out, known, resume, cases: resume ? 150 : 5 });
  expect(next).toMatchObject({ exitCode: 0, findings: [{ id: findings[0].id, known: "for now" }] });
  expect(buildReportFor(out)).toMatchObject({ exitCode: 0, findings: [{}], fixed: [] });
});

test("--resume of a finished run is refused, and leaves its report as it is", async () => {
  const out = createTempDirectory();
  await fuzzFaults([], { cases: 10, out });
  for (const cases of [undefined, 10, 5])
    await expect(fuzzFaults(["always-accepts"], { cases, out, resume: true })).rejects.toThrow("would test nothing");
  expect(buildReportFor(out).exitCode).toBe(0);
});

test("a run that --max-findings cut short does not pass once its findings are accepted", async () => {
  const [out, known] = [createTempDirectory(), join(createTempDirectory(), "known.txt")];
  expect(await fuzzFaults(["always-accepts"], { out, maxFindings: 1 })).toMatchObject({ exitCode: 1, unfinished: [] });
  acceptFindings([out], { file: known, reason: "for now" });
  expect((await runCli(["report", out, "--known", known])).code).toBe(2);
});

test("a verifier that rejects everything stops the run at once, in its own words, and is never accepted", async () => {
  const [out, known] = [createTempDirectory(), join(createTempDirectory(), "known.txt")];
  await fuzzFaults(["always-accepts"], { out, maxFindings: 1 });
  const runner = () => ({ verify: false, message: "no such key" });
  const report = await fuzz({ contract: "card", runner, out, failOn: "critical" });
  const finding = report.findings.find(({ kind }) => kind === "wrong-reject");
  expect(report).toMatchObject({ exitCode: 1, cases: 0, fixed: [] });
  expect(finding).toMatchObject({ title: "rejects even the simplest valid card", fails: true });
  expect(renderTerminalReport(report)).toMatch(/The verifier said: no such key.*ca-test-2.*tried 0 of/s);
  expect(() => acceptFindings([out], { file: known, reason: "for now" })).toThrow("rejects every valid credential");

  writeFileSync(known, `${finding.id} by hand\n  contract card\n`);
  expect((await fuzz({ contract: "card", runner, known })).exitCode).toBe(1);
});

test("a failure that the second witness disputes is no pass", async () => {
  const contract = { ...openContract("card"), witness: async () => "disputes" };
  const runner = createVerifier("card", "skips-time-and-status");
  const report = await fuzz({ contract, runner, seed: "1", cases: 60, jobs: 1 });
  expect(report).toMatchObject({ exitCode: 2, findings: [], unfinished: [expect.stringContaining("second witness")] });
});

test("the verdict says how much was tried and what was skipped, and a clean run is short", async () => {
  const contract = {
    ...openContract("card"),
    skipped: ["status_check"],
    getSummaryNotes: () => ["It reads it as served."],
  };
  const report = await fuzz({ contract, runner: referenceVerifier, name: "ours", seed: "1", cases: 2 });
  expect(renderTerminalReport(report)).toMatch(
    /^Verifier: ours\n.*It reads it as served.\n.*No finding in 2 cases, .*; tried \d of \d{3} card features, and skipped status_check; seed 1\n$/s,
  );
  const whole = await fuzzFaults([], { cases: 500, name: "ours" });
  expect(renderTerminalReport(whole).trimEnd().split("\n").length).toBeLessThanOrEqual(10);
  expect(renderTerminalReport(whole, true)).toMatch(/^Feature of card +Cases tried +Cases failed +Variants failing$/m);
});

test("a contract whose answer is a verdict alone has no level, and refuses --require-stages", async () => {
  const card = openContract("card");
  const options = {
    contract: { ...card, answers: { ...card.answers, detailName: undefined } },
    runner: referenceVerifier,
    cases: 2,
  };
  expect(renderTerminalReport(await fuzz(options))).not.toContain("Level");
  await expect(fuzz({ ...options, requireStages: true })).rejects.toThrow("verdict alone");
});

test("a switch takes yes or no, and refuses any other value", async () => {
  const out = createTempDirectory();
  await runFuzzCommand(["--module", CORRECT, "--cases", 1, "--out", out, "--require-stages=1", "--resume=no"]);
  expect(readJson(out, "run.json").flags.requireStages).toBe(true);
  const jwtOut = createTempDirectory();
  const jwtVerifier = fromRoot("tests/fixtures/system-clock-jwt.mjs");
  await runFuzzCommand([
    "--contract",
    "jwt",
    "--module",
    jwtVerifier,
    "--cases",
    1,
    "--out",
    jwtOut,
    "--wall-clock=YES",
  ]);
  expect(readJson(jwtOut, "run.json").flags.wallClock).toBe(true);
  expect(await runCli(["report", out, "--json=maybe"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--json"),
  });
});

test("a run's report does not pass because its findings were lost, or a shard was copied", async () => {
  const [out, copy] = [createTempDirectory(), createTempDirectory()];
  await fuzzFaults(["trusts-declared-key"], { out, cases: 100 });
  rmSync(join(out, "findings"), { recursive: true });
  expect(buildReportFor(out)).toMatchObject({
    exitCode: 2,
    unfinished: [expect.stringContaining("no longer in its directory")],
  });

  await fuzzFaults([], { out, cases: 10, shard: { index: 1, count: 2 } });
  cpSync(out, copy, { recursive: true });
  expect(buildReportFor(out, copy).exitCode).toBe(2);
});

test("an earlier finding that the run's flags rule out neither fails the run nor counts as fixed", async () => {
  const verdictOnly = (input, context) => ({ verify: referenceVerifier(input, context).verify });
  const skip = ["seen-while-valid"];
  for (const [faults, before, after] of [
    [[], { runner: verdictOnly, requireStages: true }, { runner: verdictOnly }],
    [["accepts-at-expiry"], { modes: ["boundary"], skip }, { wallClock: true, skip }],
  ]) {
    const out = createTempDirectory();
    expect((await fuzzFaults(faults, { out, maxFindings: 1, ...before })).exitCode).toBe(1);
    expect(await fuzzFaults(faults, { out, cases: 5, ...after })).toMatchObject({
      exitCode: 0,
      fixed: [],
      otherFindings: 1,
    });
    expect(buildReportFor(out).exitCode).toBe(0);
  }
});
