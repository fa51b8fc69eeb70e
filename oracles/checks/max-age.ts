import { numericDate } from "../codecs/numeric-date.js";
import type { JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

export const MAX_AGE_CHECK = "max-age";

/** `iat` must be at most `maxAge` before the clock. For `leeway` past that, either answer passes. */
export interface MaxAgeRule {
  maxAge: bigint;
  leeway: bigint;
}

export function checkMaxAge(
  context: ValidationContext,
  { iat }: JsonObject,
  { maxAge, leeway }: MaxAgeRule,
): undefined {
  if (iat === undefined) return context.fail(MAX_AGE_CHECK, "iat is missing");
  const time = typeof iat === "number" ? numericDate.read(iat) : undefined;
  if (!time || time.instant === null)
    return context.addOptionalRejection(
      MAX_AGE_CHECK,
      "iat is not a finite number",
      time ? undefined : "malformed-claim",
    );
  const { earliest, latest } = context.getClockRange();
  if (earliest - time.instant - time.margin > maxAge + leeway)
    return context.fail(MAX_AGE_CHECK, "iat is older than the maximum age");
  const greatestAge = latest - time.instant + time.margin;
  if (greatestAge <= maxAge) return undefined;
  // The owner's verdict must hold at every clock. The end of the leeway is a bound, on which libraries differ.
  const id = "too-old-within-leeway";
  const isCovered =
    context.getExpectedVerdict(id) === "reject"
      ? earliest - time.instant - time.margin > maxAge
      : greatestAge < maxAge + leeway;
  return context.addOptionalRejection(
    MAX_AGE_CHECK,
    "iat may be read as within the maximum age or past it",
    isCovered ? id : undefined,
  );
}
