import type { Catalog } from "../catalog.js";
import { CLAUSES } from "../clauses.js";
import { defineFeature, type Feature } from "../feature.js";
import type { Plan } from "../plan.js";
import { createStep, type Step } from "../recipe.js";

export const SENT_TWICE = "sent-twice";
export const AFTER_VALID_FORM = "after-valid-form";
export const AFTER_FULLER_FORM = "after-fuller-form";

const defineSequenceFeature = (name: string, what: string, hint: string, general: readonly Step[] = []) =>
  defineFeature<Plan>({
    name,
    what,
    hint,
    clause: CLAUSES.memory,
    hasPrimer: true,
    specialCaseOf: () => general,
    search: {
      listKeys: () => [name],
      omitKey: (step, key) => (key === name ? undefined : step),
      isGeneric: () => false,
    },
    edit() {},
  });

/** These features edit nothing. `selectSteps` divides the recipe's other steps between the primer and the case. */
export const createSequenceFeatures = (): Feature<Plan>[] => [
  defineSequenceFeature(
    SENT_TWICE,
    "when it is sent a second time",
    "Record a credential as seen or verified only after every check has passed.",
  ),
  defineSequenceFeature(
    AFTER_VALID_FORM,
    "after seeing the same credential without that violation",
    "Cache nothing under an id, a subject or a signature. Only the whole input and the clock fix an answer.",
    [createStep("after-valid-twin")],
  ),
  defineSequenceFeature(
    AFTER_FULLER_FORM,
    "where only the request before it had the further features",
    "Keep no key, setting or flag from one credential for the next.",
    [createStep(SENT_TWICE)],
  ),
];

/** The steps of `steps` that apply to the primer if `isPrimer`, or else to the case. */
export function selectSteps<P>(catalog: Catalog<P>, steps: readonly Step[], isPrimer: boolean): readonly Step[] {
  const name = isPrimer ? AFTER_VALID_FORM : AFTER_FULLER_FORM;
  if (!steps.some(({ feature }) => feature === name)) return steps;
  return steps.filter(({ feature }) =>
    isPrimer ? !catalog.get(feature).violatedCheck : catalog.isMinimalViolation(feature),
  );
}
