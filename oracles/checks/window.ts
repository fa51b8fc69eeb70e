import { listOpenTimeIds } from "../codecs/open-time-ids.js";
import type { ClockRange, Instant } from "../codecs/time.js";
import type { ParsedTime, TimeCodec } from "../codecs/time-codec.js";
import { getAtPointer, getLastToken, type Pointer } from "../json/pointer.js";
import type { JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

export type Bound = "issued" | "expires";

/** The pointer, codec and check of one bound. */
export interface BoundMember {
  at: Pointer;
  codec: TimeCodec;
  check: string;
}

/** The window is issuance <= clock < expiry. */
export interface Tolerance {
  /** For this long past a bound, either answer passes. */
  leeway: bigint;
  /** Even with zero leeway, either verdict passes for this long after the expiry. */
  expiryGrace?: bigint;
  /** A credential that was issued longer ago than this is open. */
  maxAge?: bigint | undefined;
}

export interface WindowRule extends Tolerance, Partial<Record<Bound, BoundMember | undefined>> {
  /** The verdict when a bound is absent. */
  absent: Record<Bound, "accepted" | "open" | "rejected">;
  /** The length of the sample's window, which the baseline keeps under the system clock. */
  lifetime?: bigint | undefined;
}

type TimeEstimate = Pick<ParsedTime, "instant" | "margin">;
type WindowPosition = "inside" | "tolerated" | "outside";
const POSITIONS: WindowPosition[] = ["inside", "tolerated", "outside"];

function classifyInstant(
  bound: Bound,
  instant: Instant,
  now: Instant,
  { leeway, expiryGrace = 0n }: Tolerance,
): WindowPosition {
  if (bound === "issued") return instant <= now ? "inside" : instant - now > leeway ? "outside" : "tolerated";
  const isOutside = leeway > 0n ? now - instant > leeway : now - instant >= expiryGrace;
  return now < instant ? "inside" : isOutside ? "outside" : "tolerated";
}

/** A time is inside or outside only if that holds for every interpretation of it, at every instant in `clock`. */
export function classifyTime(
  bound: Bound,
  { instant, margin }: TimeEstimate,
  clock: ClockRange,
  tolerance: Tolerance,
): WindowPosition {
  if (instant === null) return "tolerated";
  const position = classifyInstant(bound, instant - margin, clock.latest, tolerance);
  if (margin === 0n && clock.earliest === clock.latest) return position;
  return position === classifyInstant(bound, instant + margin, clock.earliest, tolerance) ? position : "tolerated";
}

/** Every position that some interpretation of a time has at some instant in `clock`. */
export function listWindowPositions(
  bound: Bound,
  { instant, margin }: TimeEstimate,
  clock: ClockRange,
  tolerance: Tolerance,
): WindowPosition[] {
  if (instant === null) return POSITIONS;
  const indexes = [
    classifyInstant(bound, instant - margin, clock.latest, tolerance),
    classifyInstant(bound, instant + margin, clock.earliest, tolerance),
  ].map((position) => POSITIONS.indexOf(position));
  return POSITIONS.slice(Math.min(...indexes), Math.max(...indexes) + 1);
}

/** The id of a time within the leeway, if the owner's verdict on it holds at every clock. */
function getLeewayId(context: ValidationContext, bound: Bound, time: TimeEstimate, now: Instant, tolerance: Tolerance) {
  const id = bound === "issued" ? "premature-within-leeway" : "expired-within-leeway";
  const verdict = context.getExpectedVerdict(id);
  if (!verdict) return undefined;
  // A leeway moves the expiry, and the expiry itself is outside the window, so its last instant stays open.
  const leeway = tolerance.leeway - (bound === "expires" && tolerance.leeway > 0n ? 1n : 0n);
  const positions = listWindowPositions(bound, time, context.getClockRange(now), { ...tolerance, leeway });
  return positions.includes(verdict === "reject" ? "inside" : "outside") ? undefined : id;
}

/** Compares one bound with the clock. `unreadableId` is the open input of a time that has no instant. */
export function checkBound(
  context: ValidationContext,
  bound: Bound,
  { at, check }: Pick<BoundMember, "at" | "check">,
  time: TimeEstimate,
  now: Instant,
  tolerance: Tolerance,
  unreadableId?: string,
): void {
  const position = classifyTime(bound, time, context.getClockRange(now), tolerance);
  if (position === "outside")
    context.fail(check, `${getLastToken(at)} is ${bound === "issued" ? "" : "not "}after the clock`);
  else if (position === "tolerated")
    context.addOptionalRejection(
      check,
      `${getLastToken(at)} may be read as inside the window or outside it`,
      time.instant === null ? unreadableId : getLeewayId(context, bound, time, now, tolerance),
    );
}

/** The id of a time that is older than `maxAge` at some clock. A rejection needs it to be so at every clock. */
function getMaxAgeId(context: ValidationContext, { instant, margin }: TimeEstimate, { maxAge = 0n }: Tolerance) {
  const id = "older-than-max-age";
  const isAlwaysOld = instant !== null && context.getClockRange().earliest - (instant + margin) > maxAge;
  return isAlwaysOld || context.getExpectedVerdict(id) === "accept" ? id : undefined;
}

export function checkWindow(context: ValidationContext, body: JsonObject, rule: WindowRule): void {
  const now = context.options.now as Instant;
  for (const bound of ["issued", "expires"] as const) {
    const member = rule[bound];
    if (!member) continue;
    const { at, codec, check } = member;
    const value = getAtPointer(body, at);
    const time = value === undefined ? undefined : codec.read(value);
    if (time) {
      let unreadableId: string | undefined;
      if (time.form !== "plain") {
        const ids = context.options.expectations ? listOpenTimeIds(bound, value ?? null, time, codec) : [];
        [unreadableId] = ids;
        for (const id of ids.length > 0 ? ids : [undefined]) {
          if (time.form === "unusual") context.addOptionalAcceptance(`the format of ${getLastToken(at)}`, id);
          else context.addOptionalRejection(check, `${getLastToken(at)} is not a plain time`, id);
        }
      }
      checkBound(context, bound, member, time, now, rule, unreadableId);
      const isOld =
        bound === "issued" &&
        rule.maxAge !== undefined &&
        context.getClockRange().latest - (time.instant ?? now) > rule.maxAge;
      if (isOld)
        context.addOptionalAcceptance(
          `${getLastToken(at)} is older than the greatest age`,
          getMaxAgeId(context, time, rule),
        );
    } else if (value !== undefined) context.fail(check, `${getLastToken(at)} is not a time`);
    else if (rule.absent[bound] === "rejected") context.fail(check, `${getLastToken(at)} is missing`);
    else if (rule.absent[bound] === "open")
      context.addOptionalAcceptance(`no ${getLastToken(at)}`, bound === "issued" ? "no-nbf" : "no-exp");
  }
}
