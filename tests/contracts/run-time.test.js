import { expect, test, vi } from "vitest";
import { WorkerThread } from "../../corpus/threads/worker-thread.ts";
import { doorPass, verifyPass } from "../../examples/library/door-pass.mjs";
import { fuzz, openContract } from "../../index.ts";
import { StarvationMonitor } from "../../scorer/fuzz/starvation.ts";
import { expectFeaturesToAgree } from "../support/feature-checks.js";

test("a contract that is made at run time has its checks as modes, and no clock probe", () => {
  const contract = openContract(doorPass);
  expect(contract.modes.map(({ name }) => name)).toEqual(expect.arrayContaining(["accept", "site", "door", "state"]));
  expect(contract.clockProbe).toBeUndefined();
  expectFeaturesToAgree(contract);
});

test("it is fuzzed on two threads to a shrunk finding", async () => {
  // A second thread otherwise starts only once the verifier has waited for cases.
  vi.spyOn(StarvationMonitor.prototype, "persists").mockReturnValue(true);
  const inWorker = vi.spyOn(WorkerThread.prototype, "run");
  const { findings } = await fuzz({
    contract: doorPass,
    modes: ["site"],
    runner: verifyPass,
    seed: "1",
    cases: 7000,
    jobs: 2,
  });

  expect(inWorker.mock.settledResults.some(({ type }) => type === "fulfilled")).toBe(true);
  expect(findings).toMatchObject([{ kind: "wrong-accept", check: "site", shrunk: true, steps: [{}] }]);
  expect(JSON.parse(Buffer.from(findings[0].input.split(".")[1], "base64url")).site).toMatch(/^north.{1,2}$/);
});
