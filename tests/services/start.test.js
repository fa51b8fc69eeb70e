import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { listDiagnoses, runFuzzCommand } from "../support/cli.js";
import { CONTRACT_FLAGS, createUrlFlags, findFreePort, fuzzService } from "./support.js";

const expectFreePort = (port) => expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();

test("one command serves the issuer, starts a correct service, finds nothing, and leaves no process", async () => {
  const { code, report, port, issuerPort } = await fuzzService("none", ["--cases", 300], {
    runnerFlags: ["--claims-member", "user"],
  });
  expect(report.findings).toEqual([]);
  expect(code).toBe(0);
  expect(report.coverage[0].notes).toEqual([expect.stringContaining("Key rotation and outages were not tried")]);
  await expectFreePort(port);
  await expectFreePort(issuerPort);
});

test("a rejected baseline shows the service's words, its fetch of the key set, and the likeliest setting", async () => {
  const { report } = await fuzzService("other-api", ["--cases", 10]);
  expect(listDiagnoses(report)).toEqual(["wrong-reject"]);
  const [{ observed, explanations }] = report.findings;
  expect(observed.message).toBe('status 401 (WWW-Authenticate: Bearer error_description="bad audience")');
  expect(explanations[0].hint).toMatch(/^It fetched the key set\. Likeliest cause: .*--audience/);
});

describe("a set-up error is exit 2 and one line", () => {
  async function expectError(flags, pattern) {
    const { code, stderr } = await runFuzzCommand([...CONTRACT_FLAGS, ...flags]);
    expect(stderr).toMatch(pattern);
    expect(stderr.trim().split("\n")).toHaveLength(1);
    expect(code).toBe(2);
  }

  test("a command that exits before it listens", async () => {
    const flags = [...createUrlFlags(await findFreePort()), "--start", "echo 'Error: no config' >&2; exit 7"];
    await expectError(
      flags,
      /exited with code 7 before it listened at 127.0.0.1:\d+; its output ends: Error: no config/,
    );
  });

  test("a busy port", async () => {
    const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    await expectError([...createUrlFlags(server.address().port), "--start", "true"], /something already listens/);
  });

  test.for([
    [["--serve-issuer", "0"], /needs a port from 1 to 65535/],
    [["--jwks-max-age", "1s"], /--jwks-max-age goes with --serve-issuer/],
    [["--start", "<npm>"], /only a name/],
  ])("%j", async ([flags, pattern]) => expectError([...createUrlFlags(await findFreePort()), ...flags], pattern));
});
