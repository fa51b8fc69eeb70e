import { combineLabelled, defineFeature, type Feature } from "../../arbitraries/feature.js";
import { SIGNED_PARTS, type SignedPart } from "../../arbitraries/jws/jws-plan.js";
import type { Plan } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createExtensionStep } from "../../arbitraries/recipe.js";
import { getBaselineWindow } from "../../arbitraries/window/system-clock-window.js";
import { checkIssuedAt } from "../../oracles/checks/issued-at.js";
import { type Instant, roundDown, SECOND } from "../../oracles/codecs/time.js";
import { isStringOrUri, isUri } from "../../oracles/codecs/uri.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import { isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import { REGISTERED_CLAIMS } from "../../oracles/registered-claims.js";
import type { TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";
import { DEFAULT_LEEWAY, parseMicroseconds } from "../settings.js";
import { createFutureIatFeatures } from "./future-iat-features.js";

const CLAUSE = "RFC 7519 4.1: sub and jti are strings, and iat is a NumericDate";
const toSeconds = (instant: Instant) => Number(roundDown(instant, SECOND) / SECOND);

/** The baseline `iat`: not after the clock, and before the expiry. Under the system clock it is recent if possible. */
function getBaselineIat(plan: Plan): number {
  const { issued, expires } = plan.bounds;
  let earliest = plan.getBaselineBound("issued");
  const staysRecent = plan.usesSystemClock && (expires === undefined || expires > earliest);
  if (!staysRecent && issued !== undefined && issued < earliest) earliest = issued;
  if (expires !== undefined && expires - SECOND < earliest) earliest = expires - SECOND;
  return toSeconds(earliest);
}

/** The baseline `iat` under a maximum age. It is before the expiry, unless that would make it too old. */
function getRecentIat(plan: Plan, maxAge: bigint): number {
  const clock = plan.primerClock ?? plan.clock;
  const lifetime = plan.usesSystemClock ? plan.window?.lifetime : undefined;
  const { issued } = getBaselineWindow(clock, { maxAge, lifetime });
  const recent = clock - issued > maxAge ? clock : issued;
  const beforeExpiry = (plan.bounds.expires ?? clock) - SECOND;
  return toSeconds(beforeExpiry < recent && clock + plan.clockMargin - beforeExpiry < maxAge ? beforeExpiry : recent);
}

/** A placeholder for `iat` until the window is final. */
const UNSET = "unset";

/** Seconds before the clock. */
const IAT_AGES = [0, 1, 2.5];

function createClaimFeatures(jtiIsUri: boolean): Feature<TokenPlan>[] {
  return [
    defineFeature<TokenPlan, (serial: string) => string>({
      name: "jti",
      what: "with a jti",
      clause: CLAUSE,
      hint: `Accept any ${jtiIsUri ? "URI" : "string"} as a jti.`,
      retiredVariants: jtiIsUri ? [0] : [],
      variants: [(serial) => serial, (serial) => `urn:uuid:${serial}`],
      edit: ({ payload, serial }, id) => setAtPointer(payload, "/jti", id(serial)),
    }),
    defineFeature<TokenPlan, number>({
      name: "iat-at-clock",
      dependsOnClock: true,
      what: "whose iat is at or just before the clock",
      clause: CLAUSE,
      hint: "Accept an iat equal to the clock, and one that is later than nbf.",
      variants: IAT_AGES,
      getMessageOverride: ({ variant }) =>
        Number.isInteger(IAT_AGES[variant])
          ? undefined
          : { what: "whose iat has a fraction of a second", hint: "Accept any JSON number as a NumericDate." },
      edit: (plan, age) =>
        plan.beforeSigning.unshift(() => {
          if ((plan.bounds.expires ?? 0n) > plan.clock)
            plan.payload.iat = toSeconds(plan.clock - plan.clockMargin) - age;
        }),
    }),
    defineFeature<TokenPlan, [JsonObject, SignedPart]>({
      name: "nested-claim-names",
      what: "with an unknown member that holds members named like claims",
      clause: "Only the top-level members of each part have a meaning",
      hint: "Read each member by its path. Never search the text or flatten it.",
      specialCaseOf: ([value]) => [createExtensionStep(value)],
      variants: combineLabelled<JsonObject, SignedPart>(
        {
          "a past exp": { exp: 1 },
          "a future nbf": { nbf: 99_999_999_999 },
          "another iss and aud": { aud: "a", iss: "a" },
          "alg none, kid and crit": { alg: "none", crit: ["a"], kid: "a" },
        },
        SIGNED_PARTS,
      ),
      // A substring search may find the first match or the last.
      picks: [1],
      edit: (plan, [value, part], isFirst) => plan.extend(value, isFirst ? "_a" : undefined, part),
    }),
    defineFeature<TokenPlan, [Pointer, Json | undefined]>({
      open: true,
      name: "odd-claim",
      what: "with no sub or iat, an odd iat, or an invalid sub or jti",
      clause:
        "Open: no sub or iat; an iat after the clock or of another type; a sub or jti of another type, or no URI where one is due",
      variants: {
        "no sub": ["/sub", undefined],
        "no iat": ["/iat", undefined],
        "iat in the future": ["/iat", 99_999_999_999],
        "iat as a string": ["/iat", "never"],
        "a number as sub": ["/sub", 1],
        "a number as jti": ["/jti", 1],
        "a sub that has a colon and is no URI": ["/sub", ":"],
        ...(jtiIsUri && { "a jti that is no URI": ["/jti", "a"] }),
      },
      edit: ({ payload }, [pointer, value]) => setAtPointer(payload, pointer, value),
    }),
  ];
}

/** The id of the open input that has the registered claim `name`, which no check reads. */
function getClaimId(name: string): string | undefined {
  if (name.toLowerCase() === "sub") return "sub-beside-lookalike";
  return { aud: "other-aud", azp: "azp" }[name];
}

interface ClaimOptions {
  /** `jti` stands for the id of a credential, which the data model requires to be a URI. */
  jtiIsUri?: boolean;
  maxAge?: bigint | undefined;
  /** The setting, as a duration. */
  leeway: string | undefined;
}

/**
 * The claims that no check reads. `decided` are registered claims that other checks read, or that a sample has.
 */
export function createRegisteredClaimsCheck(
  decided: readonly string[],
  sample: JsonObject,
  { jtiIsUri = false, maxAge, leeway }: ClaimOptions,
): Check<TokenPlan> {
  const known = new Set(["sub", "iat", "jti", ...decided]);
  const tolerance = { leeway: leeway === undefined ? DEFAULT_LEEWAY : parseMicroseconds(leeway) };
  return {
    inclusionPercentByFeature: { jti: 30 },
    features: () => [...createClaimFeatures(jtiIsUri), ...createFutureIatFeatures(tolerance.leeway)],
    prepare(plan) {
      plan.payload.iat = UNSET;
      plan.beforeSigning.push(() => {
        // If the sample fixes the subject, this makes the signature depend on the serial.
        const jitter = plan.signaturePredicate ? Number.parseInt(plan.serial.slice(0, 4), 16) : 0;
        // An old iat would fail a maximum age, which a verifier on the system clock may have without a rule.
        const staysRecent = plan.usesSystemClock || maxAge !== undefined;
        if (plan.payload.iat === UNSET)
          plan.payload.iat =
            maxAge === undefined ? getBaselineIat(plan) - (staysRecent ? 0 : jitter) : getRecentIat(plan, maxAge);
        if (staysRecent && jitter > 0 && sample.sub !== undefined && !plan.addSalt(jitter)) plan.extend(jitter);
      });
    },
    judge(context, payload) {
      const { sub, jti, iat, exp } = payload;
      if (sub === undefined) context.addOptionalAcceptance("no sub", "no-sub");
      else if (!isString(sub) || (sub !== sample.sub && !isStringOrUri(sub)))
        context.addOptionalAcceptance("a sub that is not a string, or has a colon and is no URI", "malformed-claim");
      if (jti !== undefined && (!isString(jti) || (jtiIsUri && !isUri(jti))))
        context.addOptionalAcceptance("a jti that is not a string, or no URI where one is due", "malformed-claim");
      checkIssuedAt(context, iat, exp, tolerance);
      for (const name in payload) {
        if (known.has(name) || !REGISTERED_CLAIMS.has(name.toLowerCase())) continue;
        if (JSON.stringify(payload[name]) !== JSON.stringify(sample[name]))
          context.addOptionalAcceptance(`the claim ${name}`, getClaimId(name));
      }
      for (const name in sample)
        if (!Object.hasOwn(payload, name))
          context.addOptionalAcceptance(`no ${name}, which the sample has`, `no-${name.replaceAll("_", "-")}`);
    },
  };
}

/** The length varies with the serial, so that a fault in base64 remainders is not attributed to a feature. */
export const deriveSubject = (serial: string): string => `agent-${serial.slice(0, 16 + (serial.charCodeAt(31) % 3))}`;
