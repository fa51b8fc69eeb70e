import type { Finding } from "../../corpus/finding.js";
import type { RunPlan } from "../../corpus/run-state.js";
import { hasSameSettings } from "../../corpus/stored-contract.js";
import { isSameVerifier } from "../../corpus/verifier-identity.js";
import type { Contract } from "../../generators/contract.js";
import { UNREPORTED } from "../compare.js";
import { needsExactClock, needsOtherDeployment } from "../stored-case.js";

/** False for a finding that an earlier run in the directory made with another verifier, other settings or other flags. */
export function isRunFinding(finding: Finding, plan: RunPlan, contract: Contract): boolean {
  if (!hasSameSettings(finding, plan) || !isSameVerifier(finding.verifier, plan.verifier)) return false;
  if (finding.symptoms.includes(UNREPORTED) && !plan.flags.requireStages) return false;
  if (needsOtherDeployment(contract, finding)) return false;
  return !(plan.flags.wallClock && needsExactClock(contract, finding));
}
