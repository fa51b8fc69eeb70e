// The window of a credential whose times are offsets from the moment at which it is sent.
import type { Bound, WindowRule } from "../../oracles/checks/window.js";
import { type ClockRange, DAY, type Instant, MINUTE, roundDown, SECOND } from "../../oracles/codecs/time.js";

/** The verifier's clock may differ from ours by this much. */
export const CLOCK_SKEW = 5n * SECOND;
/** The minimum distance of a decided bound from the clock: the skew, and as much again for the request. */
export const CLOCK_MARGIN = 2n * CLOCK_SKEW;
/** A shorter lifetime or maximum age leaves no instant at which a credential is valid at every skew. */
export const MIN_LIFETIME = 2n * CLOCK_MARGIN;
/** The remaining lifetime of a credential that is sent again after its expiry. */
export const EXPIRY_PROBE_LIFETIME = CLOCK_SKEW + 2n * SECOND;

const DEFAULT_LIFETIME = 10n * MINUTE;
const MAX_BASELINE_AGE = 30n * SECOND;

export const getMin = (a: bigint, b: bigint) => (a < b ? a : b);
export const getMax = (a: bigint, b: bigint) => (a > b ? a : b);

export function getBaselineWindow(clock: Instant, rule: Partial<WindowRule> | undefined): Record<Bound, Instant> {
  const lifetime = getMax(roundDown(rule?.lifetime ?? DEFAULT_LIFETIME, SECOND), MIN_LIFETIME);
  const age = roundDown(getMin(lifetime, rule?.maxAge ?? lifetime) / 4n, SECOND);
  const issued = clock - getMax(getMin(age, MAX_BASELINE_AGE), CLOCK_SKEW);
  const expires = issued + lifetime;
  // A day is left for `addSalt`, which moves the expiry later.
  return { issued, expires: rule?.expires ? getMin(expires, rule.expires.codec.latest - DAY) : expires };
}

/** The length of a sample's window, if it has both bounds in order. */
export const getLifetime = (issued: Instant | null | undefined, expires: Instant | null | undefined) =>
  typeof issued === "bigint" && typeof expires === "bigint" && expires > issued ? expires - issued : undefined;

/** The range of verifier clocks over which the oracle evaluates a case that is signed at `clock`. */
export const getSignedClockRange = (clock: Instant): ClockRange => ({
  earliest: clock - CLOCK_SKEW,
  latest: clock + CLOCK_MARGIN - SECOND,
});
