import { MAX_AGE_CHECK, type MaxAgeRule } from "../../oracles/checks/max-age.js";
import { numericDate } from "../../oracles/codecs/numeric-date.js";
import { DAY, HOUR, type Instant, MINUTE, roundDown, SECOND } from "../../oracles/codecs/time.js";
import { CLAUSES } from "../clauses.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import type { Plan } from "../plan.js";
import { createStep } from "../recipe.js";
import { createDecoyFeature, type Decoys } from "./decoys.js";

const IAT = "/iat";

function setIat({ body }: Plan, instant: Instant): void {
  body.iat = numericDate.write(roundDown(instant, SECOND));
}

/** The latest instant that is too old at every clock of the case, less `gap`. */
const getTooOldInstant = (plan: Plan, { maxAge, leeway }: MaxAgeRule, gap = DAY): Instant =>
  plan.clock - plan.clockMargin - maxAge - leeway - SECOND - gap;

export const setTooOldIat = (plan: Plan, rule: MaxAgeRule): void => setIat(plan, getTooOldInstant(plan, rule));

export function createMaxAgeFeatures<P extends Plan>(rule: MaxAgeRule, decoys: Decoys<P>): Feature<P>[] {
  const { maxAge, leeway } = rule;
  const clause = `The rule maxAge: iat is present, and at most ${maxAge / SECOND} s before the clock`;
  const violation = { violatedCheck: MAX_AGE_CHECK, clause };
  const labelSeconds = (durations: bigint[], format: (seconds: bigint) => string) =>
    Object.fromEntries(durations.map((duration) => [format(duration / SECOND), duration]));
  const [missing] = createShapeFeatures<P>({
    ...violation,
    name: MAX_AGE_CHECK,
    subject: "iat",
    pointers: [IAT],
    specialCaseOf: () => "too-old",
    apply: ({ body }, edit) => edit(body, IAT),
  }) as [Feature<P>];

  return [
    defineFeature<P, bigint>({
      name: "nearly-too-old",
      check: MAX_AGE_CHECK,
      dependsOnClock: true,
      what: "whose iat is at or just within the maximum age",
      clause,
      hint: "Accept until clock - iat exceeds the maximum age, both in seconds.",
      variants: labelSeconds([0n, SECOND, roundDown(maxAge / 4n, SECOND)], (seconds) => `${seconds} s within it`),
      // Rounds up, in case the clock has a fraction.
      edit: (plan, gap) => setIat(plan, plan.clock + plan.clockMargin - maxAge + gap + SECOND - 1n),
    }),
    defineFeature<P, bigint>({
      name: "too-old-within-leeway",
      check: MAX_AGE_CHECK,
      open: true,
      dependsOnClock: true,
      what: "that is past the maximum age by no more than the leeway",
      clause: "Open: a time within the leeway past a bound",
      variants: filterRows(
        labelSeconds([SECOND, leeway], (seconds) => `by ${seconds} s`),
        (excess) => excess > 0n && excess <= leeway,
      ),
      edit: (plan, excess) => setIat(plan, plan.clock - maxAge - excess + SECOND - 1n),
    }),
    defineFeature<P, (plan: P) => Instant>({
      ...violation,
      name: "too-old",
      what: "whose iat is older than the maximum age",
      hint: "Require clock - iat <= the maximum age, both in seconds, whatever exp and nbf say.",
      variants: {
        "by a day": (plan) => getTooOldInstant(plan, rule),
        "by years": (plan) => getTooOldInstant(plan, rule, 1000n * DAY),
        "iat is 0": (plan) => (getTooOldInstant(plan, rule) > 0n ? 0n : getTooOldInstant(plan, rule)),
      },
      edit: (plan, getInstant) => setIat(plan, getInstant(plan)),
    }),
    defineFeature<P, bigint>({
      ...violation,
      name: "just-too-old",
      dependsOnClock: true,
      what: "whose iat is just past the maximum age and the leeway",
      hint: "Allow no more than the maximum age plus the policy's leeway, in seconds, and apply the leeway once.",
      specialCaseOf: "too-old",
      variants: labelSeconds([0n, SECOND, 29n * SECOND, 4n * MINUTE, HOUR], (seconds) => `by ${seconds + 1n} s`),
      edit: (plan, gap) => setIat(plan, getTooOldInstant(plan, rule, gap)),
    }),
    { ...missing, hint: "Reject a token without iat, since its age is unknown." },
    createDecoyFeature(decoys, {
      ...violation,
      name: "too-old-with-decoy",
      what: "that has a recent iat only where it does not count",
      at: IAT,
      violate: (plan) => setTooOldIat(plan, rule),
      missing: missing.name,
      specialCaseOf: "too-old",
    }),
    defineFeature<P>({
      ...violation,
      name: "seen-while-recent",
      hasPrimer: true,
      movesClock: true,
      what: "that is too old, after seeing it while it was recent",
      clause: CLAUSES.memory,
      hint: "Cache an acceptance only until the token reaches the maximum age, which may be long before exp.",
      specialCaseOf: () => [createStep("too-old"), createStep("after-valid-twin")],
      edit(plan) {
        const issued = roundDown(getTooOldInstant(plan, rule), SECOND);
        setIat(plan, issued);
        plan.setBound("issued", issued);
        if (plan.isPrimer) plan.setClock(issued);
      },
    }),
  ];
}
