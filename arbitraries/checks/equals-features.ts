import type { EqualsRule } from "../../oracles/checks/equals.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import { defineFeature, type Feature } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import type { Plan } from "../plan.js";
import { setAtPointer, WRAPPINGS } from "../pointer-edits.js";
import { findVariantIndexes } from "../variant-indexes.js";
import { createWrongValueDecoyFeature, type Decoys } from "./decoys.js";
import { listNearMisses } from "./near-misses.js";
import { isOtherEndpoint } from "./other-endpoints.js";

export interface MemberInfo {
  /** The prefix of the feature names. */
  name: string;
  clause: string;
  /** Other defined values of the member, used as wrong values. */
  siblings?: readonly string[] | undefined;
}

/** A member that is a list, of which a rule requires one item. */
export interface ListInfo extends MemberInfo {
  /** The baseline's other items. Variants keep them, so that they violate no other rule. */
  keptItems?: readonly string[];
  /** Names the required item in descriptions. By default, the item itself. */
  valueLabel?: string;
}

export const EXACT_MATCH_HINT =
  "Compare whole strings for equality: no prefix, substring, pattern, trimming, case folding or URL parsing.";

/** A different string of the same form as `value`. A URL gets a reserved host. */
export const getUnrelatedString = (value: string): string =>
  [value.includes("://") ? "https://other.example" : "other", "another"].find((other) => other !== value) as string;

export function createEqualsFeatures<P extends Plan>(
  rule: EqualsRule,
  { name, clause, siblings = [] }: MemberInfo,
  decoys: Decoys<P>,
): Feature<P>[] {
  const { check: violatedCheck, at, value } = rule;
  const member = getLastToken(at);
  const wrong = `wrong-${name}`;
  const misses = listNearMisses(value);
  const violate = ({ body }: P) => setAtPointer(body, at, getUnrelatedString(value));
  return [
    defineFeature<P, string>({
      name: wrong,
      violatedCheck,
      what: `with another ${member}`,
      clause,
      hint: `Compare ${member} with the expected one.`,
      variants: [getUnrelatedString(value), ...siblings],
      edit: ({ body }, other) => setAtPointer(body, at, other),
    }),
    defineFeature<P, string>({
      name: `${name}-near-miss`,
      violatedCheck,
      what: `whose ${member} nearly equals the right one`,
      clause,
      hint: EXACT_MATCH_HINT,
      specialCaseOf: wrong,
      variants: misses,
      retiredVariants: findVariantIndexes(misses, (_, miss) => isOtherEndpoint(value, miss)),
      edit: ({ body }, miss) => setAtPointer(body, at, miss),
    }),
    defineFeature<P>({
      name: `${name}-coerced`,
      isApplicable: /^(-?[1-9]\d{0,14}(\.\d+)?|0|true|false)$/.test(value),
      violatedCheck,
      what: `whose ${member} is the right string as a number or a boolean`,
      clause,
      hint: `Compare ${member} strictly, without converting it to a string.`,
      specialCaseOf: wrong,
      edit: ({ body }) => setAtPointer(body, at, JSON.parse(value)),
    }),
    ...createShapeFeatures<P>({
      name,
      subject: member,
      violatedCheck,
      clause,
      pointers: [at],
      additional: WRAPPINGS,
      specialCaseOf: () => wrong,
      apply: ({ body }, edit) => edit(body, at),
    }),
    createWrongValueDecoyFeature(decoys, {
      name,
      member,
      violatedCheck,
      clause,
      at,
      violate,
      specialCaseOf: wrong,
    }),
  ];
}
