import { getChildPointer, getLastToken, getParentPointer } from "../../oracles/json/pointer.js";
import { isObject, isString, type Json } from "../../oracles/json/value.js";
import { hasFetchableString } from "./fetchable.js";
import { createSetEdit, type MemberEdit, NEUTRAL_NAME } from "./member-edit.js";

/** Simplest first. A failure that survives one of these does not depend on a word. */
export const NEUTRAL_VALUES: readonly Json[] = [true, "a"];
/** The length above which a list's members are only dropped, and not simplified. */
const MAX_SIMPLIFIED_LENGTH = 4;

/** Delta debugging: `items` without each half, then without each quarter, and so on. Never yields an empty list. */
function* dropChunks<T>(items: readonly T[]): Generator<T[]> {
  for (let size = items.length; size > 1;) {
    size = Math.ceil(size / 2);
    for (let start = 0; start < items.length; start += size) yield items.toSpliced(start, size);
  }
}

function* shrinkList<T>(items: readonly T[], shrinkItem: (item: T) => Iterable<T>): Generator<T[]> {
  yield* dropChunks(items);
  if (items.length > MAX_SIMPLIFIED_LENGTH) return;
  for (const [index, item] of items.entries()) for (const smaller of shrinkItem(item)) yield items.with(index, smaller);
}

function* shrinkJson(value: Json): Generator<Json> {
  const rank = NEUTRAL_VALUES.indexOf(value);
  yield* NEUTRAL_VALUES.slice(0, rank === -1 ? undefined : rank);
  if (Array.isArray(value)) {
    if (value.length === 1) yield* value;
    yield* shrinkList(value, shrinkJson);
  } else if (isObject(value)) {
    const shrinkMember = ([name, child]: [string, Json]) =>
      shrinkJson(child).map((smaller): [string, Json] => [name, smaller]);
    yield* shrinkList(Object.entries(value), shrinkMember).map((members) => Object.fromEntries(members));
  }
}

function* shrinkEdit(edit: MemberEdit): Generator<MemberEdit> {
  const { at, operation, value } = edit;
  if (operation === "set" && getLastToken(at) !== NEUTRAL_NAME)
    yield { ...edit, at: getChildPointer(getParentPointer(at), NEUTRAL_NAME) };
  if (operation !== "set") yield* NEUTRAL_VALUES.map((neutral) => createSetEdit(at, neutral));
  if (operation === "append" && isString(value)) yield createSetEdit(at, value);
  if (operation === "set" || operation === "append")
    for (const smaller of shrinkJson(value)) if (!hasFetchableString(smaller)) yield { ...edit, value: smaller };
}

/** Shorter and simpler lists of edits, with the largest reductions first. */
export const shrinkEdits = (edits: readonly MemberEdit[]): Generator<MemberEdit[]> => shrinkList(edits, shrinkEdit);
