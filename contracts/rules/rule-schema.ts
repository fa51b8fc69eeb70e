import * as v from "valibot";
import { DAY } from "../../oracles/codecs/time.js";
import {
  CHECK_NAME,
  createStrictObjectSchema,
  durationSchema,
  nonEmptyStringSchema,
  parseMicroseconds,
  pointerSchema,
  withDescription,
} from "../settings.js";

/** A token of this age still has a positive `iat` at the earliest generated clock. */
const MAX_MAX_AGE = 366n * DAY;

const member = {
  name: v.optional(withDescription("The name of its mode and --skip value. By default, the member's.", CHECK_NAME)),
  at: v.pipe(pointerSchema, v.nonEmpty("it needs a member, not the whole credential")),
};

const scalarSchema = v.union(
  [
    nonEmptyStringSchema,
    v.pipe(
      v.number(),
      v.check((value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER, "it is past 2^53 - 1"),
    ),
    v.boolean(),
  ],
  "it needs a string, a number or a boolean",
);

const wordSchema = v.pipe(nonEmptyStringSchema, v.regex(/^\S*$/, "it needs one word; give a rule for each word"));

const ruleSchema = v.variant(
  "type",
  [
    createStrictObjectSchema({ type: v.literal("present"), ...member }),
    createStrictObjectSchema({ type: v.literal("equals"), ...member, value: scalarSchema }),
    createStrictObjectSchema({ type: v.literal("contains"), ...member, value: nonEmptyStringSchema }),
    createStrictObjectSchema({ type: v.literal("scope"), ...member, value: wordSchema }),
    createStrictObjectSchema({
      type: v.literal("status"),
      ...member,
      good: v.pipe(v.array(nonEmptyStringSchema), v.nonEmpty("it needs at least one word")),
    }),
  ],
  "it needs one of present, equals, contains, scope, status",
);

/** One item of a profile's `checks`. */
export type Rule = v.InferOutput<typeof ruleSchema>;

/** The schemas of the profile members that state an application's rules. */
export const RULE_SETTINGS = {
  checks: v.optional(
    withDescription("What the verifier must also check", v.array(ruleSchema, "it needs an array of rules")),
  ),
  typ: v.optional(
    withDescription(
      "The type that the header must have, or several, of which the baseline has the first",
      v.union(
        [nonEmptyStringSchema, v.pipe(v.array(nonEmptyStringSchema), v.nonEmpty("it needs at least one type"))],
        "it needs a string or an array of strings",
      ),
    ),
  ),
  singleUse: v.optional(withDescription("A claim whose values the verifier accepts once", nonEmptyStringSchema)),
  maxAge: v.optional(
    withDescription(
      "The maximum time since iat",
      v.pipe(
        durationSchema,
        v.check((text) => parseMicroseconds(text) > 0n, "it needs at least a second"),
        v.check((text) => parseMicroseconds(text) <= MAX_MAX_AGE, "it is longer than a year"),
      ),
    ),
  ),
};

/** Equal for two rules exactly when they require the same, whatever their names. */
export const getRuleKey = (rule: Rule): string =>
  JSON.stringify([rule.type, rule.at, "value" in rule ? rule.value : "good" in rule ? rule.good : null]);

/** The rule as a clause, such as `/tid equals "a"`. */
export function formatRule(rule: Rule): string {
  if (rule.type === "present") return `${rule.at} is present`;
  if (rule.type === "status") return `${rule.at} is ${rule.good.map((word) => JSON.stringify(word)).join(" or ")}`;
  return `${rule.at} ${rule.type === "scope" ? "lists the word" : rule.type} ${JSON.stringify(rule.value)}`;
}
