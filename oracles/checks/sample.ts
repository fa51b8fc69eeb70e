import { getChildPointer, type Pointer } from "../json/pointer.js";
import { isObject, type Json } from "../json/value.js";

/** `isUnknown` is true for a member that the shape does not have. */
export type MismatchListener = (pointer: Pointer, isUnknown: boolean) => void;

/**
 * Returns the relative pointer of the first mismatch, or null if `value` matches the shape. With `onMismatch`, every
 * mismatch inside `value` is passed to it and is not returned.
 */
export type Shape = (value: Json | undefined, onMismatch?: MismatchListener) => Pointer | null;

export const ANY_SHAPE: Shape = () => null;

export const createPredicateShape = (test: (value: Json) => boolean): Shape => {
  return (value) => (value !== undefined && test(value) ? null : "");
};

function addPrefix(name: string, onMismatch: MismatchListener): MismatchListener {
  return (pointer, isUnknown) => onMismatch(getChildPointer("", name) + pointer, isUnknown);
}

/** Matches an object or array with `members`, and no other names except those that `mayAdd` allows. */
export function createObjectShape(
  members: [string, Shape][],
  mayAdd = (_name: string) => false,
  isList = false,
): Shape {
  const names = new Set(members.map(([name]) => name));
  return (value, onMismatch) => {
    if (!(isList ? Array.isArray(value) : isObject(value))) return "";
    const container = value as Record<string, Json>;
    for (const [name, shape] of members) {
      const rest = shape(
        Object.hasOwn(container, name) ? container[name] : undefined,
        onMismatch && addPrefix(name, onMismatch),
      );
      if (rest === null) continue;
      if (!onMismatch) return getChildPointer("", name) + rest;
      onMismatch(getChildPointer("", name) + rest, false);
    }
    for (const name in container) {
      if (names.has(name) || mayAdd(name)) continue;
      if (!onMismatch) return getChildPointer("", name);
      onMismatch(getChildPointer("", name), true);
    }
    return null;
  };
}

export interface Variations {
  /** Pointers that must match a shape instead of the sample's value. */
  shapes: ReadonlyMap<Pointer, Shape>;
  /** Objects that allow additional members, each with a predicate for their names. */
  free: ReadonlyMap<Pointer, (name: string) => boolean>;
}

/** The shape of documents that equal `sample` except for `variations`. */
export function createSampleShape(sample: Json, variations: Variations, pointer: Pointer = ""): Shape {
  const shape = variations.shapes.get(pointer);
  if (shape) return shape;
  if (typeof sample !== "object" || sample === null) return createPredicateShape((value) => value === sample);
  const members = Object.entries(sample).map(([name, child]): [string, Shape] => [
    name,
    createSampleShape(child, variations, getChildPointer(pointer, name)),
  ]);
  return createObjectShape(members, variations.free.get(pointer), Array.isArray(sample));
}
