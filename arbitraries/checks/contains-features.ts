import type { ContainsRule } from "../../oracles/checks/contains.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import { OPEN_HINT } from "../clauses.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import type { Plan } from "../plan.js";
import { setAtPointer, WRAPPINGS } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import { createWrongValueDecoyFeature, type Decoys } from "./decoys.js";
import { EXACT_MATCH_HINT, getUnrelatedString, type ListInfo } from "./equals-features.js";
import { listEquivalents, listNearMissEdits } from "./near-misses.js";

export function createContainsFeatures<P extends Plan>(
  rule: ContainsRule,
  { name, clause, keptItems = [], valueLabel = rule.value }: ListInfo,
  decoys: Decoys<P>,
): Feature<P>[] {
  const { check, at, value, bare, first = false } = rule;
  const member = getLastToken(at);
  const wrong = `wrong-${name}`;
  const other = getUnrelatedString(value);
  const many = Array.from({ length: 20 }, (_, index) => `${other}/${index}`);
  const getBaselineValue = () => (bare === "accepted" ? value : [value]);
  const setMember = ({ body }: P, items: Json) => setAtPointer(body, at, structuredClone(items));
  // A string keeps the other items as substrings.
  const edit = (plan: P, items: Json) =>
    setMember(plan, Array.isArray(items) ? [...keptItems, ...items] : [...keptItems, items].join(" "));
  const misses = Object.entries(listNearMissEdits(value));
  const equivalents = listEquivalents(value);
  const arrangements: Record<string, string[]> = {
    "before another": [value, other],
    "after another": [other, value],
    "between others": [other, value, `${other}/2`],
    "before many": [value, ...many],
    "after many": [...many, value],
    "after one that nearly equals it": [`${value}/a`, value],
  };
  const isDecided = (items: string[]) => !first || items[0] === value;

  return [
    defineFeature<P, Json>({
      name: `${name}-in-list`,
      check,
      what: `whose ${member} is an array of one`,
      clause,
      hint: `Take ${member} as a string or as an array of strings.`,
      variants: bare === "accepted" ? [[value]] : [],
      edit,
    }),
    defineFeature<P, Json>({
      name: rule.others,
      check,
      what: `whose ${member} also lists others`,
      clause,
      hint: first
        ? "Compare the first item, and ignore the others."
        : "Search the whole array, and ignore its other items.",
      ...(rule.othersAreOpen && { open: true, clause: `Open: further items in ${member}`, hint: OPEN_HINT }),
      specialCaseOf: `${name}-in-list`,
      variants: filterRows(arrangements, isDecided),
      edit,
    }),
    defineFeature<P, Json>({
      name: `odd-${name}`,
      check,
      open: true,
      what: `whose ${member} holds the right string in a form that only some verifiers take`,
      clause: `Open: ${member} in such a form`,
      variants: {
        "beside a number": [value, 1],
        "after null": [null, value],
        ...(bare === "open" && keptItems.length === 0 && { "as bare text": value }),
        ...(first && { "not first": [other, value] }),
        ...Object.fromEntries(
          (rule.alternatives ?? []).map((alternative) => [`${alternative} in its place`, [alternative]]),
        ),
      },
      edit,
    }),
    defineFeature<P, Json>({
      name: wrong,
      violatedCheck: check,
      what: `whose ${member} lacks ${valueLabel}`,
      clause,
      hint: `Require ${member} to hold the expected string.`,
      variants: {
        ...(keptItems.length > 0 ? { removed: [] } : { "as a string": other }),
        "in an array": [other],
        "in a longer array": [other, `${other}/2`],
      },
      edit,
    }),
    defineFeature<P, Json>({
      name: `empty-${name}`,
      violatedCheck: check,
      what: `whose ${member} is an array with no string in it`,
      clause,
      hint: "Require an item that is the expected string. Compare strictly, since a loose comparison takes true or 0 for it.",
      specialCaseOf: wrong,
      variants: {
        empty: [],
        "null alone": [null],
        "the string in a nested array": [[value]],
        "the string in an object": [{ id: value }],
        "true alone": [true],
        "0 alone": [0],
        "an empty array alone": [[]],
      },
      edit: setMember,
    }),
    defineFeature<P, Json>({
      name: `${name}-near-miss`,
      violatedCheck: check,
      what: `whose ${member} nearly holds the right string`,
      clause,
      hint: EXACT_MATCH_HINT,
      specialCaseOf: (items) => [createStep(wrong, Array.isArray(items) ? 1 : 0)],
      variants: Object.fromEntries([
        ...misses,
        ...misses.map(([label, miss]) => [`in an array: ${label}`, [miss]]),
        [
          "in an array: split over two items",
          [value.slice(0, 1), value.slice(1)].map((piece) => piece.toWellFormed()).filter((piece) => piece !== value),
        ],
        ...(bare === "accepted" ? Object.entries(equivalents) : []),
        ["in an array: strings that a collation or a parser makes equal to it", Object.values(equivalents)],
      ]),
      edit,
    }),
    ...createShapeFeatures<P>({
      name,
      subject: member,
      violatedCheck: check,
      clause,
      pointers: [at],
      additional: WRAPPINGS,
      specialCaseOf: () => wrong,
      // These two retypings convert between a string and a one-item array, which is not a violation.
      excludedVariants: {
        [at]: [
          bare === "accepted"
            ? "wrapped in an array, or an array made an object"
            : "wrapped in an object, or made a string",
        ],
      },
      apply(plan, retype) {
        edit(plan, getBaselineValue());
        retype(plan.body, at);
      },
    }),
    createWrongValueDecoyFeature(decoys, {
      name,
      member,
      violatedCheck: check,
      clause,
      at,
      violate: (plan) => edit(plan, [other]),
      specialCaseOf: wrong,
    }),
  ];
}
