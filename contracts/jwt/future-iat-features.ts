import { defineFeature, type Feature } from "../../arbitraries/feature.js";
import { labelDistances, listLeewayDistances } from "../../arbitraries/window/open-window-features.js";
import { CLOCK_SKEW, getMax, getMin } from "../../arbitraries/window/system-clock-window.js";
import { DAY, MINUTE, roundDown, SECOND } from "../../oracles/codecs/time.js";
import type { TokenPlan } from "../parts/compact-jws.js";

/** Sets `iat` to `distance` after the clock, and keeps `exp` later than it. */
function setFutureIat(plan: TokenPlan, distance: bigint): void {
  const iat = roundDown(plan.clock, SECOND) + distance;
  plan.payload.iat = Number(iat / SECOND);
  if (plan.bounds.expires !== undefined && plan.bounds.expires <= iat + SECOND) plan.setBound("expires", iat + MINUTE);
}

/** Tokens whose `iat` is after the clock, on each side of `leeway`. */
export function createFutureIatFeatures(leeway: bigint): Feature<TokenPlan>[] {
  const common = { open: true, dependsOnClock: true, clause: "Open: an iat after the clock (RFC 7519 4.1.6)" } as const;
  return [
    defineFeature<TokenPlan, bigint>({
      ...common,
      name: "future-iat",
      what: "whose iat is after the clock, by no more than the leeway",
      variants: labelDistances(listLeewayDistances(leeway)),
      edit(plan, distance) {
        // Under the system clock, iat must be after the clock and within the leeway at every skew.
        const max = plan.usesSystemClock ? leeway - CLOCK_SKEW : leeway;
        setFutureIat(plan, getMax(getMin(distance, max), plan.clockMargin));
      },
    }),
    defineFeature<TokenPlan, bigint>({
      ...common,
      name: "iat-past-leeway",
      what: "whose iat is after the clock, by more than the leeway",
      variants: { "just past the leeway": SECOND, "a day past the leeway": DAY },
      edit: (plan, excess) => setFutureIat(plan, leeway + plan.clockMargin + excess),
    }),
  ];
}
