import { Arbitrary, type Random, toStringMethod, Value } from "fast-check";
import type { Recipe } from "../arbitraries/recipe.js";
import { buildContract, CONTRACT_DEFINITIONS } from "../contracts/build-contract.js";
import { findContractByMode } from "../contracts/built-in.js";
import { getPolicyContract } from "../contracts/reference.js";
import { resolveModes } from "../contracts/resolve-modes.js";
import type { ContractSettings } from "../corpus/contract-settings.js";
import type { ContractChoice } from "../corpus/open-contract.js";
import { isProfilePath, openContract } from "../corpus/open-contract.js";
import { withRunFlags } from "../corpus/stored-contract.js";
import type { Contract, ContractDescription } from "../generators/contract.js";
import { extractRequest, getPrimer, type VerifierRequest } from "../generators/request.js";
import { Schedule } from "../generators/schedule.js";
import { Shrinker } from "../generators/shrink.js";
import { buildCase, createRecipe, getRecipeClock, type TestCase } from "../generators/test-case.js";
import type { Expectation } from "../oracles/judgement.js";
import type { VerifierContext } from "../oracles/policy.js";
import { toOutcome } from "../runners/call-verifier.js";
import { type Comparison, compareOutcome, type Rules } from "./compare.js";
import type { PortableArbitrary } from "./portable-arbitrary.js";
import { withUnusedSerial } from "./single-use.js";
import { evaluateSince, setSystemClock } from "./system-clock.js";

/** A signed case with its expectation. It is also the second argument that a verifier takes. */
export interface SignedCase extends Omit<TestCase, "setupSteps" | "request">, VerifierRequest, VerifierContext {
  /** To be sent first, to the same instance of the verifier. */
  primer?: VerifierRequest | undefined;
  /** The names of the case's features. After shrinking, they identify the fault. */
  features: string[];
  /** The contract and its settings. */
  description: ContractDescription;
  /** Its answer holds for seconds only, since its times are offsets from the system clock. */
  wallClock?: boolean;
}

export interface CaseOptions extends ContractSettings {
  /** A contract name, a profile's path or a profile. If absent, the mode name determines the contract. */
  contract?: ContractChoice | undefined;
  /** For a verifier that reads the system clock: times are offsets from the moment at which a case is generated. */
  wallClock?: boolean;
}

class CaseArbitrary extends Arbitrary<SignedCase> {
  private readonly contract: Contract;
  private readonly generated = new WeakSet<object>();

  constructor(private readonly schedule: Schedule) {
    super();
    this.contract = schedule.contract;
  }

  generate(random: Random): Value<SignedCase> {
    return this.signed(this.schedule.draw(random), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is SignedCase {
    return this.generated.has(value as object);
  }

  shrink(value: SignedCase, context: unknown): IteratorObject<Value<SignedCase>> {
    const shrinker = new Shrinker(this.contract.catalog, context as Shrinker | undefined);
    const steps = value.recipe?.steps ?? [];
    return shrinker.generateCandidates(steps).map((smaller) => this.signed(createRecipe(smaller), shrinker));
  }

  private signed(recipe: Recipe, shrinker: Shrinker | undefined): Value<SignedCase> {
    const { name: contract, context, description, usesSystemClock } = this.contract;
    const features = recipe.steps.map(({ feature }) => feature);
    const { testCase } = buildCase(
      this.contract,
      setSystemClock(this.contract, withUnusedSerial(this.contract, recipe)),
    );
    const { setupSteps, request, ...result } = testCase;
    const value: SignedCase = { ...context, features, description, wallClock: usesSystemClock, ...request, ...result };
    if (setupSteps.length > 0) value.primer = getPrimer(testCase);
    Object.defineProperty(value, toStringMethod, {
      value: () => `${contract} [${features.join(", ")}] ${value.input}`,
    });
    this.generated.add(value);
    return new Value(value, shrinker);
  }
}

/** A contract that is built again from its description lacks a user's secret, without which it cannot evaluate a case. */
const contractsByDescription = new WeakMap<ContractDescription, Contract>();

/** A fast-check arbitrary of signed cases in a mode. Shrinking signs again, so every candidate is a real case. */
export function cases(
  mode: string,
  { contract: choice, wallClock = false, ...settings }: CaseOptions = {},
): PortableArbitrary<SignedCase> {
  // A contract's name or a profile's path stands for the mix of all its modes.
  const namesContract = choice === undefined && (CONTRACT_DEFINITIONS.has(mode) || isProfilePath(mode));
  const contract = openContract(choice ?? (namesContract ? mode : findContractByMode(mode).name), settings);
  const modes = [namesContract ? contract.name : mode];
  resolveModes(contract, modes);
  contractsByDescription.set(contract.description, contract);
  const arbitrary = new CaseArbitrary(new Schedule(withRunFlags(contract, { wallClock }), { modes, seed: "" }));
  return arbitrary as unknown as PortableArbitrary<SignedCase>;
}

const getDescribedContract = (description: ContractDescription) =>
  contractsByDescription.getOrInsertComputed(description, () => buildContract({ description }));

type CaseIdentity = Pick<SignedCase, "contract"> & Partial<Pick<SignedCase, "description">>;

export const getCaseContract = ({ contract, description }: CaseIdentity): Contract =>
  description ? getDescribedContract(description) : getPolicyContract(contract);

/** The expectation for an answer that has just come. Under the system clock, it may have changed since the signing. */
export function getCurrentExpectation(
  signed: CaseIdentity & Pick<SignedCase, "expected"> & Partial<SignedCase>,
): Expectation {
  const { wallClock, recipe, input, expected } = signed;
  if (!wallClock || !recipe || input === undefined) return expected;
  return evaluateSince(
    getCaseContract(signed),
    { request: extractRequest({ ...signed, input }), expected, recipe },
    getRecipeClock(recipe),
  );
}

/** Compares a verifier's answer with the case's expectation. The answer is correct if the result has no `failure`. */
export function compare(
  signed: CaseIdentity & Pick<SignedCase, "expected"> & Partial<Pick<SignedCase, "input">>,
  answer: unknown,
  rules: Rules = {},
): Comparison {
  return compareOutcome(
    getCaseContract(signed),
    getCurrentExpectation(signed),
    toOutcome(answer),
    rules,
    {},
    signed.input,
  );
}
