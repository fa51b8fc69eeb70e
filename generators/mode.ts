import type { Random } from "fast-check";
import { type Feature, pickCyclic } from "../arbitraries/feature.js";
import type { Step } from "../arbitraries/recipe.js";
import type { Expectation } from "../oracles/judgement.js";

export type AnyFeature = Feature<never>;

/** Generates one kind of case. `iteration` counts its calls, so that it can cycle through a table. */
export interface WeightedGenerator {
  /** The number of cases per schedule round. */
  weight: number;
  draw(iteration: number, random: Random): Step[];
}

export interface Mode {
  name: string;
  summary: string;
  aliases?: readonly string[];
  /** The check that the mode concerns, if any. */
  check?: string | undefined;
  generators: readonly WeightedGenerator[];
  /** Every case has a decided answer that holds at any clock in the stable span, and a well-formed input. */
  wellFormed: boolean;
  /** Whether a case with this expectation belongs in the mode. */
  permits(expected: Expectation): boolean;
}

/** Draws valid steps to add to a case's main steps. */
export type ExtraStepGenerator = (random: Random) => Step[];

/** Biased toward zero extra steps, so that one common fault does not mask others. */
const EXTRA_STEP_COUNTS = [0, 0, 0, 1, 1, 2, 3, 5];

export const pickRandom = <T>(list: readonly T[], random: Random): T =>
  pickCyclic(list, random.nextInt(0, list.length - 1));

export const drawBoolean = (random: Random): boolean => random.nextInt(0, 1) === 1;

export const drawRandomStep = (feature: AnyFeature, random: Random): Step =>
  feature.draw(random.nextInt(0, feature.variants - 1), random);

export const preservesValidity = ({ violatedCheck, open }: AnyFeature): boolean => !violatedCheck && !open;

/** Draws up to five features. A group is chosen first for each, so that a large group does not dominate. */
export function createSwarmGenerator(...groups: (readonly AnyFeature[])[]): ExtraStepGenerator {
  const usable = groups
    .map((group) =>
      group.filter(
        (feature) =>
          preservesValidity(feature) &&
          !feature.isExpensive &&
          !feature.isStandalone &&
          !feature.dependsOnClock &&
          !feature.hasPrimer,
      ),
    )
    .filter(({ length }) => length > 0);
  return (random) => {
    if (usable.length === 0) return [];
    const steps: Step[] = [];
    const count = pickRandom(EXTRA_STEP_COUNTS, random);
    while (steps.length < count) steps.push(drawRandomStep(pickRandom(pickRandom(usable, random), random), random));
    return steps;
  };
}

/** Adds each feature with its probability in percent. */
export function includeWithProbability(
  chances: readonly [AnyFeature, number][],
  others: ExtraStepGenerator,
): ExtraStepGenerator {
  return (random) => [
    ...chances
      .filter(([, percent]) => random.nextInt(0, 99) < percent)
      .map(([feature]) => drawRandomStep(feature, random)),
    ...others(random),
  ];
}

/** Skips extra steps whose feature is already present. */
export function appendExtraSteps(main: Step[], extraSteps: Step[]): Step[] {
  for (const extraStep of extraSteps)
    if (!main.some(({ feature }) => feature === extraStep.feature)) main.push(extraStep);
  return main;
}

interface HasModes {
  name: string;
  modes: readonly Mode[];
}

/** Resolves mode names. The contract's name selects all of its modes. */
export const findModes = (contract: HasModes, ...names: readonly string[]): Mode[] =>
  contract.modes.filter((mode) =>
    [contract.name, mode.name, ...(mode.aliases ?? [])].some((name) => names.includes(name)),
  );
