import memoize from "memoize";
import * as v from "valibot";
import type { Contract, ContractSource } from "../../generators/contract.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import { defineContract } from "../contract-definition.js";
import { createKeySet } from "../contract-keys.js";
import { assemblePublished } from "../rules/assemble-published.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import { COMMON, createStrictObjectSchema, parseSkipList, USER_KEY } from "../settings.js";
import { ANCHORS, CA_TEST_1, decodeSpkiBase64, encodeSpkiBase64 } from "./anchors.js";
import { CARD_CHECKS } from "./card-checks.js";
import { createCardEnvelope } from "./card-envelope.js";
import { createCardModes } from "./card-modes.js";
import { deriveCardId } from "./card-plan.js";
import { createStagesResponse } from "./card-response.js";
import { KEY_STAGE, SIGNATURE_STAGE } from "./oracle/card-rules.js";
import type { CardJudgement } from "./oracle/judge-card.js";

const schema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  checks: RULE_SETTINGS.checks,
  alg: v.optional(v.literal("EdDSA", "a card is always signed with EdDSA")),
});

export const isCardDocument = (document: object): boolean => "card_id" in document || "payload" in document;

const findObstacle = (at: Pointer) =>
  at.startsWith("/payload/x_") ? undefined : "the published contract decides every member but /payload/x_*";

function buildCard(
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName = "the card contract",
): Contract<CardJudgement> {
  const skipped = parseSkipList(settings.skip);
  const keys = createKeySet(source, { ...settings, alg: "EdDSA" }, "EdDSA");
  const { publicKey } = keys.pair("primary");
  const primary = { kid: settings.kid ?? (keys.hasUserKey ? "key-1" : "ca-test-2"), key: publicKey };
  const anchors = keys.hasUserKey ? [encodeSpkiBase64(publicKey)] : ANCHORS;
  return assemblePublished(
    settings.checks,
    { sourceName, findObstacle },
    {
      name: "card",
      noun: "card",
      source,
      skipped,
      keys,
      trusted: keys.hasUserKey ? [primary] : [primary, { kid: "ca-test-1", key: decodeSpkiBase64(CA_TEST_1) }],
      context: { anchors },
      envelope: createCardEnvelope(anchors),
      checks: CARD_CHECKS,
      checkNames: { syntax: SIGNATURE_STAGE, signature: SIGNATURE_STAGE, key: KEY_STAGE },
      response: createStagesResponse(skipped),
      createModes: createCardModes,
      deriveId: deriveCardId,
      baselineRejectionHint:
        `${keys.hasUserKey ? "your key" : "ca-test-2"} is not among the verifier's anchors; it verifies other bytes than the ` +
        "RFC 8785 form of the whole card less its signature; it reads the signature as base64, or the key as raw bytes; " +
        "or the adapter hands it a string where it expects a parsed card.",
      matchesDocument: isCardDocument,
    },
  );
}

export const cardDefinition = defineContract("UTA Agent Trust Card v2: RFC 8785 and Ed25519", schema, buildCard);

/** The contract as its publisher defines it, with no settings. */
export const getCardContract = memoize(() => buildCard({ extends: "card" }, { description: { extends: "card" } }));
