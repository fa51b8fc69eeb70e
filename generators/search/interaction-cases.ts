import { pickCyclic } from "../../arbitraries/feature.js";
import {
  appendExtraSteps,
  drawBoolean,
  drawRandomStep,
  pickRandom,
  preservesValidity,
  type WeightedGenerator,
} from "../mode.js";
import type { SearchSpace } from "./search-space.js";

/** Each minimal violation beside each variant of each valid or open feature, and then any violation beside two features. */
export function createInteractionGenerators(space: SearchSpace): WeightedGenerator[] {
  const { catalog, nonViolations, minimalViolations } = space;
  const valid = nonViolations.filter(preservesValidity);
  if (valid.length === 0 || minimalViolations.length === 0) return [];
  // The first variants of all features come before any second variant.
  const variants = nonViolations
    .flatMap((feature) => catalog.listVariants(feature).map((variant, rank) => ({ feature, variant, rank })))
    .sort((a, b) => a.rank - b.rank);
  const drawPair: WeightedGenerator["draw"] = (iteration, random) => {
    const { feature, variant } = pickCyclic(variants, Math.floor(iteration / minimalViolations.length));
    return [pickCyclic(minimalViolations, iteration), feature.draw(variant, random)];
  };
  // A case has at most one open feature, as in the tables.
  const drawTriple: WeightedGenerator["draw"] = (_, random) =>
    appendExtraSteps(
      drawBoolean(random) ? space.drawViolation(random) : space.drawAnyViolation(random),
      [nonViolations, valid].map((features) => drawRandomStep(pickRandom(features, random), random)),
    );
  return [
    { weight: 6, draw: drawPair },
    { weight: 3, draw: drawTriple },
  ];
}
