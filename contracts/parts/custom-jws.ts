import type * as v from "valibot";
import type { Contract, ContractSource } from "../../generators/contract.js";
import { cloneJson } from "../../oracles/json/value.js";
import { type ContractDefinition, defineContract } from "../contract-definition.js";
import { createKeySet, createKidGenerator, listTrustedKeys } from "../contract-keys.js";
import { assembleWithRules } from "../rules/assemble-with-rules.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import { RuleSet } from "../rules/rule-set.js";
import { createSingleUseRule } from "../rules/single-use-rule.js";
import { createTokenTypeRule } from "../rules/token-type-check.js";
import {
  COMMON,
  CONTRACT_NAME,
  createStrictObjectSchema,
  jsonObjectSchema,
  parseSkipList,
  SETTINGS,
  USER_KEY,
  withDescription,
} from "../settings.js";
import { createCompactJwsEnvelope, type TokenPlan } from "./compact-jws.js";
import { withUniqueJti } from "./unique-id.js";

const schema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  alg: SETTINGS.alg,
  name: CONTRACT_NAME,
  sample: withDescription("The payload of a valid token", jsonObjectSchema),
  checks: RULE_SETTINGS.checks,
  typ: RULE_SETTINGS.typ,
  singleUse: RULE_SETTINGS.singleUse,
});
type Settings = v.InferOutput<typeof schema>;

function buildFromSettings(settings: Settings, source: ContractSource, sourceName: string): Contract {
  const { name } = settings;
  const ruleSet = new RuleSet(
    settings.checks,
    { sample: settings.sample, generated: ["/jti"], isClaimsSet: true },
    sourceName,
  );
  const sample = ruleSet.applyTo(cloneJson(settings.sample));
  const type = createTokenTypeRule(settings.typ);
  const singleUse = createSingleUseRule<TokenPlan>(settings.singleUse, ruleSet, sourceName);
  const skipped = parseSkipList(settings.skip);
  const keys = createKeySet(source, settings, "EdDSA");
  const trusted = listTrustedKeys(keys, !skipped.includes("kid"), createKidGenerator(settings.kid));
  return assembleWithRules(
    {
      name,
      noun: "token",
      source,
      skipped,
      keys,
      trusted,
      envelope: createCompactJwsEnvelope({
        keys,
        trusted,
        header: { typ: "JWT", ...type.header },
        ...type.envelope,
        payload: (serial) => ({ jti: serial, ...withUniqueJti(cloneJson(sample), serial) }),
      }),
      policy: { ...type.policy, ...singleUse.policy },
      checks: singleUse.checks,
      baselineRejectionHint: "the verifier does not trust the policy's keys, or wants a member that the sample lacks.",
    },
    { ruleSet, settingChecks: type.checks },
  );
}

export const customJwsDefinition: ContractDefinition = {
  ...defineContract("A compact JWS with a payload and checks of your own", schema, buildFromSettings),
  needsProfile: true,
};
