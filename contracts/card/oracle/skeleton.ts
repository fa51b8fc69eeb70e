import {
  createObjectShape,
  createPredicateShape,
  type MismatchListener,
  type Shape,
} from "../../../oracles/checks/sample.js";
import { parseTime } from "../../../oracles/codecs/time.js";
import { getAtPointer, type Pointer } from "../../../oracles/json/pointer.js";
import { isString, type Json, type JsonObject } from "../../../oracles/json/value.js";
import { KEY_AT } from "./card-rules.js";

/** The members whose published values never vary. */
export const FIXED = {
  schema_version: "2.0.0",
  key_algorithm: "Ed25519",
  algorithm: "Ed25519 (RFC 8032)",
  canonical_json: "RFC_8785_JCS",
  policy_version: "2.0.0",
} as const;

/** The values in the published cards and in the publisher's generator. */
const CAPABILITIES = ["search", "read", "fetch", "translate", "summarize", "transcribe", "embed", "route"];
const PROTOCOLS = ["mcp", "a2a", "zta", "uts"];
const RISK_LEVELS = ["low", "medium"];

export const isExtensionName = (name: string): boolean => name.startsWith("x_");

const CANONICAL_SIGNATURE = /^[0-9a-f]{128}$/;
export const CANONICAL_KEY = /^MCowBQYDK2VwAyEA[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/;

const createEnumShape = (...values: Json[]) => createPredicateShape((value) => values.includes(value));
const createPatternShape = (pattern: RegExp) => createPredicateShape((value) => isString(value) && pattern.test(value));
const createShape = (members: Record<string, Shape>, mayAdd?: (name: string) => boolean) =>
  createObjectShape(Object.entries(members), mayAdd);
const isId = createPatternShape(/^[A-Za-z0-9-]+$/);
const isName = createPredicateShape((value) => isString(value) && value !== "");
const isCapability = (value: Json) => isString(value) && CAPABILITIES.includes(value);
const isFlag = createEnumShape(true, false);
const isScore = createEnumShape(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
const isCanonicalTime = createPredicateShape(
  (value) => isString(value) && value.length === 20 && parseTime(value)?.open === false,
);

const PAYLOAD = createShape(
  {
    card_id: isId,
    schema_version: createEnumShape(FIXED.schema_version),
    agent_id: isId,
    agent_name: isName,
    identity: createShape({
      public_key: createPatternShape(CANONICAL_KEY),
      key_algorithm: createEnumShape(FIXED.key_algorithm),
    }),
    trust: createShape({
      sentinel_review_score: isScore,
      sentinel_score: isScore,
      audit_layers_passed: createShape({ "L1.5": isFlag, "L2.5": isFlag }),
      composite_trust: isScore,
      risk_level: createEnumShape(...RISK_LEVELS),
    }),
    capabilities: createShape({
      provides: createPredicateShape((value) => Array.isArray(value) && value.length > 0 && value.every(isCapability)),
      protocol_language: createEnumShape(...PROTOCOLS),
      translate: isFlag,
    }),
    payment: createShape({ method: createEnumShape("none"), wallet_address: createEnumShape(null) }),
    metadata: createShape({ issued_at: isCanonicalTime, expires_at: isCanonicalTime, issuer: isName }),
  },
  isExtensionName,
);

const SIGNATURE = createShape({
  algorithm: createEnumShape(FIXED.algorithm),
  value: createPatternShape(CANONICAL_SIGNATURE),
  signed_by: isName,
  signed_at: isCanonicalTime,
  canonical_json: createEnumShape(FIXED.canonical_json),
  ca_key_id: createPredicateShape(isString),
  evidence_hash: isName,
  policy_version: createEnumShape(FIXED.policy_version),
});

const MEMBERS = { card_id: isId, status: createEnumShape("active", "revoked"), payload: PAYLOAD, signature: SIGNATURE };
const CARD = createShape(MEMBERS);
const CARD_WITH_REASON = createShape({ ...MEMBERS, status: createEnumShape("revoked"), revocation_reason: isName });

/** The pointer at which a card deviates from the skeleton for which all four stages are decided, or null. `onMismatch` is as in `Shape`. */
export function findSchemaMismatch(card: JsonObject, onMismatch?: MismatchListener): Pointer | null {
  const pointer = (card.revocation_reason === undefined ? CARD : CARD_WITH_REASON)(card, onMismatch);
  if (pointer !== null) return pointer;
  if (card.card_id !== getAtPointer(card, "/payload/card_id")) return "/payload/card_id";
  const [keyId, key] = [getAtPointer(card, "/signature/ca_key_id"), getAtPointer(card, KEY_AT)];
  if (keyId === key) return null;
  if (!onMismatch) return "/signature/ca_key_id";
  // An unpadded key differs from its padded id, but the mismatch is the key's.
  onMismatch(keyId === `${key}=` ? KEY_AT : "/signature/ca_key_id", false);
  return null;
}
