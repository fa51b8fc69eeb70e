import type { Step } from "../arbitraries/recipe.js";
import type { Finding } from "../corpus/finding.js";
import { compareSeverity, type FailureKind, isIntermittent, SERVICE_EXIT, type Severity } from "../corpus/kinds.js";
import { getStoredContract } from "../corpus/stored-contract.js";
import type { Contract } from "../generators/contract.js";
import { createSeededRandom } from "../generators/schedule.js";

/** The severity of a failure of `kind` on a case with `steps`. */
export function getSeverity(
  contract: Contract,
  kind: FailureKind,
  steps: readonly Step[],
  symptoms: readonly string[] = [],
): Severity {
  if (kind === "wrong-claims" || (kind === "crash" && symptoms.includes(SERVICE_EXIT))) return "high";
  if (kind === "wrong-accept") return contract.getAcceptanceSeverity(steps);
  if (kind === "unsigned-check") return "critical";
  return kind === "wrong-stage" ? "low" : "medium";
}

/** The check that `steps` violate, else the one in the symptoms, else the one that the steps concern. */
export function getFailedCheck(
  contract: Contract,
  steps: readonly Step[],
  symptoms: readonly string[],
): string | undefined {
  const broken = steps.map((step) => contract.catalog.get(step.feature).violatedCheck?.(step));
  const reported = symptoms.map((symptom) => symptom.replace(/^\w+:/, ""));
  const about = steps.map((step) => contract.catalog.get(step.feature).check);
  return [broken, reported, about].map((names) => contract.checks.find((check) => names.includes(check))).find(Boolean);
}

/**
 * The steps of a stored finding. Format 1 stored only feature names, so each gets variant 0. Unknown features and
 * variants are dropped.
 */
export function getFindingSteps({ catalog }: Contract, { steps, features }: Finding): Step[] {
  const countVariantsOf = (name: string) => (catalog.has(name) ? catalog.get(name).variants : 0);
  if (steps) return steps.filter(({ feature, variant }) => variant < countVariantsOf(feature));
  return features
    .filter((name) => countVariantsOf(name) > 0)
    .map((name) => ({ ...catalog.get(name).draw(0, createSeededRandom(name).random), picks: [] }));
}

/** The failure kind of a finding's stored case. For a flaky format 1 finding, it is derived from the answer. */
export function getFailureKind({ kind, expected, observed }: Finding): FailureKind {
  if (!isIntermittent(kind)) return kind;
  if (!observed.answer) return observed.kind ?? "crash";
  if (observed.answer.accept === expected.accept) return "wrong-stage";
  return observed.kind ?? (observed.answer.accept ? "wrong-accept" : "wrong-reject");
}

export function getFindingSeverity(finding: Finding, contract?: Contract): Severity {
  if (finding.severity) return finding.severity;
  const findingContract = contract ?? getStoredContract(finding);
  return getSeverity(findingContract, getFailureKind(finding), getFindingSteps(findingContract, finding));
}

/** Every finding of the result has its severity. */
export const sortWorstFirst = <F extends Finding>(findings: readonly F[]): F[] =>
  findings
    .map((finding) => ({ ...finding, severity: getFindingSeverity(finding) }))
    .sort((a, b) => compareSeverity(a.severity, b.severity));
