import { getRevokedStatus } from "../../arbitraries/checks/status-features.js";
import { defineFeature } from "../../arbitraries/feature.js";
import { createShapeFeatures } from "../../arbitraries/json/shape-features.js";
import type { Plan, PlanEdit } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { FAR_OUTSIDE, getFarOutsideBound, listBounds } from "../../arbitraries/window/boundary-features.js";
import { getLifetime } from "../../arbitraries/window/system-clock-window.js";
import type { StatusRule } from "../../oracles/checks/status.js";
import type { BoundMember, WindowRule } from "../../oracles/checks/window.js";
import { SECOND } from "../../oracles/codecs/time.js";
import type { TimeCodec } from "../../oracles/codecs/time-codec.js";
import { getAtPointer, getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import { createStatusCheck } from "../parts/checks.js";
import type { Check } from "../parts/part.js";
import { createWindowCheck } from "../parts/window.js";
import { DEFAULT_LEEWAY, parseMicroseconds } from "../settings.js";
import { inferTimeCodec } from "./check-profile.js";
import type { ProfileFormat, ProfilePlan } from "./profile-format.js";
import type { Profile } from "./profile-schema.js";

/** A check on a member that the signature does not cover can be undone by anyone. */
export function withUnsignedPairs(
  part: Check<ProfilePlan>,
  { isSigned }: ProfileFormat,
  members: { check: string; at: Pointer; violate: PlanEdit<ProfilePlan> }[],
): Check<ProfilePlan> {
  const pairs = members
    .filter(({ at }) => !isSigned(at))
    .map(({ check, at, violate }) =>
      defineFeature<ProfilePlan>({
        name: `unsigned-${check}`,
        check,
        hasPrimer: true,
        unsignedCheck: { primerAccepted: false },
        what: `whose ${getLastToken(at)} was changed under the same signature`,
        clause: `The signature does not cover ${at}, so whoever holds a credential can change it`,
        hint: `Sign ${at}, or take the answer from a source that the holder cannot edit.`,
        edit: (plan) => plan.isPrimer && violate(plan),
      }),
    );
  // Such a cache probe would share its signature with the valid case, which a verifier may correctly remember as
  // revoked.
  const cacheProbes = pairs.length > 0 ? {} : (part.cacheProbes ?? {});
  return { ...part, cacheProbes, features: (decoys) => [...part.features(decoys), ...pairs] };
}

/** In a strict format, a credential without one of these members is rejected. */
function withRequired(
  part: Check<ProfilePlan>,
  name: string,
  members: { check: string; at: Pointer; equivalentFeature: string }[],
  kinds: number,
): Check<ProfilePlan> {
  const getMember = (pointer: Pointer) => members.find(({ at }) => at === pointer);
  const required = createShapeFeatures<ProfilePlan>({
    name,
    subject: name,
    violatedCheck: (pointer) => getMember(pointer)?.check ?? "",
    clause: "A credential is rejected when a member that a check reads is missing or of the wrong type",
    pointers: members.map(({ at }) => at),
    specialCaseOf: (pointer) => getMember(pointer)?.equivalentFeature ?? "",
    apply: ({ body }, edit, pointer) => edit(body, pointer),
  });
  return { ...part, features: (decoys) => [...part.features(decoys), ...required.slice(0, kinds)] };
}

function createWindowChecks(format: ProfileFormat): Check<ProfilePlan>[] {
  const {
    profile,
    refinements: { isStrict },
  } = format;
  const { sample, notBefore, expires, leeway, canonical } = profile;
  if (!notBefore && !expires) return [];
  const toBoundMember = (time: Profile["expires"], check: string) =>
    time && { at: time.at, codec: inferTimeCodec(sample, time) as TimeCodec, check };
  const readSampleTime = (time: Profile["expires"]) =>
    time && inferTimeCodec(sample, time)?.read(getAtPointer(sample, time.at) ?? null)?.instant;
  const absent = isStrict ? "rejected" : "open";
  const rule: WindowRule = {
    issued: toBoundMember(notBefore, "not-before"),
    expires: toBoundMember(expires, "expires"),
    leeway: leeway === undefined ? DEFAULT_LEEWAY : parseMicroseconds(leeway),
    // Custom formats disagree on whether the instant of expiry is inside the window.
    expiryGrace: isStrict ? 0n : SECOND,
    maxAge: notBefore?.maxAge === undefined ? undefined : parseMicroseconds(notBefore.maxAge),
    absent: { issued: absent, expires: absent },
    // The sample of a built-in format is ours, and says nothing of real lifetimes.
    lifetime:
      profile.extends === "signed-json" ? getLifetime(readSampleTime(notBefore), readSampleTime(expires)) : undefined,
  };
  const members = listBounds(rule).map((bound) => ({
    ...(rule[bound] as BoundMember),
    equivalentFeature: FAR_OUTSIDE[bound],
    violate: (plan: Plan) => plan.setBound(bound, getFarOutsideBound(plan, bound)),
  }));
  const part = withUnsignedPairs(createWindowCheck(rule, canonical?.numbers !== "integers"), format, members);
  // The window has a feature for a time of the wrong type already.
  return [isStrict ? withRequired(part, "time", members, 1) : part];
}

function createStatusChecks(format: ProfileFormat): Check<ProfilePlan>[] {
  const {
    profile,
    refinements: { isStrict = false },
    supportsValue,
  } = format;
  if (!profile.status) return [];
  const rule: StatusRule = { ...profile.status, check: "status", required: isStrict };
  const members = [
    {
      ...rule,
      equivalentFeature: "revoked",
      violate: ({ body }: Plan) => setAtPointer(body, rule.at, getRevokedStatus(rule)),
    },
  ];
  const part = withUnsignedPairs(createStatusCheck<ProfilePlan>(rule, { fits: supportsValue }), format, members);
  return [isStrict ? withRequired(part, "status", members, 2) : part];
}

/** The checks `not-before`, `expires` and `status`, as far as a profile has them. */
export const createProfileChecks = (format: ProfileFormat): Check<ProfilePlan>[] => [
  ...createWindowChecks(format),
  ...createStatusChecks(format),
];
