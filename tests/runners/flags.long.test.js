// The runners' options, from the command line to a finding and its replay.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { fuzz } from "../../index.ts";
import strictJwt from "../fixtures/correct/jwt-strict.mjs";
import {
  CORRECT,
  createNodeCommand,
  createTempDirectory,
  listDiagnoses,
  runCli,
  runFuzzCommand,
} from "../support/cli.js";
import { RUNNERS, TWO_MODES } from "../support/misbehaving.js";
import { readAllOutput, serve, verifyRequest, writeTempFile } from "./support.js";

/** It reads the system clock, and ignores a card's status if FAULTY is set. */
const writeSystemClockModule = () =>
  writeTempFile(`import verify from ${JSON.stringify(CORRECT)};
    export default (input, context) => {
      const { verify: accept, stages } = verify(input, { ...context, now: new Date().toISOString() });
      return { verify: accept || (!!process.env.FAULTY && Object.values({ ...stages, status_check: "pass" }).every((one) => one === "pass")) };
    };`);

test("--fake-clock fuzzes a verifier that reads the system clock, and a replay needs it too", async () => {
  const module = writeSystemClockModule();
  expect(await runFuzzCommand(["--module", module, "--cases", 5])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--fake-clock"),
  });
  expect(
    await fuzz({ contract: "card", runner: { module, fakeClock: true }, seed: "1", cases: 400, jobs: 1 }),
  ).toMatchObject({ passed: true });

  const [out, env] = [createTempDirectory(), { FAULTY: "1" }];
  await runFuzzCommand(["--module", module, "--fake-clock", ...TWO_MODES, "--cases", 6, "--out", out], { env });
  const [finding] = JSON.parse((await runCli(["report", out, "--json"])).stdout).findings;
  expect(finding.replay).toMatch(/--module .* --fake-clock$/);
  const replay = async (flags, options) => (await runCli(["replay", out, "--module", module, ...flags], options)).code;
  expect(await replay(["--fake-clock"], { env })).toBe(1);
  expect(await replay(["--fake-clock"])).toBe(0);
  expect(await replay([])).toBe(2);
});

test("--reject-exit judges a command by its exit code alone", async () => {
  const flags = (verifier) => ["--verifier", verifier, "--reject-exit", 1];
  const { report } = await runFuzzCommand([...flags("test -s"), ...TWO_MODES, "--cases", 6]);
  expect(listDiagnoses(report)).toEqual(["wrong-accept revoked"]);
  const replay = async (verifier) => (await runCli(["replay", report.findings[0].path, ...flags(verifier)])).code;
  const fixed = `! grep -q '"revoked"'`;
  expect(await replay("test -s")).toBe(1);
  expect(await replay(fixed)).toBe(0);
  expect(await replay("false")).toBe(2);
  expect(await replay("no-such-command")).toBe(2);
});

test("a service is judged by its status, and what a header cannot carry is neither passed nor fixed", async () => {
  const { url } = await serve(({ request, response, input }) => {
    const card = request.headers["x-card"] ?? JSON.parse(input).card;
    const accepts = verifyRequest(card, request).verify || card.includes('"revoked"');
    return response.writeHead(card.length > 100_000 ? 413 : accepts ? 200 : 401).end();
  });
  const runner = (...pointer) => ["--url", url, ...pointer, "--reject-status", 401];
  const { report } = await runFuzzCommand([...runner("--credential-member", "card"), ...TWO_MODES, "--cases", 6]);
  expect(listDiagnoses(report)).toEqual(["wrong-accept revoked"]);
  expect(report.findings[0].replay).toContain("--credential-member card --reject-status 401");

  const headerRunner = runner("--credential-header", "X-Card");
  const stored = join(report.findings[0].path, "case.json");
  writeFileSync(stored, `${readFileSync(stored, "utf8")}\n`);
  expect(await runCli(["replay", report.findings[0].path, ...headerRunner])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("not sent"),
  });

  const run = await runFuzzCommand([...headerRunner, "--mode", "canonical", "--cases", 100]);
  const unsent = run.report.leftOut.reduce((total, { cases }) => total + cases, 0);
  expect(unsent).toBeGreaterThan(0);
  expect(run.report.coverage[0].answers.reduce((total, { cases }) => total + cases, 0)).toBe(100 - unsent);
});

test("score counts what was not sent as neither passed nor failed", async () => {
  let refused = 0;
  const { url } = await serve(({ response, revoked }) => revoked && ++refused && response.writeHead(413).end());
  const { code, stdout } = await runCli(["score", "--json", "--url", url]);
  const [{ passed, total, notSent, failures }] = JSON.parse(stdout).suites[0].scores;
  expect(refused).toBeGreaterThan(0);
  expect({ code, passed, notSent, failures }).toEqual({
    code: 2,
    passed: total - refused,
    notSent: refused,
    failures: [],
  });
});

test("score fails a verifier whose second answer comes late", async () => {
  const script = writeTempFile(`import { createInterface } from "node:readline";
    import verify from ${JSON.stringify(CORRECT)};
    const replies = [];
    for await (const line of createInterface({ input: process.stdin })) {
      const { id, input, ...context } = JSON.parse(line);
      // The second request is sent only after the first answer has been counted.
      if (replies.push(JSON.stringify({ id, ...verify(input, context) })) === 2) console.log(replies[0]);
      console.log(replies.at(-1));
    }`);
  const { code, stdout } = await runCli(["score", "--json", "--stream", createNodeCommand(script), "--jobs", 1]);
  const [{ passed, total, failures }] = JSON.parse(stdout).suites[0].scores;
  expect(code).toBe(1);
  expect(total - passed).toBe(1);
  expect(failures).toMatchObject([{ problem: "answered twice" }]);
});

test("only the live run prints a command, also when an earlier release stored it", async () => {
  const [out, token] = [createTempDirectory(), "zq9xw8vk7j"];
  const command = `${RUNNERS.stream[1]} --token ${token}; echo "failed with ${token}" >&2; exit 3`;
  const flags = ["--stream", command, ...TWO_MODES, "--cases", 4, "--out", out];
  const { report } = await runFuzzCommand(flags, { env: { MISBEHAVE: "exit" } });
  expect(report.findings[0].replay).toContain(token);
  expect(report.findings[0].observed.stderr).toContain("failed with [redacted]");
  const stored = await readAllOutput(out);
  expect(stored).toContain("<node stream.mjs>");
  expect(stored).not.toContain(token);

  const state = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
  for (const runner of [
    ["--stream", command],
    ["--url", `http://127.0.0.1:1/?${token}`],
  ]) {
    writeFileSync(join(out, "run.json"), JSON.stringify({ ...state, format: 1, name: undefined, known: {}, runner }));
    const { code, stdout } = await runCli([
      "report",
      out,
      "--html",
      join(out, "old.html"),
      "--junit",
      join(out, "old.xml"),
    ]);
    expect(code).toBe(1);
    expect(stdout + readFileSync(join(out, "old.html")) + readFileSync(join(out, "old.xml"))).not.toContain(token);
  }
});

test.for(["jwt", "vc-jwt"])(
  "a correct %s service gets no finding with its token in a header or a cookie",
  async (contract) => {
    const { policy } = openContract(contract).context;
    const { url } = await serve(({ request: { headers }, response }) => {
      const [, token = ""] = /^(?:Bearer |session=)(.*)/i.exec(headers.authorization ?? headers.cookie ?? "") ?? [];
      return response.writeHead(strictJwt(token, { now: headers["trustfuzz-now"], policy }).verify ? 200 : 401).end();
    });
    for (const header of ["Authorization: Bearer", "Cookie: session="]) {
      const flags = ["--url", url, "--credential-header", header, "--reject-status", 401];
      const { code, report } = await runFuzzCommand(["--contract", contract, ...flags, "--cases", 1500]);
      expect(code).toBe(0);
      expect(report.findings).toEqual([]);
      expect(report.leftOut.length > 0).toBe(true);
    }
  },
);
