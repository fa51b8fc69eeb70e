import type { Contract } from "../generators/contract.js";
import type { VerifierRequest } from "../generators/request.js";
import { buildCase, createRecipe, deriveSerial, type TestCase } from "../generators/test-case.js";
import type { Runner } from "../runners/runner.js";
import { createCaseRunner } from "./compare.js";
import { withUnusedSerial } from "./single-use.js";

/** A verifier may reject one baseline credential because of its id or signature, so several are tried. */
const BASELINE_CASE_COUNT = 9;

/** Valid credentials without features, which differ only in id and signature. */
export function createBaselineCases(contract: Contract): TestCase[] {
  const baseline = createRecipe([]);
  return Array.from({ length: BASELINE_CASE_COUNT }, (_, n) => {
    const recipe = n === 0 ? baseline : { ...baseline, serial: deriveSerial(baseline.serial + n) };
    return buildCase(contract, withUnusedSerial(contract, recipe)).testCase;
  });
}

/**
 * The first candidate that the verifier accepts, which proves that it trusts the policy. If there is none, `message` is
 * its last rejection.
 */
export async function findAcceptedControl(
  contract: Contract,
  runner: Runner,
  candidates: readonly TestCase[],
): Promise<{ control?: VerifierRequest; message?: string | undefined }> {
  const runCase = createCaseRunner(contract, {});
  let message: string | undefined;
  for (const candidate of candidates) {
    const { observed, failure, sent = candidate } = await runCase(runner, candidate);
    if (observed?.accept) return { control: sent.request };
    message = failure?.message;
  }
  return { message };
}
