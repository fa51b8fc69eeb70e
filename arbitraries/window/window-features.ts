import type { WindowRule } from "../../oracles/checks/window.js";
import { DAY, getDaysInMonth, type Instant, SECOND, toInstant } from "../../oracles/codecs/time.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import { CLAUSES } from "../clauses.js";
import { defineFeature, type Feature } from "../feature.js";
import { EARLIEST_CLOCK, EXPIRY_MARGIN, ISSUED_MARGIN, type Plan } from "../plan.js";
import { createStep, type Step } from "../recipe.js";

export const getWindowClause = ({ leeway }: WindowRule): string =>
  leeway > 0n ? CLAUSES.toleratedWindow : CLAUSES.window;

const daysToSeconds = (count: number) => count * 86_400;
const toDuration = (count = 0) => BigInt(count) * SECOND;
const TIME_RANGE_HINT =
  "Keep times in a type that spans the years 1900 to 9999, and give no instant a special meaning.";

/** Overflow points of 32-bit seconds, two-digit years, 64-bit nanoseconds and ten-digit timestamps. */
const FAR = [
  toInstant(2038, 1, 19, 3, 14, 8),
  ...[2050, 2070, 2100, 2107, 2120].map((year) => toInstant(year)),
  toInstant(2262, 4, 11, 23, 47, 17),
  ...[2287, 2555, 3001, 5200].map((year) => toInstant(year)),
  toInstant(9999, 12, 31, 23, 59, 59),
];
const EARLY = [
  toInstant(1999),
  toInstant(1970),
  toInstant(1969, 12, 31, 23, 59, 59),
  toInstant(1949),
  toInstant(1901),
  toInstant(1900, 1, 1, 0, 0, 1),
];

const listMonthEnds = (year: number) =>
  Array.from({ length: 12 }, (_, index) => toInstant(year, index + 1, getDaysInMonth(year, index + 1), 23, 59, 59));
const CALENDAR_EDGES = [
  ...[2024, 2000, 2020, 2040, 2400, 1904].map((year) => toInstant(year, 2, 29)),
  ...listMonthEnds(2024),
  ...[
    toInstant(2025, 8, 9, 8, 9, 8),
    toInstant(2025, 1, 1),
    toInstant(2025, 3, 9, 2, 30),
    toInstant(2025, 3, 30, 2, 30),
    toInstant(2037, 12, 31, 12),
  ],
];

/** Each row is a start instant, and the range in seconds from which the clock is drawn. */
const CLOCKS: [Instant, number][] = [
  [toInstant(2020), daysToSeconds(6000)],
  [toInstant(2030, 6, 15), daysToSeconds(1)],
  ...[
    toInstant(2030),
    toInstant(2028, 2, 29),
    toInstant(2028, 3, 1),
    toInstant(2027, 3, 1),
    toInstant(2029, 10, 1),
    toInstant(2031, 7, 4, 13),
  ].map((edge): [Instant, number] => [edge - SECOND, 2]),
  [toInstant(2027, 3, 14), daysToSeconds(1)],
  [toInstant(2027, 10, 31), daysToSeconds(1)],
  [toInstant(2000) - SECOND, 2],
  [toInstant(2038, 1, 19, 3, 14, 7), 2],
  [toInstant(2100, 3, 1) - SECOND, 2],
  [toInstant(1970) - SECOND, 2],
  [EARLIEST_CLOCK, daysToSeconds(20_000)],
  [toInstant(2040), daysToSeconds(20_000)],
  [toInstant(2262, 4, 11), daysToSeconds(20_000)],
  [toInstant(9000), daysToSeconds(20_000)],
];

/** A numeric clock avoids values near 0, which many libraries treat as unset. */
const EARLIEST_NUMERIC_CLOCK = toInstant(1980);

/** The rows of the tables above that the window's codecs can represent. */
function filterWritableTimes({ issued, expires }: WindowRule) {
  const codecs = [issued?.codec, expires?.codec].flatMap((codec) => codec ?? []);
  const fits = (instant: Instant) => codecs.every(({ earliest, latest }) => instant >= earliest && instant <= latest);
  const isNumeric = codecs.some(({ type }) => type === "number");
  const clocks = CLOCKS.filter(([start]) => fits(start) && !(isNumeric && start < EARLIEST_NUMERIC_CLOCK));
  return { far: FAR.filter(fits), early: EARLY.filter(fits), edges: CALENDAR_EDGES.filter(fits), clocks };
}

/** Sets a bound to `instant` only if the window then still covers the span. */
function widenWindow(plan: Plan, instant: Instant): void {
  if (instant < plan.span.from - ISSUED_MARGIN) plan.setBound("issued", instant);
  else if (instant > plan.span.to + ISSUED_MARGIN) plan.setBound("expires", instant);
}

/** Valid windows with a wide margin. They apply first, because moving the clock resets the window. */
export function createValidWindowFeatures(rule: WindowRule): Feature<Plan>[] {
  const { far, early, edges, clocks } = filterWritableTimes(rule);
  const clause = getWindowClause(rule);
  /** The steps for the far and early times between the present and `instant`. */
  const listEraSteps = (instant: Instant): Step[] => [
    ...far.flatMap((time, variant) => (time <= instant + EXPIRY_MARGIN ? createStep("far-expiry", variant) : [])),
    ...early.flatMap((time, variant) => (time >= instant - DAY ? createStep("early-issuance", variant) : [])),
  ];
  return [
    defineFeature<Plan, [Instant, number]>({
      name: "other-clock",
      shrinkTargets: ["far-issuance", "early-expiry"],
      movesClock: true,
      what: "that is verified at another time",
      clause,
      hint: "Use the clock that comes with the case, to the second, and never the system's.",
      variants: clocks,
      specialCaseOf: ([start]) => [
        ...["valid", "premature", "expired"].map((name) => createStep(`${name}-only-then`)),
        ...listEraSteps(start),
      ],
      picks: [daysToSeconds(20_000)],
      edit: (plan, [start, span], pick = 0) => plan.moveClock(start + toDuration(pick % span)),
    }),
    defineFeature<Plan>({
      name: "other-dates",
      what: "with other dates of issuance and expiry",
      clause,
      hint: "Compare whole instants, not their fields one by one.",
      picks: [daysToSeconds(700), daysToSeconds(180)],
      edit(plan, _, earlier, later) {
        plan.setBound("issued", plan.span.from - ISSUED_MARGIN - toDuration(earlier));
        plan.setBound("expires", plan.span.to + EXPIRY_MARGIN + toDuration(later));
      },
    }),
    defineFeature<Plan, Instant>({
      name: "calendar-edge",
      what: "dated on a leap day or another edge of the calendar",
      clause: "RFC 3339 5.7 and appendix C: the days of each month, with February 29 in 2000 and 2400",
      hint: "Use a date library's calendar, in UTC.",
      variants: edges,
      specialCaseOf: listEraSteps,
      edit: widenWindow,
    }),
    defineFeature<Plan, Instant>({
      name: "far-expiry",
      what: "that expires after January 2038",
      clause,
      hint: TIME_RANGE_HINT,
      variants: rule.expires ? far : [],
      edit: (plan, instant) => instant > plan.span.to && widenWindow(plan, instant),
    }),
    defineFeature<Plan, Instant>({
      name: "early-issuance",
      what: "that was issued before 2000",
      clause,
      hint: TIME_RANGE_HINT,
      variants: rule.issued && rule.maxAge === undefined ? early : [],
      edit: (plan, instant) => instant < plan.span.from && widenWindow(plan, instant),
    }),
  ];
}

/** Windows that exclude the clock by weeks or more. */
export function createInvalidWindowFeatures(rule: WindowRule): Feature<Plan>[] {
  const { issued, expires } = rule;
  const { far, early } = filterWritableTimes(rule);
  const clause = getWindowClause(rule);
  return [
    defineFeature<Plan>({
      name: "expired",
      isApplicable: !!expires,
      violatedCheck: expires?.check,
      what: "that has expired",
      clause,
      hint: `Require clock < ${getLastToken(rule.expires?.at ?? "")}.`,
      picks: [daysToSeconds(1500), daysToSeconds(700)],
      edit(plan, _, earlier, lifetime) {
        const expiry = plan.span.from - ISSUED_MARGIN - toDuration(earlier);
        plan.setBound("issued", expiry - ISSUED_MARGIN - toDuration(lifetime));
        plan.setBound("expires", expiry);
      },
    }),
    defineFeature<Plan, Instant>({
      name: "early-expiry",
      isApplicable: !!expires,
      violatedCheck: expires?.check,
      what: "that expired before 2000",
      clause,
      hint: TIME_RANGE_HINT,
      specialCaseOf: (instant) => [
        createStep("expired"),
        ...(instant <= 0n && expires?.codec.type === "number" ? [createStep("zero-expiry", instant < 0n ? 1 : 0)] : []),
      ],
      variants: early,
      edit(plan, instant) {
        plan.setBound("issued", issued?.codec.earliest ?? 0n);
        plan.setBound("expires", instant < plan.span.from ? instant : toInstant(1901));
      },
    }),
    defineFeature<Plan, bigint>({
      name: "expired-before-issuance",
      isApplicable: !!(issued && expires),
      violatedCheck: expires?.check,
      what: "whose expiry is past, and not after its issuance",
      clause,
      hint: "Compare each bound with the clock. An empty window holds no instant.",
      specialCaseOf: "expired",
      variants: { before: DAY, equal: 0n },
      edit(plan, gap) {
        plan.setBound("issued", plan.span.from - ISSUED_MARGIN);
        plan.setBound("expires", plan.span.from - ISSUED_MARGIN - gap);
      },
    }),
    defineFeature<Plan>({
      name: "premature",
      isApplicable: !!issued,
      violatedCheck: issued?.check,
      what: "that is not valid yet",
      clause,
      hint: `Require ${getLastToken(rule.issued?.at ?? "")} <= clock.`,
      picks: [daysToSeconds(130)],
      edit: (plan, _, later) => plan.setBound("issued", plan.span.to + 40n * DAY + toDuration(later)),
    }),
    defineFeature<Plan>({
      name: "reversed-window",
      isApplicable: !!(issued && expires),
      violatedCheck: issued?.check,
      what: "whose expiry is past and whose issuance is still to come",
      clause,
      hint: "Compare each bound with the clock as it stands. Never put the two in order.",
      specialCaseOf: "premature",
      edit(plan) {
        plan.setBound("issued", plan.span.to + ISSUED_MARGIN);
        plan.setBound("expires", plan.span.from - ISSUED_MARGIN);
      },
    }),
    defineFeature<Plan, Instant>({
      name: "far-issuance",
      isApplicable: !!issued,
      violatedCheck: issued?.check,
      what: "that is issued after January 2038",
      clause,
      hint: TIME_RANGE_HINT,
      specialCaseOf: "premature",
      variants: far,
      edit: (plan, instant) => plan.setBound("issued", instant > plan.span.to ? instant : toInstant(9999)),
    }),
  ];
}
