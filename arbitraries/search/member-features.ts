import {
  getChildPointer,
  getLastToken,
  getParentPointer,
  type Pointer,
  parsePointer,
} from "../../oracles/json/pointer.js";
import { BAD_SIGNATURE, defineFeature, type Feature, type FeatureSpec } from "../feature.js";
import { WRONG_SIGNER } from "../feature-groups.js";
import type { Plan } from "../plan.js";
import { createStep, type Step } from "../recipe.js";
import { applyEdit, getEditRoot, HEADER, type MemberEdit, NEUTRAL_NAME, readEdits } from "./member-edit.js";
import { NEUTRAL_VALUES, shrinkEdits } from "./shrink-edits.js";

export const SIGNED_EDIT = "member-edited";
export const UNSIGNED_EDIT = "member-edited-after-signing";

const MAX_DESCRIBED_EDITS = 3;
const MAX_DESCRIBED_LENGTH = 100;

export const createEditStep = (edits: MemberEdit[], feature = SIGNED_EDIT): Step => ({
  feature,
  variant: 0,
  picks: [],
  value: edits,
});

function describeMember(at: Pointer): string {
  const path = parsePointer(at).slice(1).join(".");
  return at.startsWith(`${HEADER}/`) ? `${path} in the header` : path;
}

function describeEdit({ at, operation, value }: MemberEdit): string {
  const member = describeMember(at);
  if (operation === "reverse") return `${member} is reversed`;
  if (operation === "copy") return `${member} equals ${describeMember(String(value))}`;
  const text = JSON.stringify(value);
  const shown = text.length > MAX_DESCRIBED_LENGTH ? `${text.slice(0, MAX_DESCRIBED_LENGTH).toWellFormed()}…` : text;
  return `${member} ${operation === "append" ? "ends with" : "is"} ${shown}`;
}

function describeEdits(edits: readonly MemberEdit[]): string {
  const described = edits.slice(0, MAX_DESCRIBED_EDITS).map(describeEdit).join(" and ");
  const otherCount = edits.length - MAX_DESCRIBED_EDITS;
  return otherCount > 0 ? `${described}, with ${otherCount} more` : described;
}

/** The key of an edit with the neutral name matches every member of the same object. */
const matchesKey = ({ at }: MemberEdit, key: string) =>
  key === at || key === getChildPointer(getParentPointer(at), NEUTRAL_NAME);

function defineEditListFeature(
  spec: Pick<FeatureSpec<Plan, undefined>, "name" | "what" | "clause" | "violatedCheck" | "specialCaseOf"> & {
    hint: string;
  },
  isAfterSigning: boolean,
  apply: (plan: Plan, edits: MemberEdit[]) => void,
): Feature<Plan> {
  const feature = defineFeature<Plan>({
    ...spec,
    getMessageOverride: (step) => ({
      what: `when ${describeEdits(readEdits(step))}${isAfterSigning ? " after signing" : ""}`,
      hint: spec.hint,
    }),
    search: {
      listKeys: (step) => readEdits(step).map(({ at }) => at),
      omitKey(step, key) {
        const edits = readEdits(step);
        const kept = edits.filter((edit) => !matchesKey(edit, key));
        if (kept.length === edits.length) return step;
        return kept.length > 0 ? { ...step, value: kept } : undefined;
      },
      // A member that disables the signature check also does so when it is added after signing.
      getGeneralSteps: isAfterSigning
        ? (step) => [createStep(WRONG_SIGNER), createEditStep(readEdits(step))]
        : undefined,
      isGeneric: (step) =>
        readEdits(step).every(
          ({ at, operation, value }) =>
            operation === "copy" ||
            (operation === "set" &&
              NEUTRAL_VALUES.includes(value) &&
              (!isAfterSigning || getLastToken(at) === NEUTRAL_NAME)),
        ),
    },
    edit() {},
  });
  return {
    ...feature,
    apply: (plan, step) => apply(plan, readEdits(step)),
    shrink: (step) => shrinkEdits(readEdits(step)).map((value) => ({ ...step, value })),
  };
}

function applyAfterSigning(plan: Plan, edits: readonly MemberEdit[]): void {
  plan.afterSigning.push(() => {
    for (const edit of edits) applyEdit(getEditRoot(plan), edit);
  });
}

/** The features whose steps carry their own lists of edits, so that a finding replays without a dictionary. */
export const createMemberFeatures = (): Feature<Plan>[] => [
  defineEditListFeature(
    {
      name: SIGNED_EDIT,
      what: "with a registered name, a word from the dictionary, or a copy of another member",
      clause: "No member, and no value of one, exempts a credential from a check",
      hint: "Find the branch that reads this member, and run every check on that path too.",
    },
    false,
    (plan, edits) =>
      plan.beforeSigning.push(() => {
        const root = getEditRoot(plan);
        // The object that holds a signature exists only after signing.
        const deferred = edits.filter((edit) => !applyEdit(root, edit));
        if (deferred.length > 0) applyAfterSigning(plan, deferred);
      }),
  ),
  defineEditListFeature(
    {
      ...BAD_SIGNATURE,
      name: UNSIGNED_EDIT,
      what: "with a member that was added, replaced or reordered after signing",
      clause: "The signature covers every member of the signed part, as it was sent",
      hint: "Verify the signed part as it arrived. Do not drop, sort or rewrite a member first.",
    },
    true,
    applyAfterSigning,
  ),
];
