import { expect, test } from "vitest";
import { createSequence } from "../../generators/request.ts";
import { createTempDirectory, runCli, runFuzzCommand } from "../support/cli.js";
import { TWO_MODES } from "../support/misbehaving.js";
import { createTestVerifier, serve } from "./support.js";

const sendError = (response) => response.writeHead(500).end(`error ${crypto.randomUUID()}`);

test("a 500 that needs an exhausted limit is reported as state-dependent, and replays as fixed only once it is", async () => {
  let remainingLookups = 5;
  const { url } = await serve(({ revoked, response }) => revoked && --remainingLookups < 0 && sendError(response));
  const out = createTempDirectory();
  const { report } = await runFuzzCommand(["--url", url, ...TWO_MODES, "--cases", 20, "--out", out]);
  expect(report.findings).toHaveLength(1);
  expect(report.findings[0].title).toContain("once earlier requests have changed the server's state");

  remainingLookups = 5;
  expect((await runCli(["replay", out, "--url", url])).code).toBe(1);
  remainingLookups = Infinity;
  expect((await runCli(["replay", out, "--url", url])).code).toBe(0);
});

test("a limit that was exhausted before the run does not replay as fixed after a restart", async () => {
  let remainingLookups = 0;
  const { url } = await serve(({ revoked, response }) => revoked && --remainingLookups < 0 && sendError(response));
  const out = createTempDirectory();
  const { report } = await runFuzzCommand(["--url", url, ...TWO_MODES, "--cases", 6, "--out", out]);
  expect(report.findings[0].title).not.toContain("state");
  remainingLookups = 100;
  expect((await runCli(["replay", out, "--url", url])).code).toBe(1);
});

test("a rate limiter that answers 500 to any request is not blamed on a case", async () => {
  let nextAllowedAt = 0;
  const { url } = await serve(({ response }) => {
    if (performance.now() < nextAllowedAt) return sendError(response);
    nextAllowedAt = performance.now() + 150;
    return response.end('{"verify": true}');
  });
  const runner = createTestVerifier({ url }).start();
  for (const input of ["a", "b", "c"])
    expect((await runner.sendRequest(createSequence({ input }))).answer).toEqual({ verify: true });
});

test("a rate limiter that allows the first control is recognized by a burst", async () => {
  let lastRequestAt = 0;
  let burstLength = 0;
  const { url } = await serve(({ response }) => {
    burstLength = performance.now() - lastRequestAt > 90 ? 1 : burstLength + 1;
    lastRequestAt = performance.now();
    return burstLength % 2 === 0 ? sendError(response) : response.end('{"verify": true}');
  });
  const runner = createTestVerifier({ url }).start();
  for (const input of ["a", "a", "a"])
    expect((await runner.sendRequest(createSequence({ input }))).answer).toEqual({ verify: true });
});

test.for([3, 50])("a 500 for one request in %i is still a crash", async (period) => {
  const { url } = await serve(({ number, response }) =>
    number % period === 0 ? sendError(response) : response.end('{"verify": true}'),
  );
  const runner = createTestVerifier({ url }).start();
  const errorKinds = new Set();
  for (let count = 0; count < 2 * period; count++)
    errorKinds.add((await runner.sendRequest(createSequence({ input: "a" }))).error?.kind);
  expect(errorKinds).toContain("crash");
});

test.for([
  ["a rejection", (response) => response.end('{"verify": false}')],
  ["an error", sendError],
])("a server is not down when its first request has expired and now gets %s", async ([, respondToExpired]) => {
  const { url } = await serve(({ input, number, response }) => {
    if (input === "first" && number > 1) return respondToExpired(response);
    return input === "faulty" ? sendError(response) : response.end('{"verify": true}');
  });
  const verifier = createTestVerifier({ url });
  const runner = verifier.start();
  for (const input of ["first", "second"]) await runner.sendRequest(createSequence({ input }));
  expect((await runner.sendRequest(createSequence({ input: "faulty" }))).error.kind).toBe("crash");
  expect(verifier.interruptionCount).toBe(0);
});

test("a valid credential that fails once others have exhausted a limit does not replay as fixed", async () => {
  let remainingLookups = 3;
  const { url } = await serve(({ input, revoked, response }) => {
    if (revoked) remainingLookups--;
    return !revoked && remainingLookups < 0 && input.includes('"x_') && sendError(response);
  });
  const out = createTempDirectory();
  const flags = ["--url", url, "--mode", "revoked,unknown-field", "--cases", 30, "--jobs", 1, "--out", out];
  const { report } = await runFuzzCommand(flags);
  expect(report.findings).toMatchObject([{ expected: { accept: true }, title: expect.stringContaining("state") }]);
  remainingLookups = 3;
  expect((await runCli(["replay", out, "--url", url])).code).toBe(2);
});
