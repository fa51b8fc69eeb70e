import {
  getAtPointer,
  getChildPointer,
  getLastToken,
  getParentPointer,
  type Pointer,
} from "../../oracles/json/pointer.js";
import { isObject, type Json } from "../../oracles/json/value.js";
import { defineFeature, type Feature, type FeatureInfo } from "../feature.js";
import type { Plan, PlanEdit } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import { sortNames } from "../serialization.js";
import { toCaseFoldVariant } from "./near-misses.js";

/** Writes the passing value `good` at a location that the check must ignore. The real member is at `at` in `root`. */
export type Decoy<P> = (plan: P, root: Json, at: Pointer, good: Json) => void;
export type Decoys<P> = Readonly<Record<string, Decoy<P>>>;

const createSiblingDecoy = (
  rename: (name: string) => string,
  wrap = (_name: string, good: Json) => good,
): Decoy<Plan> => {
  return (_, root, at, good) => {
    const name = getLastToken(at);
    if (rename(name) !== name && isObject(getAtPointer(root, getParentPointer(at))))
      setAtPointer(root, getChildPointer(getParentPointer(at), rename(name)), wrap(name, good));
  };
};

/** Sets the member order, because case-insensitive parsers keep either the first or the last match. */
const withMemberOrder = (decoy: Decoy<Plan>, order: (names: string[]) => string[]): Decoy<Plan> => {
  return (plan, ...rest) => {
    decoy(plan, ...rest);
    for (const serialization of Object.values(plan.serializations)) serialization.order = order;
  };
};

const upperCaseDecoy = createSiblingDecoy((name) => name.toUpperCase());
const capitalizedDecoy = createSiblingDecoy((name) => name.replace(/./, (letter) => letter.toUpperCase()));
const createNestedDecoy = (parent: string) =>
  createSiblingDecoy(
    () => parent,
    (name, good) => ({ [name]: good }),
  );
const sortDescending = (names: string[]) => sortNames(names).reverse();

export const DECOYS: Decoys<Plan> = {
  "in capitals, after it": withMemberOrder(upperCaseDecoy, sortDescending),
  "in capitals, before it": withMemberOrder(upperCaseDecoy, sortNames),
  "with a capital, after it": withMemberOrder(capitalizedDecoy, sortDescending),
  "nested in a later member": withMemberOrder(createNestedDecoy("x_z"), sortNames),
  "nested in an earlier member": withMemberOrder(createNestedDecoy("x_z"), sortDescending),
  "under __proto__": createNestedDecoy("__proto__"),
  "with a letter that folds to its own, after it": withMemberOrder(createSiblingDecoy(toCaseFoldVariant), sortNames),
  "with a letter that folds to its own, before it": withMemberOrder(
    createSiblingDecoy(toCaseFoldVariant),
    sortDescending,
  ),
  "followed by a NUL, after it": withMemberOrder(
    createSiblingDecoy((name) => `${name}\0`),
    sortNames,
  ),
  "followed by a space, after it": withMemberOrder(
    createSiblingDecoy((name) => `${name} `),
    sortNames,
  ),
};

export interface DecoySpec<P> extends Omit<FeatureInfo, "hint"> {
  violatedCheck: string;
  at: Pointer;
  /** The object that contains the member. Defaults to the body. */
  root?: (plan: P) => Json;
  /** A value that passes the check. Defaults to the member's current value. */
  good?: (plan: P) => Json;
  /** Makes the member fail its check. */
  violate: PlanEdit<P>;
  /** The feature that removes the member, if its absence also fails the check. */
  missing?: string;
  specialCaseOf: string;
}

/** A member that fails its check, next to a decoy member that would pass. */
export function createDecoyFeature<P extends Plan>(decoys: Decoys<P>, spec: DecoySpec<P>): Feature<P> {
  const { at, root = (plan) => plan.body, violate, missing } = spec;
  const rows = Object.entries(decoys).flatMap(([label, decoy]): [string, [Decoy<P>, boolean]][] => [
    [label, [decoy, false]],
    ...(missing
      ? [[`${label}, and the member itself is missing`, [decoy, true]] as [string, [Decoy<P>, boolean]]]
      : []),
  ]);
  return defineFeature<P, [Decoy<P>, boolean]>({
    ...spec,
    hint: `Read ${at} by its exact path. Reject duplicate members, or take the last.`,
    variants: Object.fromEntries(rows),
    specialCaseOf: ([, isMissing]) => [createStep((isMissing && missing) || spec.specialCaseOf)],
    edit(plan, [decoy, isMissing]) {
      const good = spec.good?.(plan) ?? getAtPointer(root(plan), at) ?? null;
      violate(plan);
      if (isMissing) setAtPointer(root(plan), at, undefined);
      decoy(plan, root(plan), at, good);
    },
  });
}

/** The decoy feature of a rule that requires a value in `member`. `name` is the prefix of that rule's feature names. */
export const createWrongValueDecoyFeature = <P extends Plan>(
  decoys: Decoys<P>,
  { name, member, ...spec }: Omit<DecoySpec<P>, "what" | "missing"> & { member: string },
): Feature<P> =>
  createDecoyFeature(decoys, {
    ...spec,
    name: `${name}-with-decoy`,
    what: `that has the right ${member} only where it does not count`,
    missing: `${name}-missing`,
  });
