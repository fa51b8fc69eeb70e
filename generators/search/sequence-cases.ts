import { createStep, type Step } from "../../arbitraries/recipe.js";
import { AFTER_FULLER_FORM, AFTER_VALID_FORM, SENT_TWICE } from "../../arbitraries/search/sequence-features.js";
import { appendExtraSteps, drawRandomStep, pickRandom, type WeightedGenerator } from "../mode.js";
import type { SearchSpace } from "./search-space.js";

/** Each minimal violation sent twice, and sent after the valid credential. */
export const listSequenceCases = ({ minimalViolations }: SearchSpace): Step[][] =>
  [SENT_TWICE, AFTER_VALID_FORM].flatMap((name) => minimalViolations.map((step) => [step, createStep(name)]));

/** Pairs of requests that share their id and subject, and differ in one feature or in none. */
export function createSequenceGenerators(space: SearchSpace): WeightedGenerator[] {
  const { minimalViolations, nonViolations, violations } = space;
  const features = [...nonViolations, ...violations];
  if (minimalViolations.length === 0 || features.length === 0) return [];
  const drawRepeat: WeightedGenerator["draw"] = (iteration, random) => [
    ...space.drawAnyViolation(random),
    createStep(iteration % 2 === 0 ? SENT_TWICE : AFTER_VALID_FORM),
  ];
  const drawLeftoverState: WeightedGenerator["draw"] = (_, random) =>
    appendExtraSteps(
      [pickRandom(minimalViolations, random), createStep(AFTER_FULLER_FORM)],
      [drawRandomStep(pickRandom(features, random), random)],
    );
  return [
    { weight: 1, draw: drawRepeat },
    { weight: 1, draw: drawLeftoverState },
  ];
}
