import { defineFeature } from "../../arbitraries/feature.js";
import type { Plan } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { DAY, MINUTE, SECOND } from "../../oracles/codecs/time.js";
import { getAtPointer, getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import { isString } from "../../oracles/json/value.js";
import type { Check } from "./part.js";
import { deriveId } from "./unique-id.js";

export const SINGLE_USE_CHECK = "single-use";
/** Under the system clock, the real time between the two sends of `replayed-later`. */
export const REPLAY_PROBE_DELAY = 5n * SECOND;
/** This many digits of the serial make a value unique. */
const UNIQUE_LENGTH = 16;
/** Their primers share the case's id, so a correct verifier may refuse the case. */
const FEATURES_WITH_SHARED_ID = ["after-invalid-twin", "seen-while-valid"];

/** The verifier accepts each value of the member at `at` once. `template` shapes a value that the baseline lacks. */
export function createSingleUseCheck<P extends Plan>(at: Pointer, template: string): Check<P> {
  const member = getLastToken(at);
  const baselineValues = new WeakMap<P, string>();
  const common = {
    violatedCheck: SINGLE_USE_CHECK,
    hasPrimer: true,
    clause: `A credential is accepted once for each ${member}`,
  };
  return {
    checks: { [SINGLE_USE_CHECK]: "high" },
    suggestedSkipByFeature: { replayed: SINGLE_USE_CHECK },
    excludes: ({ name, mustMatchPrimer }) => FEATURES_WITH_SHARED_ID.includes(name) || !!mustMatchPrimer,
    prepare(plan) {
      const sample = getAtPointer(plan.body, at);
      const value = deriveId(isString(sample) ? sample : template, plan.serial);
      baselineValues.set(plan, value);
      setAtPointer(plan.body, at, value);
    },
    // A feature may have written a string that other cases have too. It keeps its length, if that is enough.
    finalize(plan) {
      const value = getAtPointer(plan.body, at);
      if (!isString(value) || value === baselineValues.get(plan) || value.includes(plan.serial)) return;
      const unique = plan.serial.slice(0, UNIQUE_LENGTH - 1) + Number(plan.isPrimer);
      setAtPointer(plan.body, at, unique + Array.from(value).slice(UNIQUE_LENGTH).join(""));
    },
    judge(context, body) {
      if (!isString(getAtPointer(body, at))) context.addOptionalAcceptance(`no ${member} that is a string`);
      else if (context.options.delivery?.isRepeat)
        context.failWithOpenDetail(SINGLE_USE_CHECK, `${member} has been used`);
    },
    features: () => [
      defineFeature<P>({
        ...common,
        name: "replayed",
        what: "that it has just accepted",
        hint: `Store each accepted ${member}, and reject a credential whose ${member} is stored.`,
        edit: (plan) => plan.isPrimer || plan.setDelivery({ isRepeat: true }),
      }),
      defineFeature<P, bigint>({
        ...common,
        name: "replayed-later",
        movesClock: true,
        specialCaseOf: "replayed",
        what: "that it accepted some time ago",
        hint: `Keep each ${member} until its credential has expired, leeway included.`,
        variants: { "5 s": REPLAY_PROBE_DELAY, "a minute": MINUTE, "an hour": 60n * MINUTE, "a week": 7n * DAY },
        edit(plan, delay) {
          if (plan.isPrimer) return;
          plan.setDelivery({ isRepeat: true });
          plan.afterSigning.push(() => plan.setClock(plan.clock + delay));
        },
      }),
    ],
  };
}
