import type { EqualsRule } from "../../oracles/checks/equals.js";
import { classifyScope } from "../../oracles/checks/scope.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import { type Plan, setInBody } from "../plan.js";
import { WRAPPINGS } from "../pointer-edits.js";
import { createWrongValueDecoyFeature, type Decoys } from "./decoys.js";
import { getUnrelatedString, type ListInfo } from "./equals-features.js";
import { listNearMisses } from "./near-misses.js";

/** The scope that has the word `value` replaced by an unrelated one. */
export const getWrongScope = (value: string, { keptItems = [] }: ListInfo): string =>
  [...keptItems, getUnrelatedString(value)].join(" ");

/** Scopes that contain `scope` between characters that `\b` or a hierarchy takes for a boundary. */
const listCompoundScopes = (scope: string): Record<string, string> => ({
  "a colon and a word after it": `${scope}:a`,
  "a word and a colon before it": `a:${scope}`,
  "a word and a dot before it": `a.${scope}`,
  "a word and a slash before it": `a/${scope}`,
  "a dash and a word after it": `${scope}-a`,
  "an underscore and a word after it": `${scope}_a`,
  "inside a longer word": `a${scope}a`,
  "joined to another by a semicolon": `${scope};a`,
  "joined to another by a plus sign": `${scope}+a`,
  "joined to another by %20": `${scope}%20a`,
  "its first segment alone": scope.replace(/[:./][^:./]*$/, ""),
  "its last segment alone": scope.replace(/^.*[:./]/, ""),
  "a wildcard for its last segment": scope.replace(/(?<=[:./])[^:./]*$/, "*"),
});

export function createScopeFeatures<P extends Plan>(
  { check, at, value }: EqualsRule,
  info: ListInfo,
  decoys: Decoys<P>,
): Feature<P>[] {
  const { name, clause, keptItems = [], valueLabel = value } = info;
  const member = getLastToken(at);
  const wrong = `wrong-${name}`;
  const other = getUnrelatedString(value);
  const many = Array.from({ length: 20 }, (_, index) => `s${index}:a`);
  const joinScopes = (...scopes: string[]) => [...keptItems, ...scopes].filter((scope) => scope !== "").join(" ");
  const edit = (plan: P, scope: Json) => setInBody(at, scope)(plan);
  const isUnlisted = (scope: Json) => classifyScope(scope, value) === "unlisted";
  const misses = Object.entries({ ...listNearMisses(value), ...listCompoundScopes(value) });
  const allScopes = [...keptItems, value, other];

  return [
    defineFeature<P, string>({
      name: `other-${name}`,
      check,
      what: `whose ${member} also lists other words`,
      clause,
      hint: `Split ${member} at spaces, search every word, and ignore the others.`,
      variants: {
        first: [value, ...keptItems, other].join(" "),
        last: joinScopes(other, value),
        "between others": joinScopes(other, value, `${other}2`),
        "before many": joinScopes(value, ...many),
        "after many": joinScopes(...many, value),
        "after one that begins with it": joinScopes(`${value}:a`, value),
      },
      edit,
    }),
    defineFeature<P, Json>({
      name: `odd-${name}`,
      check,
      open: true,
      what: `whose ${member} is an array, or has another separator than one space`,
      clause: `Open: ${member} as an array, or with a comma or other white space as its separator`,
      variants: {
        "an array": [...keptItems, value],
        commas: allScopes.join(","),
        tabs: allScopes.join("\t"),
        newlines: allScopes.join("\n"),
        "two spaces": allScopes.join("  "),
        "a space at its end": `${joinScopes(value)} `,
      },
      edit,
    }),
    defineFeature<P, Json>({
      name: wrong,
      violatedCheck: check,
      what: `whose ${member} lacks ${valueLabel}`,
      clause,
      hint: `Require ${member} to list every required word.`,
      variants: {
        "another word in its place": getWrongScope(value, info),
        "without it": joinScopes(),
        "several other words": joinScopes(other, `${other}2`),
        "an array without it": [...keptItems, other],
        ...(keptItems.length > 0 && { empty: "" }),
      },
      edit,
    }),
    defineFeature<P, Json>({
      name: `${name}-near-miss`,
      violatedCheck: check,
      what: `whose ${member} has a word that nearly equals ${valueLabel}`,
      clause,
      hint: `Split ${member} at spaces, and compare whole words: no substring, prefix, pattern or case folding.`,
      specialCaseOf: wrong,
      variants: filterRows<Json>(
        {
          ...Object.fromEntries(misses.map(([label, miss]) => [label, joinScopes(miss)])),
          "inside a longer word, between others": joinScopes(other, `a${value}a`, `${other}2`),
          "inside a longer word, in an array": [...keptItems, `a${value}a`],
        },
        isUnlisted,
      ),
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
      excludedVariants: { [at]: ["wrapped in an array, or an array made an object"] },
      apply: ({ body }, retype) => retype(body, at),
    }),
    createWrongValueDecoyFeature(decoys, {
      name,
      member,
      violatedCheck: check,
      clause,
      at,
      violate: (plan) => edit(plan, getWrongScope(value, info)),
      specialCaseOf: wrong,
    }),
  ];
}
