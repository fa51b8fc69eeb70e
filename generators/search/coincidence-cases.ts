import { pickCyclic } from "../../arbitraries/feature.js";
import type { Step } from "../../arbitraries/recipe.js";
import type { MemberEdit } from "../../arbitraries/search/member-edit.js";
import { createEditStep, UNSIGNED_EDIT } from "../../arbitraries/search/member-features.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import type { WeightedGenerator } from "../mode.js";
import { isTime } from "./baseline-layout.js";
import type { SearchSpace } from "./search-space.js";

/** The violations of a window's two bounds. */
const WINDOW_VIOLATIONS = ["expired", "premature"];
const MAX_OPENING_CASES = 12;

const createCopyStep = (at: Pointer, source: Pointer) => createEditStep([{ at, operation: "copy", value: source }]);

/** For each ordered pair of `leaves` with the same type, a step that copies one to the other. */
const listCopySteps = (leaves: SearchSpace["layout"]["leaves"]): Step[] =>
  leaves.flatMap(([at, value]) =>
    leaves
      .filter(([source, other]) => source !== at && typeof other === typeof value && isTime(other) === isTime(value))
      .map(([source]) => createCopyStep(at, source)),
  );

/** Two equal times beside each violation of the window, and each array of the baseline reversed after signing. */
export function listCoincidenceCases({ layout, minimalViolations }: SearchSpace): Step[][] {
  // A time that no check reads is overwritten first, so that a finding names it and not a bound that equals it.
  const times = layout.leaves
    .filter(([, value]) => isTime(value))
    .sort(([a], [b]) => Number(layout.isUnread(b)) - Number(layout.isUnread(a)));
  const copies = listCopySteps(times);
  const equalTimes = minimalViolations
    .filter(({ feature }) => WINDOW_VIOLATIONS.includes(feature))
    .flatMap((violation) => copies.map((copy) => [violation, copy]));
  const reversals = layout.leaves
    .filter(([, value]) => Array.isArray(value) && value.length > 1)
    .map(([at]): MemberEdit => ({ at, operation: "reverse", value: null }))
    .map((edit) => [createEditStep([edit], UNSIGNED_EDIT)]);
  return [...equalTimes.slice(0, MAX_OPENING_CASES), ...reversals.slice(0, MAX_OPENING_CASES)];
}

/** Each member equal to each other member of its type, alone and beside each minimal violation. */
export function createCoincidenceGenerators({ layout, minimalViolations }: SearchSpace): WeightedGenerator[] {
  const copies = listCopySteps(layout.leaves);
  const violations = [...minimalViolations.map((step) => [step]), []];
  const draw: WeightedGenerator["draw"] = (iteration) => [
    ...pickCyclic(violations, Math.floor(iteration / copies.length)),
    pickCyclic(copies, iteration),
  ];
  return copies.length > 0 ? [{ weight: 2, draw }] : [];
}
