import { isDeepStrictEqual } from "node:util";
import type { Recipe } from "../arbitraries/recipe.js";
import { hasSearchStep, keepOnlyRejection } from "../arbitraries/search/search-steps.js";
import { getSignedClockRange } from "../arbitraries/window/system-clock-window.js";
import { InputError } from "../contracts/input-error.js";
import type { Finding, StoredFinding } from "../corpus/finding.js";
import { getStoredSequence } from "../corpus/finding-requests.js";
import { evaluateStoredCase } from "../corpus/suites/suite.js";
import type { Contract } from "../generators/contract.js";
import type { VerifierRequest } from "../generators/request.js";
import { buildCase, createRecipe, type TestCase } from "../generators/test-case.js";
import { getSystemTime, parseTime } from "../oracles/codecs/time.js";
import { isKeySetProbe } from "./key-set-cases.js";
import { isSignedWithOtherSecret } from "./other-secret.js";
import { getFindingSteps } from "./severity.js";
import { isExpiryProbe } from "./system-clock.js";

type Stored = Pick<
  StoredFinding,
  keyof VerifierRequest | "primer" | "primerInput" | "unsignedCheck" | "mustMatchPrimer" | "path" | "steps"
>;

/** Evaluates the stored bytes again. A finding's own `expected` is not trusted. */
export function toStoredCase(contract: Contract, stored: Stored): TestCase {
  const { unsignedCheck, mustMatchPrimer, path } = stored;
  const sequence = getStoredSequence(stored);
  if ([...sequence.setupSteps, sequence].some(({ request: { now } }) => now !== undefined && !parseTime(now)))
    throw new InputError(`the clock of ${path} is not an RFC 3339 time`);
  const { expected } = evaluateStoredCase(contract, sequence.request, path);
  const isRejectionOnly = hasSearchStep(contract.catalog, stored.steps);
  return {
    ...sequence,
    expected: isRejectionOnly ? keepOnlyRejection(expected) : expected,
    unsignedCheck,
    mustMatchPrimer,
  };
}

/** What a finding's case was signed from. For a finding without a `recipe`, its steps give an equivalent case. */
export function getStoredRecipe(contract: Contract, finding: Finding): Recipe {
  if (!finding.recipe) return createRecipe(getFindingSteps(contract, finding));
  return { ...finding.recipe, steps: getFindingSteps(contract, { ...finding, steps: finding.recipe.steps }) };
}

/** Its case is nearer to a bound than any can be under the system clock, or has a clock of its own. */
export const needsExactClock = ({ catalog }: Contract, { features, flags }: Finding): boolean =>
  !flags.wallClock && features.some((name) => catalog.has(name) && catalog.get(name).dependsOnClock);

/** Its case is a variant of the HTTP request or needs a served issuer, and `contract` has no such cases. */
export const needsOtherDeployment = ({ catalog }: Contract, { features, flags }: Finding): boolean =>
  flags.deployment !== undefined && features.some((name) => !catalog.has(name) || catalog.get(name).variants === 0);

/** Whether the case could pass or fail for another reason if the verifier reads the system clock in place of its own. */
export function dependsOnStoredClock(contract: Contract, finding: StoredFinding): boolean {
  const { expected, failedChecks } = contract.judge(finding);
  const atPresent = contract.judge(finding, undefined, getSignedClockRange(getSystemTime()));
  return (
    getFindingSteps(contract, finding).some(({ feature }) => contract.catalog.get(feature).dependsOnClock) ||
    !isDeepStrictEqual([expected, failedChecks], [atPresent.expected, atPresent.failedChecks])
  );
}

/** The case that replays a finding, or why there is none. Under the system clock it is signed again, if it can be. */
export function createReplayCase(contract: Contract, finding: StoredFinding): TestCase | { leftOut: string } {
  if (needsOtherDeployment(contract, finding))
    return { leftOut: "its case needs the --credential-header, --serve-issuer and --jwks-max-age of its run" };
  const stored = toStoredCase(contract, finding);
  const recipe = getStoredRecipe(contract, finding);
  // Its id has been used, the untrusted issuer has a new port, or its key set takes time to publish.
  if (contract.isSingleUse || finding.delivery?.untrustedPath !== undefined || isKeySetProbe(contract, recipe))
    return contract.canSign
      ? buildCase(contract, recipe).testCase
      : { leftOut: "its case must be signed again, which needs its key" };
  if (isSignedWithOtherSecret(contract, finding))
    return finding.recipe && recipe.steps.every(contract.catalog.allows)
      ? buildCase(contract, recipe).testCase
      : { leftOut: "its case was signed with another secret, and cannot be signed again" };
  if (!contract.usesSystemClock) return stored;
  if (!isExpiryProbe(contract, recipe) && !recipe.steps.every(contract.catalog.allows))
    return { leftOut: "its case needs a clock of its own, which --wall-clock cannot set" };
  // Without a `recipe` the stored bytes are the more exact case, as long as they still mean the same.
  if (contract.canSign && (finding.recipe || dependsOnStoredClock(contract, finding)))
    return buildCase(contract, recipe).testCase;
  return dependsOnStoredClock(contract, finding)
    ? { leftOut: "its case must be signed again at the present time, which needs --key" }
    : stored;
}
