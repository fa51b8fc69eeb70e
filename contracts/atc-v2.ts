import * as v from "valibot";
import { BAD_SIGNATURE, defineFeature } from "../arbitraries/feature.js";
import { setAtPointer } from "../arbitraries/pointer-edits.js";
import type { Contract, ContractSource } from "../generators/contract.js";
import { createRecipe } from "../generators/test-case.js";
import { encodeSpkiBase64 } from "./card/anchors.js";
import { CardPlan } from "./card/card-plan.js";
import { EXPIRES_AT, ISSUED_AT, KEY_AT, SIGNATURE_AT } from "./card/oracle/card-rules.js";
import { isExtensionName } from "./card/oracle/skeleton.js";
import { defineContract } from "./contract-definition.js";
import { createKeySet } from "./contract-keys.js";
import type { Check } from "./parts/part.js";
import { RULE_SETTINGS } from "./rules/rule-schema.js";
import { COMMON, createStrictObjectSchema, SETTINGS, USER_KEY } from "./settings.js";
import type { ProfilePlan } from "./signed-json/profile-format.js";
import type { Profile } from "./signed-json/profile-schema.js";
import { buildSignedJson } from "./signed-json/signed-json-contract.js";

export const ATC_V2_PREFIX = "UTA-ATC-V3-CREDENTIAL:";

const schema = createStrictObjectSchema({
  ...COMMON,
  checks: RULE_SETTINGS.checks,
  ...USER_KEY,
  alg: v.optional(v.literal("EdDSA", "an Agent Trust Card is always signed with EdDSA")),
  issuer: SETTINGS.issuer,
  leeway: SETTINGS.leeway,
});

/** The caller pins the key, so a card that declares its own signing key is an ordinary forgery. */
const IGNORED_KEY_CHECK: Check<ProfilePlan> = {
  judge: () => {},
  features: () => [
    defineFeature<ProfilePlan>({
      name: "declares-its-signer",
      ...BAD_SIGNATURE,
      what: "that another key signed, which identity.public_key holds",
      clause: "The signature verifies under the key that the caller pins, and identity.public_key plays no part",
      hint: "Take no key from the card.",
      edit(plan) {
        plan.signer = "stranger";
        for (const at of [KEY_AT, "/signature/ca_key_id"])
          setAtPointer(plan.body, at, encodeSpkiBase64(plan.publicKey("stranger")));
      },
    }),
  ],
};

function buildFromSettings(
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName: string,
): Contract {
  const { issuer = "MarketNow Sentinel CA" } = settings;
  const { publicKey } = createKeySet(source, { ...settings, alg: "EdDSA" }, "EdDSA").pair("primary");
  const plan = new CardPlan({ recipe: createRecipe([]), publicKey: () => publicKey, isPrimer: false });
  plan.resetWindow();
  plan.metadata.issuer = issuer;
  const profile: Profile = {
    ...settings,
    name: "atc-v2",
    alg: "EdDSA",
    sample: { ...plan.card, signature: plan.envelope },
    signature: { at: SIGNATURE_AT, encoding: "hex" },
    signed: { only: "/payload" },
    message: { prefix: ATC_V2_PREFIX },
    notBefore: { at: ISSUED_AT, format: "rfc3339" },
    expires: { at: EXPIRES_AT, format: "rfc3339" },
    status: { at: "/status", good: ["active"] },
    free: ["/payload"],
    text: ["/payload/agent_name"],
  };
  return buildSignedJson(profile, source, sourceName, {
    noun: "card",
    isFreeName: isExtensionName,
    isStrict: true,
    checks: [IGNORED_KEY_CHECK],
    policy: () => ({ issuer }),
  });
}

export const atcV2Definition = defineContract(
  "An Agent Trust Card as @marketnow/trust-core signs it",
  schema,
  buildFromSettings,
);
