import type { Contract, ContractSource } from "../../generators/contract.js";
import { getAtPointer, withValueAtPointer } from "../../oracles/json/pointer.js";
import { isString, type JsonObject } from "../../oracles/json/value.js";
import { type ContractDefinition, defineContract } from "../contract-definition.js";
import { createKeySet, requirePublicKeys } from "../contract-keys.js";
import { suggestLeeway } from "../parts/window.js";
import { assembleWithRules } from "../rules/assemble-with-rules.js";
import { parseSkipList } from "../settings.js";
import { checkProfile } from "./check-profile.js";
import { createProfileChecks } from "./profile-checks.js";
import { createProfileEnvelope } from "./profile-envelope.js";
import { createProfileFormat, type Refinements } from "./profile-format.js";
import { adaptRuleCheck, applyRules } from "./profile-rules.js";
import { type Profile, profileSchema } from "./profile-schema.js";
import { createSettingHints, verifiesWithoutNulls } from "./setting-hints.js";

/** The contract that a profile describes. A built-in format adds its refinements. */
export function buildSignedJson(
  given: Profile,
  source: ContractSource,
  sourceName: string,
  givenRefinements: Refinements = {},
): Contract {
  checkProfile(given, sourceName);
  const { ruleSet, profile, refinements } = applyRules(given, givenRefinements, sourceName);
  const keys = createKeySet(source, profile, "EdDSA");
  if (profile.publicKey || profile.derived?.some(({ of }) => of === "key"))
    requirePublicKeys(keys, "the profile puts the key or its digest in each credential");
  const format = createProfileFormat(profile, keys, sourceName, refinements);
  const contract: Contract = assembleWithRules(
    {
      name: profile.name ?? "signed-json",
      noun: refinements.noun ?? "credential",
      source,
      skipped: parseSkipList(profile.skip),
      keys,
      trusted: format.trusted,
      policy: refinements.policy?.(format.trusted) ?? {},
      envelope: createProfileEnvelope(format),
      checks: [...createProfileChecks(format), ...(refinements.checks ?? [])],
      // A built-in format has no profile to change.
      suggestSetting:
        profile.extends === "signed-json"
          ? createSettingHints(profile, (steps) => verifiesWithoutNulls(contract, profile, steps))
          : suggestLeeway,
      baselineRejectionHint:
        "the verifier does not trust the policy's keys (see `trustfuzz policy`); it takes `now` in the wrong unit; the " +
        "profile's recipe is not the format's, though it fits the sample; the sample has a time, a digest or a key id " +
        "that the profile does not name; or the format has a greatest age (`notBefore.maxAge`).",
    },
    { ruleSet, adaptCheck: (check) => adaptRuleCheck(check, format) },
  );
  return contract;
}

/** The sample needs no signature, and with one it would be a usable credential. */
function redactSecrets(description: JsonObject): JsonObject {
  const { sample, signature } = description as unknown as Profile;
  return isString(getAtPointer(sample, signature.at))
    ? { ...description, sample: withValueAtPointer(sample, signature.at, "") }
    : description;
}

export const signedJsonDefinition: ContractDefinition = {
  ...defineContract("Canonical JSON that is signed in a way of your own", profileSchema, buildSignedJson),
  needsProfile: true,
  normalize: redactSecrets,
};
