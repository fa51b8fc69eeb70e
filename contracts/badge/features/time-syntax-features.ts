import { NEAR_MISSES, type StringEdit } from "../../../arbitraries/checks/near-misses.js";
import {
  combinePairs,
  defineFeature,
  type Feature,
  type FeatureInfo,
  MAX_ROUNDS,
} from "../../../arbitraries/feature.js";
import { EXPIRY_MARGIN } from "../../../arbitraries/plan.js";
import { updateAtPointer } from "../../../arbitraries/pointer-edits.js";
import { LOOSE_TIMES, NON_TIMES } from "../../../arbitraries/window/loose-time-features.js";
import type { Json } from "../../../oracles/json/value.js";
import { type BadgePlan, TIME_NAMES } from "../badge-plan.js";
import { BADGE_CLAUSES } from "./clauses.js";

type Which = keyof typeof TIME_NAMES;
type BadTime = (year: number, which: Which) => Json;

/** Non-leap years, chosen so that a verifier that parses the time leniently allows the badge. */
const YEARS: Record<Which, number> = { issued: 2023, clock: 2029, expires: 2035 };
const BOUNDS: Which[] = ["expires", "issued"];

/** Times that are a year, then `prefix`, then each of `suffixes`. */
const createBadTimes = (prefix: string, suffixes: string[]): BadTime[] =>
  suffixes.map((suffix) => (year) => `${year}${prefix}${suffix}`);
const editTimes = (...edits: StringEdit[]): BadTime[] => edits.map((edit) => (year) => edit(`${year}-06-15T12:00:00Z`));

/** Fields that an integer parser accepts although they are not all digits. */
const SIGNED_FIELDS = [
  ...createBadTimes("-", ["+6-15T12:00:00Z", "06- 5T12:00:00Z", "06-15T12:-0:00Z", "06-15T12:00:+5Z"]),
  ...createBadTimes("-06-15T12:00:00", [".+5Z", ".5e0Z", ".1_0Z", "+-1:00", "+01:+0"]),
];

const IMPOSSIBLE_DAYS = "02-30 02-29 02-31 04-31 06-31 09-31 11-31 01-32 01-00 00-10 13-01".split(" ");
const { empty, never, space, ...otherNonTimes } = NON_TIMES;

interface BadTimeGroup extends Pick<FeatureInfo, "name" | "what" | "hint" | "rounds"> {
  times: BadTime[];
  /** Rows for the bounds alone, because the clock's variants are numbered across all groups. */
  appended?: BadTime[];
}

const GROUPS: BadTimeGroup[] = [
  {
    name: "impossible-date",
    what: "with a date that the calendar lacks",
    hint: "Check the day against the month and the year. Date.parse rolls February 30 over.",
    times: [
      ...createBadTimes(
        "-",
        IMPOSSIBLE_DAYS.map((day) => `${day}T00:00:00Z`),
      ),
      (_, which) => `${which === "issued" ? 1900 : 2100}-02-29T00:00:00Z`,
      (year) => `${year + 1}-02-30T00:00:00Z`,
    ],
  },
  {
    name: "time-out-of-range",
    what: "with an hour, a minute, a second or an offset out of range",
    hint: "Hours run to 23 and minutes to 59, in the offset too.",
    times: [
      ...createBadTimes("-06-15T", ["24:00:00Z", "25:00:00Z", "00:60:00Z", "00:00:61Z"]),
      ...createBadTimes("-06-15T00:00:00", ["+00:60", "-00:99", "+24:00", "-25:00"]),
    ],
  },
  {
    name: "time-not-rfc3339",
    what: "with a time in a syntax other than RFC 3339",
    hint: "Match the whole text against RFC 3339's grammar, in ASCII digits, before any date library sees it.",
    times: [
      ...editTimes(LOOSE_TIMES["a date alone"], LOOSE_TIMES["no zone"]),
      ...createBadTimes("-06-15T12", [":00:00.5", ":00Z", "Z"]),
      ...createBadTimes("-06-15T12:00:00", ["+0100", "+01", "+1:00", "+01:00:00", " 01:00", "\u221201:00"]),
      ...createBadTimes("-06-15T12:00:00", ["Z+01:00", "ZZ", " Z", "UTC", "Z[UTC]", ".Z", ",5Z"]),
      ...createBadTimes("-06-15", ["T1:00:00Z", "T120000Z", "_12:00:00Z"]),
      ...createBadTimes("-06-15T12:00:00Z", ["\n", " ", "x", "\0"]),
      ...createBadTimes("-06-15T", ["1\u0662:00:00Z", "+1:00:00Z"]),
      ...createBadTimes("", ["", "-06", "-6-15T12:00:00Z", "/06/15T12:00:00Z", "0615T120000Z"]),
      ...createBadTimes("-", ["W24-4T12:00:00Z", "166T12:00:00Z"]),
      ...editTimes(NEAR_MISSES["a space before it"], NEAR_MISSES["a line before it"]),
      (year) => `+00${year}-06-15T12:00:00Z`,
      (year) => `0${year}-06-15T12:00:00Z`,
      (year) => `${year % 100}-06-15T12:00:00Z`,
      (year) => `15 Jun ${year} 12:00:00 GMT`,
    ],
    appended: editTimes(LOOSE_TIMES["a zero offset without a colon"]),
  },
  {
    name: "not-a-time",
    what: "with something that is no time where a time belongs",
    hint: "A time that is present must be an RFC 3339 string. Empty, 0 and false are not absence.",
    times: [
      ...[empty, never, 0, false, true, space, {}, []].map((value) => () => value),
      (year) => Date.UTC(year, 0) / 1000,
      (year) => Date.UTC(year, 0),
      (year) => String(Date.UTC(year, 0) / 1000),
      (year) => [`${year}-06-15T12:00:00Z`],
    ],
    appended: Object.values(otherNonTimes).map((text) => () => text),
    rounds: 6,
  },
];

const getTimePart = (plan: BadgePlan, which: Which) => plan.part(which === "clock" ? "case" : "payload");

function edit(plan: BadgePlan, [which, time]: [Which, BadTime]): void {
  getTimePart(plan, which)[TIME_NAMES[which]] = time(YEARS[which], which);
}

/** The formats that a badge leaves open. */
const OPEN_FORMATS: StringEdit[] = [
  (time) => time.replace("T", "t"),
  (time) => time.replace("Z", "z"),
  LOOSE_TIMES["a space for T"],
  (time) => time.replace("Z", ".000000000Z"),
  LOOSE_TIMES["second 60"],
];

export const timeSyntaxFeatures: Feature<BadgePlan>[] = [
  defineFeature<BadgePlan, [Which, StringEdit]>({
    name: "loose-time",
    open: true,
    what: "with a time that only some RFC 3339 parsers take",
    clause: "Open: lower-case t or z, a space for T, more than six fraction digits, second 60",
    variants: combinePairs([...BOUNDS, "clock"], OPEN_FORMATS),
    edit(plan, [which, reencode]) {
      if (which === "expires") plan.setBound(which, plan.span.to + EXPIRY_MARGIN);
      updateAtPointer(getTimePart(plan, which), `/${TIME_NAMES[which]}`, (time) => reencode(String(time)));
    },
  }),
  ...GROUPS.map(({ times, appended = [], ...info }) =>
    defineFeature<BadgePlan, [Which, BadTime]>({
      ...info,
      violatedCheck: "credential_malformed",
      clause: BADGE_CLAUSES.time,
      variants: combinePairs(BOUNDS, [...times, ...appended]),
      edit,
    }),
  ),
  defineFeature<BadgePlan, BadTime>({
    name: "time-field-not-digits",
    violatedCheck: "credential_malformed",
    rounds: MAX_ROUNDS,
    what: "with a field of a time that is a number, but not all digits",
    clause: BADGE_CLAUSES.time,
    hint: "Require ASCII digits in every field. A function for numbers takes signs, spaces, exponents and underscores.",
    specialCaseOf: "time-not-rfc3339",
    variants: Object.fromEntries(SIGNED_FIELDS.map((time) => [time(YEARS.expires, "expires"), time])),
    edit: (plan, time) => edit(plan, ["expires", time]),
  }),
  defineFeature<BadgePlan, [Which, BadTime]>({
    name: "bad-verification-time",
    violatedCheck: "malformed_case",
    what: "whose verificationTime is not RFC 3339",
    clause: BADGE_CLAUSES.time,
    hint: "Hold verificationTime to the same grammar and calendar as the credential's times, with no fallback.",
    variants: combinePairs(
      ["clock"],
      GROUPS.toReversed().flatMap(({ times }) => times),
    ),
    edit,
  }),
];
