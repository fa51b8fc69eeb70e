import type { Bound, WindowRule } from "../../oracles/checks/window.js";
import { DAY, formatTime, toInstant } from "../../oracles/codecs/time.js";
import type { StringEdit } from "../checks/near-misses.js";
import { combinePairs, defineFeature, type Feature } from "../feature.js";
import type { Plan } from "../plan.js";
import { updateAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import { FAR_OUTSIDE, getBoundCheck } from "./boundary-features.js";
import { listStringBounds } from "./offset-features.js";
import { getWindowClause } from "./window-features.js";

/** Edits of an RFC 3339 time with whole seconds and `Z`. */
export const LOOSE_TIMES = {
  "a date alone": (time) => time.slice(0, 10),
  "no zone": (time) => time.slice(0, -1),
  "a space for T": (time) => time.replace("T", " "),
  "lower case": (time) => time.toLowerCase(),
  "a zero offset without a colon": (time) => time.replace("Z", "+0000"),
  "nine fraction digits": (time) => time.replace("Z", ".000000001Z"),
  "second 60": (time) => time.replace(/\d\dZ/, "60Z"),
  "February 30": (time) => `${time.slice(0, 4)}-02-30${time.slice(10)}`,
} satisfies Record<string, StringEdit>;

/** Strings that a verifier may take for an absent bound, or compare as text. */
export const NON_TIMES = {
  never: "never",
  empty: "",
  space: " ",
  null: "null",
  invalid: "Invalid Date",
  dash: "-",
  template: "YYYY-MM-DDTHH:MM:SSZ",
};

function reencode(plan: Plan, bound: Bound, edit: StringEdit): void {
  const member = plan.window?.[bound];
  if (member)
    updateAtPointer(plan.body, member.at, (time) => edit(formatTime(member.codec.read(time)?.instant ?? plan.clock)));
}

/** Bounds in non-canonical time formats, for a contract that leaves those open. Applied after the window is set. */
export function createLooseTimeFeatures(rule: WindowRule): Feature<Plan>[] {
  const bounds = listStringBounds(rule);
  return [
    defineFeature<Plan, [Bound, StringEdit]>({
      name: "loose-time",
      shrinkTargets: ["not-a-time", "loose-time-outside"],
      open: true,
      what: "with a time inside the window that is not plain RFC 3339",
      clause: "Open: a time inside the window in another format",
      variants: combinePairs(bounds, Object.values(LOOSE_TIMES)),
      edit(plan, [bound, edit]) {
        // An edit can move a time by almost a year, so the window is widened first.
        if (plan.usesSystemClock) plan.setBound(bound, plan.clock + (bound === "issued" ? -400n : 400n) * DAY);
        reencode(plan, bound, edit);
      },
    }),
    defineFeature<Plan, [Bound, StringEdit]>({
      name: "loose-time-outside",
      violatedCheck: ([bound]) => getBoundCheck(rule, bound),
      what: "that is far outside its window, with that time in another format",
      clause: getWindowClause(rule),
      hint: "Read the time or reject the credential. A bound that cannot be read is not a bound that holds.",
      specialCaseOf: ([bound]) => [
        createStep("not-a-time", bounds.indexOf(bound)),
        createStep(bound === "issued" ? "far-issuance" : "early-expiry"),
      ],
      variants: combinePairs(bounds, [
        ...Object.values(LOOSE_TIMES),
        (time) => time.replace("Z", ".000Z"),
        (time) => time.replace("Z", "+00:00"),
      ]),
      edit(plan, [bound, edit]) {
        if (bound === "expires") plan.setBound("issued", toInstant(1901));
        plan.writeTime(bound, edit(bound === "expires" ? "1905-06-01T00:00:00Z" : "9995-06-01T00:00:00Z"));
      },
    }),
    defineFeature<Plan, [Bound, string]>({
      name: "not-a-time",
      violatedCheck: ([bound]) => getBoundCheck(rule, bound),
      what: "with a bound that is not a time at all",
      clause: getWindowClause(rule),
      hint: "Reject a time that does not parse. Every comparison with NaN is false, and a string sorts after digits.",
      specialCaseOf: ([bound]) => [createStep(FAR_OUTSIDE[bound])],
      variants: combinePairs(bounds, Object.values(NON_TIMES)),
      edit: (plan, [bound, text]) => plan.writeTime(bound, text),
    }),
  ];
}
