import { hash } from "node:crypto";
import { DEFAULT_CLOCK } from "../arbitraries/plan.js";
import type { Recipe, Step } from "../arbitraries/recipe.js";
import { hasSearchStep, keepOnlyRejection } from "../arbitraries/search/search-steps.js";
import { getSignedClockRange } from "../arbitraries/window/system-clock-window.js";
import { type Instant, parseTime } from "../oracles/codecs/time.js";
import type { Expectation, Judgement } from "../oracles/judgement.js";
import type { Contract, SignedInput } from "./contract.js";
import { Keyring } from "./keys/keyring.js";
import { extractRequest, type Sequence, type SetupStep } from "./request.js";

export interface TestCase extends Sequence<SetupStep> {
  expected: Expectation;
  /** Undefined for a stored case. */
  recipe?: Recipe | undefined;
  /**
   * The primer has the same signature, and differs in a member that a check rests on. If the verifier gives this verdict
   * on the primer and accepts the case, anyone can undo that check.
   */
  unsignedCheck?: { primerAccepted: boolean } | undefined;
  /** The case is open, but a verifier that accepts the primer must accept it too. */
  mustMatchPrimer?: boolean | undefined;
}

/** How the verdict on a case must relate to that on its primer. */
export type PrimerRule = Pick<TestCase, "unsignedCheck" | "mustMatchPrimer">;

export interface BuiltCase<J extends Judgement = Judgement> {
  signed: SignedInput;
  judgement: J;
  testCase: TestCase & { recipe: Recipe };
}

export const deriveSerial = (text: string): string => hash("sha256", text).slice(0, 32);

/**
 * A recipe whose serial derives from its steps, so that shrink candidates have distinct ids that do not depend on the
 * seed.
 */
export const createRecipe = (steps: readonly Step[]): Recipe => ({
  serial: deriveSerial(JSON.stringify(steps)),
  steps,
});

export const getRecipeClock = ({ now }: Recipe): Instant => parseTime(now ?? "")?.instant ?? DEFAULT_CLOCK;

/** One signature in 256 has a given byte, so the search almost never exceeds this many serials. */
const MAX_SERIAL_ATTEMPTS = 8192;

/** Signs a recipe and evaluates the input with the oracle. With `recheckFindings`, the new signature is also verified. */
export function buildCase<J extends Judgement>(
  contract: Contract<J>,
  given: Recipe,
  shouldRecheck = false,
): BuiltCase<J> {
  let recipe = given;
  let keys = new Keyring(contract.keys, recipe.serial);
  let signed = contract.sign(recipe, keys, false);
  for (let serials = 1; !keys.signatureMatchesPredicate && serials < MAX_SERIAL_ATTEMPTS; serials++) {
    recipe = { ...recipe, serial: deriveSerial(recipe.serial) };
    keys = new Keyring(contract.keys, recipe.serial);
    signed = contract.sign(recipe, keys, false);
  }

  const judgement = contract.judge(
    signed,
    (candidate) => (shouldRecheck ? undefined : keys.getCachedVerification(candidate)) ?? keys.verify(candidate),
    contract.usesSystemClock ? getSignedClockRange(getRecipeClock(recipe)) : undefined,
  );
  const testCase: BuiltCase["testCase"] = {
    setupSteps: [],
    request: extractRequest(signed),
    expected: hasSearchStep(contract.catalog, recipe.steps)
      ? keepOnlyRejection(judgement.expected)
      : judgement.expected,
    recipe: given,
  };
  const hasPrimer = recipe.steps
    .map(({ feature }) => contract.catalog.get(feature))
    .find((feature) => feature.hasPrimer);
  if (hasPrimer) {
    const primer = { request: extractRequest(contract.sign(recipe, keys, true)) };
    const isExpiryProbe = hasPrimer.name === contract.expiryProbe?.step.feature;
    testCase.setupSteps = isExpiryProbe ? [primer, { waitUntil: getRecipeClock(recipe) }] : [primer];
    if (hasPrimer.unsignedCheck && judgement.expected.accept !== false)
      testCase.unsignedCheck = hasPrimer.unsignedCheck;
    if (hasPrimer.mustMatchPrimer && judgement.expected.accept === null) testCase.mustMatchPrimer = true;
  }
  return { signed, judgement, testCase };
}
