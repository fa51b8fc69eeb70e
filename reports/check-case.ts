import { createSequence, extractRequest } from "../generators/request.js";
import type { VerifierFunction } from "../oracles/policy.js";
import { callVerifier } from "../runners/call-verifier.js";
import { createContextFactory } from "../runners/context.js";
import { runSequence } from "../runners/runner.js";
import { compareOutcome, type Rules } from "../scorer/compare.js";
import { getCaseContract, getCurrentExpectation, type SignedCase } from "../scorer/library.js";
import { listComparisonRows } from "./format-finding.js";
import { renderComparison, renderProblem, toTerminalText } from "./terminal.js";

/** Calls `verify` with the primer, if any, and then with the case. Throws an error that describes a wrong answer. */
export async function checkCase(verify: VerifierFunction, signed: SignedCase, rules: Rules = {}): Promise<void> {
  const { features } = signed;
  const caseContract = getCaseContract(signed);
  const createContext = createContextFactory(caseContract.context);
  const sequence = createSequence(extractRequest(signed), signed.primer);
  const outcome = await runSequence(sequence, (request) => callVerifier(verify, request, createContext));
  const expected = getCurrentExpectation(signed);
  const { failure, observed } = compareOutcome(caseContract, expected, outcome, rules, signed, signed.input);
  if (!failure) return;
  const advice = features
    .map((name) => caseContract.catalog.get(name))
    .map(({ what, hint }) => `A ${caseContract.noun} ${what}. ${hint}`);
  const rows = renderComparison(listComparisonRows(expected, observed, failure.claims));
  throw new Error(
    toTerminalText([failure.kind, ...rows, ...renderProblem(failure.problem, failure.stderr), ...advice]),
  );
}
