import { getAtPointer, type Pointer } from "../oracles/json/pointer.js";
import type { Json } from "../oracles/json/value.js";
import type { Plan, PlanEdit } from "./plan.js";
import { setAtPointer, updateAtPointer } from "./pointer-edits.js";
export const editAfterSigning = (edit: (value: Json) => Json, ...pointers: Pointer[]): PlanEdit<Plan> => {
  return (plan) => {
    for (const pointer of pointers) plan.afterSigning.push((body) => updateAtPointer(body, pointer, edit));
  };
};

export const appendLetter = (value: Json): Json => `${value}a`;

/** Signs the credential with `value` at `pointer`, and sends it with the original value. */
export const signAs = (
  pointer: Pointer,
  value: (sent: Json | undefined, plan: Plan) => Json | undefined,
): PlanEdit<Plan> => {
  return (plan) => {
    const sent = getAtPointer(plan.body, pointer);
    setAtPointer(plan.body, pointer, value(sent, plan));
    plan.afterSigning.push((body) => setAtPointer(body, pointer, sent));
  };
};

/** Labels `signAs` edits by their pointers. */
export const labelByMember = <Edit>(edits: Readonly<Record<Pointer, Edit>>): Record<string, Edit> =>
  Object.fromEntries(Object.entries(edits).map(([pointer, edit]) => [`${pointer.slice(1)} was another`, edit]));
