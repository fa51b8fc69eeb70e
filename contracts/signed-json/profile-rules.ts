import { cloneJson } from "../../oracles/json/value.js";
import type { Check } from "../parts/part.js";
import type { RuleCheck } from "../rules/rule-checks.js";
import { type ReservedMember, RuleSet } from "../rules/rule-set.js";
import { checkProfile, listReservedMembers } from "./check-profile.js";
import { withUnsignedPairs } from "./profile-checks.js";
import type { ProfileFormat, ProfilePlan, Refinements } from "./profile-format.js";
import type { Profile } from "./profile-schema.js";

const CHECK_BY_PROFILE_MEMBER: Readonly<Record<string, string>> = {
  "notBefore.at": "not-before",
  "expires.at": "expires",
  "status.at": "status",
};

function listReserved(profile: Profile, { isStrict, reservedPointers = [] }: Refinements): ReservedMember[] {
  const named = listReservedMembers(profile).map(([member, at]): ReservedMember => {
    const check = CHECK_BY_PROFILE_MEMBER[member];
    return check === undefined ? { at } : { at, check, isOptional: !isStrict };
  });
  return [...named, ...reservedPointers.map((at) => ({ at }))];
}

/** The profile whose sample satisfies its `checks`, and in which nothing else varies the members that they fix. */
export function applyRules(
  given: Profile,
  refinements: Refinements,
  sourceName: string,
): { ruleSet: RuleSet; profile: Profile; refinements: Refinements } {
  const ruleSet = new RuleSet(
    given.checks,
    { sample: given.sample, reserved: listReserved(given, refinements) },
    sourceName,
  );
  if (ruleSet.rules.length === 0) return { ruleSet, profile: given, refinements };
  const profile = {
    ...given,
    sample: ruleSet.applyTo(cloneJson(given.sample)),
    ...(given.text && { text: given.text.filter((at) => !ruleSet.fixes(at)) }),
    ...(given.free && { free: given.free.filter((at) => !ruleSet.fixes(at)) }),
  };
  checkProfile(profile, sourceName);
  const reservedPointers = [...(refinements.reservedPointers ?? []), ...ruleSet.fixedValues.keys()];
  return { ruleSet, profile, refinements: { ...refinements, reservedPointers } };
}

/** Adds the feature that shows that anyone can undo a rule about an unsigned member. */
export function adaptRuleCheck(ruleCheck: RuleCheck<ProfilePlan>, format: ProfileFormat): Check<ProfilePlan> {
  const { name: check, at, violate } = ruleCheck;
  const joinsContractCheck = ruleCheck.checks?.[check] === undefined;
  // The contract's check has that feature already.
  if (joinsContractCheck) return format.isSigned(at) ? ruleCheck : { ...ruleCheck, cacheProbes: {} };
  return withUnsignedPairs(ruleCheck, format, [{ check, at, violate }]);
}
