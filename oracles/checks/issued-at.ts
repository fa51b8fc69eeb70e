import { numericDate } from "../codecs/numeric-date.js";
import { SECOND } from "../codecs/time.js";
import type { Json } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";
import { listWindowPositions, type Tolerance } from "./window.js";

/** RFC 7519 4.1.6 sets no rule for `iat`, so it is open unless it is neither after the clock nor at or after `exp`. */
export function checkIssuedAt(
  context: ValidationContext,
  iat: Json | undefined,
  exp: Json | undefined,
  tolerance: Tolerance,
): undefined {
  if (iat === undefined) return context.addOptionalAcceptance("no iat", "no-iat");
  if (typeof iat !== "number") return context.addOptionalAcceptance("an iat that is not a number", "malformed-claim");
  const clock = context.getClockRange();
  const isBeforeExpiry = !(typeof exp === "number" && iat >= exp);
  const earliestSecond = Math.floor(Number(clock.earliest / 1000n) / Number(SECOND / 1000n));
  let isFarFuture = false;
  if (iat > earliestSecond) {
    const time = numericDate.read(iat) ?? { instant: null, margin: 0n };
    const positions = time.instant === null ? [] : listWindowPositions("issued", time, clock, tolerance);
    const idByPosition = { inside: undefined, tolerated: "future-iat", outside: "far-future-iat" };
    const verdicts = positions.map((position) =>
      position === "inside" ? "accept" : context.getExpectedVerdict(idByPosition[position]),
    );
    const id = positions.map((position) => idByPosition[position]).find(Boolean);
    context.addOptionalAcceptance("an iat after the clock", new Set(verdicts).size === 1 ? id : undefined);
    isFarFuture = positions.every((position) => position === "outside");
  }
  // An iat that is far enough in the future is necessarily after exp, so that is no second construct.
  return isBeforeExpiry || isFarFuture ? undefined : context.addOptionalAcceptance("an iat that is not before exp");
}
