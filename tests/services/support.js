import { findFreePort } from "../../bench/free-port.ts";
import { createNodeCommand, createTempDirectory, fromRoot, runCli, runFuzzCommand } from "../support/cli.js";

export const SERVICE = fromRoot("tests/services/service.mjs");

export { findFreePort };

export const createUrlFlags = (port, rejectStatus = "401") => [
  ...["--url", `http://127.0.0.1:${port}/me`, "--credential-header", "Authorization: Bearer"],
  ...["--reject-status", rejectStatus],
];

export const CONTRACT_FLAGS = ["--contract", "jwt", "--alg", "EdDSA", "--wall-clock"];

/** Fuzzes the test service with `fault`. `replay(otherFault)` replays the findings on it, on the same ports. */
export async function fuzzService(fault, flags, { runnerFlags = [], rejectStatus } = {}) {
  const [port, issuerPort, out] = [await findFreePort(), await findFreePort(), createTempDirectory()];
  const createRunnerFlags = (name) => [
    ...createUrlFlags(port, rejectStatus),
    ...["--serve-issuer", issuerPort, "--start", createNodeCommand(SERVICE, String(port), name), ...runnerFlags],
  ];
  const result = await runFuzzCommand([...CONTRACT_FLAGS, ...createRunnerFlags(fault), ...flags, "--out", out]);
  return { ...result, out, port, issuerPort, replay: (name) => runCli(["replay", out, ...createRunnerFlags(name)]) };
}
