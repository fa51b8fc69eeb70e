import memoize from "memoize";
import * as v from "valibot";
import type { Contract, ContractSource } from "../../generators/contract.js";
import { defineContract } from "../contract-definition.js";
import { createKeySet, createKidGenerator, listTrustedKeys } from "../contract-keys.js";
import { assemblePublished } from "../rules/assemble-published.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import { COMMON, createStrictObjectSchema, parseSkipList } from "../settings.js";
import { BADGE_CHECKS } from "./badge-checks.js";
import { createBadgeEnvelope } from "./badge-envelope.js";
import { createBadgeModes } from "./badge-modes.js";
import { REASON_RESPONSE } from "./badge-response.js";
import { BADGE_RULE_TARGET } from "./rule-target.js";

const schema = createStrictObjectSchema({
  ...COMMON,
  checks: RULE_SETTINGS.checks,
  alg: v.optional(v.literal("EdDSA", "a badge is always signed with EdDSA")),
});

export const isBadgeDocument = (document: object): boolean =>
  ["contractId", "credential", "trustedIssuers"].some((name) => name in document);

function buildBadge(
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName = "the badge contract",
): Contract {
  const keys = createKeySet(source, {}, "EdDSA");
  const trusted = listTrustedKeys(keys, false, createKidGenerator(undefined));
  return assemblePublished(
    settings.checks,
    { sourceName, ...BADGE_RULE_TARGET },
    {
      name: "badge",
      noun: "badge",
      source,
      skipped: parseSkipList(settings.skip),
      keys,
      trusted,
      envelope: createBadgeEnvelope({ keys, trusted }),
      checks: BADGE_CHECKS,
      checkNames: { syntax: "jws_malformed", alg: "jws_malformed", signature: "signature_invalid" },
      response: REASON_RESPONSE,
      createModes: createBadgeModes,
      baselineRejectionHint:
        "the verifier takes its keys, its trust list or its clock from somewhere other than the case; it reads a key " +
        "as anything but base64url of 32 raw bytes; it verifies other bytes than header.payload as sent; or it expects " +
        "a member that the contract does not require.",
      matchesDocument: isBadgeDocument,
    },
  );
}

export const badgeDefinition = defineContract(
  "badge-vc-verify/v1: a W3C VC in a compact JWS, inside a case file",
  schema,
  buildBadge,
);

/** The contract as its publisher defines it, with no settings. */
export const getBadgeContract = memoize(() => buildBadge({ extends: "badge" }, { description: { extends: "badge" } }));
