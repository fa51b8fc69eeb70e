import type { Recipe, Step } from "../../arbitraries/recipe.js";
import { isSearchStep } from "../../arbitraries/search/search-steps.js";
import { BASELINE_FEATURE, COMBINED_PREFIX } from "../../corpus/extent.js";
import type { Finding } from "../../corpus/finding.js";
import type { Contract } from "../../generators/contract.js";
import { preservesValidity } from "../../generators/mode.js";
import { buildCase, createRecipe, deriveSerial } from "../../generators/test-case.js";
import { isKeySetProbe } from "../key-set-cases.js";
import { getFailedCheck, getFindingSteps } from "../severity.js";
import { isExpiryProbe } from "../system-clock.js";
import { getIdentifyingFeatures } from "./patterns.js";
import { listProbes, type Probe } from "./probes.js";
import { reseedRecipe } from "./reseed.js";

/** One case for measuring a finding's extent, with its name in the extent. */
export interface Trial extends Pick<Probe, "feature" | "variant" | "draw"> {
  recipe: Recipe;
  /** The step under test. */
  step?: Step | undefined;
  /** A control. The trial counts only if it fails as the finding does and this recipe passes. */
  unless?: Recipe;
}

/** The number of baseline credentials on which a serial-dependent fault is measured. */
const BASELINE_TRIAL_COUNT = 256;

interface Subject {
  contract: Contract;
  steps: readonly Step[];
  probes: readonly Probe[];
}

const createTrial = ({ catalog }: Contract, { feature, variant, draw, step }: Probe, others: readonly Step[] = []) =>
  ({ feature, variant, draw, step, recipe: createRecipe(catalog.sortSteps([...others, step])) }) satisfies Trial;

/** Each step in turn is replaced by every variant of its feature, and then of the features that are special cases of it. */
function listVariantTrials({ contract, steps, probes }: Subject): Trial[] {
  const names = [...new Set(steps.map(({ feature }) => feature))];
  const trials = names.flatMap((name) => {
    const others = steps.filter(({ feature }) => feature !== name);
    const fits = ({ feature, traits }: Probe) =>
      traits.includes(name) &&
      !others.some((other) => other.feature === feature) &&
      !(others.length > 0 && contract.catalog.get(feature).isExpensive);
    return probes.filter(fits).map((probe) => createTrial(contract, probe, others));
  });
  return [true, false].flatMap((isOwn) => trials.filter(({ feature }) => names.includes(feature) === isOwn));
}

/** No table has a search step, so it is measured as it is stored. */
const listSearchTrials = ({ contract: { catalog }, steps }: Subject): Trial[] =>
  steps
    .filter((step) => isSearchStep(catalog, step))
    .map((step) => ({
      feature: step.feature,
      variant: step.variant + 1,
      draw: "a",
      step,
      recipe: createRecipe(steps),
    }));

/** A fault near a bound may depend on the time of day, so such a case is also tried at other clocks. */
function listClockTrials({ contract, steps, probes }: Subject): Trial[] {
  const { catalog } = contract;
  const mover = catalog.features.find((feature) => feature.movesClock && preservesValidity(feature));
  const names = steps.map(({ feature }) => feature);
  if (!mover || names.includes(mover.name) || !names.some((name) => catalog.get(name).dependsOnClock)) return [];
  return probes
    .filter(({ feature }) => feature === mover.name)
    .map((probe) => ({
      ...createTrial(contract, probe, steps),
      feature: COMBINED_PREFIX + probe.feature,
      step: undefined,
    }));
}

/** A wrongly accepted input may also disable other checks, which raises the severity. */
function listCombinedTrials({ contract, steps }: Subject): Trial[] {
  const buildInput = (some: readonly Step[]) =>
    buildCase(contract, { ...createRecipe(steps), steps: some }).testCase.request.input;
  const ownChecks = steps.map((step) => getFailedCheck(contract, [step], []));
  return contract.catalog.minimalViolations
    .filter(
      (step) =>
        !ownChecks.includes(getFailedCheck(contract, [step], [])) && buildInput([...steps, step]) !== buildInput(steps),
    )
    .map((step) => ({
      ...createTrial(
        contract,
        { feature: COMBINED_PREFIX + step.feature, variant: 1, draw: "a", step, traits: [] },
        steps,
      ),
      unless: createRecipe([step]),
    }));
}

const listSerialTrials = ({ contract, steps }: Subject): Trial[] =>
  Array.from({ length: BASELINE_TRIAL_COUNT }, (_, n) => ({
    ...{ feature: BASELINE_FEATURE, variant: n + 1, draw: "a" },
    recipe: reseedRecipe(contract, createRecipe(steps), deriveSerial(`probe ${n}`)),
  }));

/** The trials that measure a shrunk finding's extent. */
export function listTrials(contract: Contract, finding: Finding): Trial[] {
  const { catalog } = contract;
  const probes = listProbes(catalog);
  const subject = { contract, steps: getFindingSteps(contract, finding), probes };
  if (isExpiryProbe(contract, subject) || isKeySetProbe(contract, subject)) return [];
  const trials = [
    ...listSearchTrials(subject),
    ...listVariantTrials(subject),
    ...listClockTrials(subject),
    ...(finding.kind === "wrong-accept" ? listCombinedTrials(subject) : []),
  ];
  if (getIdentifyingFeatures(catalog, finding).length > 0) return trials;
  // Under the system clock a serial gives another signature in each second, so it cannot name a variant.
  if (finding.byChance) return contract.usesSystemClock ? trials : [...trials, ...listSerialTrials(subject)];
  // Such a finding matches its failure kind in any case, so every variant is tried.
  const covered = new Set(trials.map(({ feature }) => feature));
  const others = probes.filter(({ feature, draw }) => draw === "a" && !covered.has(feature));
  return [...trials, ...others.map((probe) => createTrial(contract, probe))];
}
