import type { Step } from "../../arbitraries/recipe.js";
import { hasFetchableString } from "../../arbitraries/search/fetchable.js";
import { createSetEdit } from "../../arbitraries/search/member-edit.js";
import { createEditStep } from "../../arbitraries/search/member-features.js";
import { getChildPointer, type Pointer } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import type { BaselineLayout } from "./baseline-layout.js";

/** In base64url, and beside the baseline members, this stays within the 8 KiB up to which a token is decided. */
const MAX_PACKED_LENGTH = 3600;

/**
 * A step that adds `members` to the object `parent`, up to `maxCount` of them and the size limit. The first value of a
 * name counts. Names that a check reads are omitted.
 */
export function packMembers(
  layout: BaselineLayout,
  parent: Pointer,
  members: Iterable<readonly [name: string, value: Json]>,
  maxCount = Infinity,
): Step[] {
  const valueByPointer = new Map<Pointer, Json>();
  let length = 0;
  for (const [name, value] of members) {
    const pointer = getChildPointer(parent, name);
    if (valueByPointer.has(pointer) || hasFetchableString(value)) continue;
    length += name.length + JSON.stringify(value).length + '"":,'.length;
    if (length > MAX_PACKED_LENGTH || valueByPointer.size >= maxCount) break;
    valueByPointer.set(pointer, value);
  }
  const edits = layout
    .selectUnread(parent, [...valueByPointer.keys()])
    .map((pointer) => createSetEdit(pointer, valueByPointer.get(pointer) ?? null));
  return edits.length > 0 ? [createEditStep(edits)] : [];
}

/** Yields each item of `list` once, from the index `start` and around the end. */
export function* rotateList<T>(list: readonly T[], start: number): Generator<T> {
  for (let offset = 0; offset < list.length; offset++) yield list[(start + offset) % list.length] as T;
}
