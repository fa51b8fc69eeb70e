import type { EqualsRule } from "../../oracles/checks/equals.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import { type Plan, setInBody } from "../plan.js";
import { createWrongValueDecoyFeature, type Decoys } from "./decoys.js";
import type { MemberInfo } from "./equals-features.js";

/** A different value of the same type. A number gets one of the same sign that is not near it. */
export function getUnrelatedScalar(value: number | boolean): number | boolean {
  if (typeof value === "boolean") return !value;
  return Math.abs(value) > 1000 ? Math.sign(value) * 7 : value + 7919;
}

/** Values that equal `value` under coercion, truthiness, truncation or an inequality. */
function listScalarNearMisses(value: number | boolean): Record<string, Json> {
  const coerced = { "as a string": String(value), "an empty string": "" };
  if (typeof value === "boolean")
    return {
      ...coerced,
      "the opposite, as a string": String(!value),
      "as a number": Number(value),
      "1 as a string": "1",
    };
  const numbers = {
    "one more": value + 1,
    "one less": value - 1,
    "half more": value + 0.5,
    negated: 0 - value,
    "a digit after it": value * 10,
    "2^32 more": value + 2 ** 32,
  };
  return {
    ...filterRows(numbers, (miss) => miss !== value && Math.abs(miss) <= Number.MAX_SAFE_INTEGER),
    ...coerced,
    "as a string with a letter after it": `${value}a`,
  };
}

/** The features of a member that must equal a number or a boolean. */
export function createScalarFeatures<P extends Plan>(
  { check: violatedCheck, at, value }: EqualsRule<number | boolean>,
  { name, clause }: MemberInfo,
  decoys: Decoys<P>,
): Feature<P>[] {
  const member = getLastToken(at);
  const wrong = `wrong-${name}`;
  const violate = setInBody(at, getUnrelatedScalar(value));
  return [
    defineFeature<P>({
      name: wrong,
      violatedCheck,
      what: `whose ${member} is not ${value}`,
      clause,
      hint: `Require ${member} to be ${value}, and not only to be present.`,
      edit: violate,
    }),
    defineFeature<P, Json>({
      name: `${name}-near-miss`,
      violatedCheck,
      what: `whose ${member} nearly equals ${value}`,
      clause,
      hint: `Compare ${member} strictly with the ${typeof value} ${value}: no coercion, truthiness, rounding or inequality.`,
      specialCaseOf: wrong,
      variants: listScalarNearMisses(value),
      edit: (plan, miss) => setInBody(at, miss)(plan),
    }),
    ...createShapeFeatures<P>({
      name,
      subject: member,
      violatedCheck,
      clause,
      pointers: [at],
      specialCaseOf: () => wrong,
      excludedVariants: {
        [at]: typeof value === "boolean" ? ["made true", "made false"] : ["made a number", "made 0"],
      },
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
