import { isDeepStrictEqual } from "node:util";
import type { Recipe, Step } from "../../arbitraries/recipe.js";
import { InputError } from "../../contracts/input-error.js";
import type { StoredFinding } from "../../corpus/finding.js";
import { getStoredSequence, omitInput } from "../../corpus/finding-requests.js";
import { getStoredContract } from "../../corpus/stored-contract.js";
import type { Contract } from "../../generators/contract.js";
import { getPrimer, type VerifierRequest } from "../../generators/request.js";
import { Shrinker } from "../../generators/shrink.js";
import { buildCase, createRecipe } from "../../generators/test-case.js";
import { getStoredRecipe } from "../stored-case.js";
import { getSignedMembers } from "../triage/signed-members.js";

/** The members of a finding that derive from its signed bytes. */
export type SignedMembers = Pick<
  StoredFinding,
  | keyof VerifierRequest
  | "primer"
  | "primerInput"
  | "control"
  | "controlInput"
  | "unsignedCheck"
  | "differences"
  | "canonical"
>;

/** The primary test key takes the place of the user's, so the policy keeps its single key and its names. */
export function createTestKeyContract(contract: Contract): Contract {
  const {
    description,
    keys: { algorithm },
  } = contract;
  const flags = { wallClock: !!contract.source().usesSystemClock, deployment: contract.source().deployment };
  const trustedKey = algorithm.toJwk(algorithm.getTestKey("primary", "").publicKey);
  try {
    return getStoredContract({ description: { ...description, trustedKey }, flags });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The `issuer` setting can be derived from the user's key. Its default is then derived from the test key.
    const { issuer: _, ...otherSettings } = description;
    return getStoredContract({ description: { ...otherSettings, trustedKey }, flags });
  }
}

/**
 * The stored recipe. An older finding has only the `steps` that the verifier failed on, and its case may also lack
 * optional members. The recipe without any of them is used if its input has the stored length.
 */
function findRecipe(contract: Contract, finding: StoredFinding): Recipe {
  const now = finding.flags.wallClock ? (finding.primer ?? finding).now : undefined;
  const stored = { ...getStoredRecipe(contract, finding), now };
  if (finding.recipe) return stored;
  const removals = contract.catalog.removals.filter(({ feature }) => !finding.features.includes(feature));
  const minimal = { ...createRecipe(new Shrinker(contract.catalog).normalize([...stored.steps, ...removals])), now };
  return buildCase(contract, minimal).testCase.request.input.length === finding.input.length ? minimal : stored;
}

/**
 * Whether the oracle gives the same result for `original` under `contract` as for `signed` under `testContract`. A MAC
 * cannot be verified without the user's secret, so it counts as valid exactly if the same recipe's test MAC is.
 */
function hasSameOracleResult(
  [contract, original]: [Contract, VerifierRequest | undefined],
  [testContract, signed]: [Contract, VerifierRequest | undefined],
): boolean {
  if (!original || !signed) return original === signed;
  const actual = testContract.judge(signed);
  const verify = contract.keys.hasUserSecret ? () => actual.signed?.valid === true : undefined;
  const { expected, failedChecks } = contract.judge(original, verify);
  return isDeepStrictEqual([expected, failedChecks], [actual.expected, actual.failedChecks]);
}

/** Builds the finding's case again under `testContract`. Undefined if the oracle does not find it equivalent. */
export function signWithTestKey(finding: StoredFinding, testContract: Contract): SignedMembers | undefined {
  const recipe = findRecipe(testContract, finding);
  const built = buildCase(testContract, recipe, true);
  const { testCase } = built;
  const stored = getStoredSequence(finding);
  const isEquivalent = (original: VerifierRequest | undefined, signed: VerifierRequest | undefined) =>
    hasSameOracleResult([getStoredContract(finding), original], [testContract, signed]);
  if (!isEquivalent(stored.request, testCase.request) || !isEquivalent(getPrimer(stored), getPrimer(testCase)))
    return undefined;
  // An RSA key of another size changes the input's length.
  const dependsOnLength = finding.conditions?.some(({ aspect, matters }) => matters && aspect === "length");
  if (dependsOnLength && testCase.request.input.length !== finding.input.length) return undefined;

  const isCause = ({ feature }: Step) => finding.features.includes(feature);
  const members = getSignedMembers(testContract, built, isCause, finding.kind === "unsigned-check");
  const control = buildCase(testContract, { ...createRecipe([]), now: recipe.now }).testCase.request;
  return {
    ...members,
    control: omitInput(control),
    controlInput: control.input,
    canonical: finding.canonical && members.canonical,
  };
}
