import type { Bound, WindowRule } from "../../oracles/checks/window.js";
import { roundDown, SECOND } from "../../oracles/codecs/time.js";
import { defineFeature, type Feature } from "../feature.js";
import type { Plan } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { listBounds } from "./boundary-features.js";

/** Leeways that real verifiers use. */
const USUAL_LEEWAYS = [1, 5, 10, 30, 60, 120, 300, 600, 3600].map((seconds) => BigInt(seconds) * SECOND);

/** Positive distances from a bound, up to and including `leeway`. */
export const listLeewayDistances = (leeway: bigint): bigint[] => [
  ...USUAL_LEEWAYS.filter((distance) => distance < leeway),
  ...(leeway > 0n ? [leeway] : []),
];

export const labelDistances = (distances: readonly bigint[]): Record<string, bigint> =>
  Object.fromEntries(distances.map((distance) => [`by ${distance / SECOND} s`, distance]));

/** Removing an array item would shift the next item to its index. */
const isListItem = (pointer: string) => /\/\d+$/.test(pointer);

export const removeBound = (rule: WindowRule, bound: Bound) => (plan: Plan) =>
  setAtPointer(plan.body, rule[bound]?.at ?? "", undefined);

/** Open windows, on which either verdict passes. */
export function createOpenWindowFeatures(rule: WindowRule): Feature<Plan>[] {
  const { leeway, expiryGrace = 0n, maxAge } = rule;
  const distances = listLeewayDistances(leeway);
  const inLeeway = { open: true, dependsOnClock: true, clause: "Open: a time within the leeway past a bound" } as const;
  return [
    defineFeature<Plan, bigint>({
      ...inLeeway,
      name: "expired-within-leeway",
      check: rule.expires?.check,
      what: "that has expired by no more than the leeway",
      variants: rule.expires ? labelDistances([...(leeway + expiryGrace > 0n ? [0n] : []), ...distances]) : [],
      edit: (plan, distance) => plan.setBound("expires", plan.clock - distance),
    }),
    defineFeature<Plan, bigint>({
      ...inLeeway,
      name: "premature-within-leeway",
      check: rule.issued?.check,
      what: "that is early by no more than the leeway",
      variants: rule.issued ? labelDistances(distances) : [],
      edit: (plan, distance) => plan.setBound("issued", plan.clock + distance),
    }),
    defineFeature<Plan, bigint>({
      open: true,
      name: "older-than-max-age",
      dependsOnClock: true,
      what: "that is older than the greatest age",
      clause: "Open: a credential that is older than maxAge",
      variants: maxAge === undefined ? [] : { "by a second": maxAge + SECOND, "twice as old": 2n * maxAge + SECOND },
      edit: (plan, age) =>
        plan.writeTime("issued", rule.issued?.codec.write(roundDown(plan.clock - age, SECOND)) ?? null),
    }),
    defineFeature<Plan, Bound>({
      open: true,
      name: "bound-absent",
      what: "that lacks a bound of its window",
      clause: "Open: a credential without such a time",
      variants: Object.fromEntries(
        listBounds(rule)
          .filter((bound) => rule.absent[bound] === "open" && !isListItem(rule[bound]?.at ?? ""))
          .map((bound) => [bound === "expires" ? "no expiry" : "no issuance", bound]),
      ),
      edit: (plan, bound) => removeBound(rule, bound)(plan),
    }),
  ];
}
