import { getAtPointer, POINTER_SYNTAX, type Pointer } from "../../oracles/json/pointer.js";
import { cloneJson, isObject, isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import type { Plan } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import type { Step } from "../recipe.js";

const OPERATIONS = ["set", "append", "copy", "reverse"] as const;

/**
 * One edit of the member at `at`, a pointer into `getEditRoot(plan)`. `set` writes `value`. `append` adds it to an
 * array, or makes it the last segment of a URI. `copy` writes the member that `value` points to. `reverse` reverses
 * an array.
 */
export type MemberEdit = { at: Pointer; operation: (typeof OPERATIONS)[number]; value: Json };

export const BODY: Pointer = "/body";
export const HEADER: Pointer = "/header";
/** A name that no verifier reads. A failure that survives renaming to it depends on no name. */
export const NEUTRAL_NAME = "x_any";

export const createSetEdit = (at: Pointer, value: Json): MemberEdit => ({ at, operation: "set", value });

/** The plan's JWS header, if it has one. */
export const getHeader = (plan: Plan): JsonObject | undefined =>
  "header" in plan && isObject(plan.header) ? plan.header : undefined;

export function getEditRoot(plan: Plan): JsonObject {
  const header = getHeader(plan);
  return { body: plan.body, ...(header && { header }) };
}

const isPointer = (value: Json | undefined): value is Pointer => isString(value) && POINTER_SYNTAX.test(value);

const isMemberEdit = (edit: Json): edit is MemberEdit =>
  isObject(edit) &&
  isPointer(edit.at) &&
  edit.value !== undefined &&
  OPERATIONS.some((operation) => operation === edit.operation) &&
  (edit.operation !== "copy" || isPointer(edit.value));

/** The edits in `step.value`. Malformed items, which a stored finding can contain, are ignored. */
export const readEdits = ({ value }: Step): MemberEdit[] => (Array.isArray(value) ? value.filter(isMemberEdit) : []);

/** The value that `edit` writes, or undefined if it does not apply to `root`. */
export function getEditedValue(root: JsonObject, { at, operation, value }: MemberEdit): Json | undefined {
  if (operation === "set") return value;
  if (operation === "copy") return getAtPointer(root, String(value));
  const old = getAtPointer(root, at);
  if (Array.isArray(old)) return operation === "reverse" ? old.toReversed() : [...old, value];
  if (operation === "reverse" || !isString(old)) return undefined;
  // After the authority of a URL or DID, a separator keeps the host unchanged.
  if (old.includes("#")) return old.slice(0, old.indexOf("#") + 1) + String(value);
  return `${old}${old.includes("/") ? "/" : ":"}${value}`;
}

/** Returns false if the edit does not apply, as when the member's parent is absent. */
export function applyEdit(root: JsonObject, edit: MemberEdit): boolean {
  const value = getEditedValue(root, edit);
  return value !== undefined && setAtPointer(root, edit.at, cloneJson(value));
}
