import memoize from "memoize";
import type { KeyName, PlanSetup, Sign } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { type SerializationOptions, serializeJson } from "../../arbitraries/serialization.js";
import { SignedJsonPlan } from "../../arbitraries/signed-json/signed-json-plan.js";
import { type Json, type JsonObject, setMember } from "../../oracles/json/value.js";
import { encodeSpkiBase64 } from "./anchors.js";
import { CARD_SIGNING, CARD_WINDOW, KEY_AT } from "./oracle/card-rules.js";
import { FIXED } from "./oracle/skeleton.js";
export const REVOCATION_REASON = "Compromised key";

export const deriveCardId = (serial: string): string => `ATC-${serial.slice(0, 24).toUpperCase()}`;

const getAnchor = memoize(encodeSpkiBase64, { cache: new WeakMap() });

export class CardPlan extends SignedJsonPlan {
  readonly serializations: { card: SerializationOptions } = { card: {} };
  readonly signing = CARD_SIGNING;
  protected readonly swapsAt = "/payload";
  /** The trusted key that signs the baseline card, as base64 SPKI. */
  readonly anchor = getAnchor(this.publicKey("primary"));
  /** It has no `signature` until it is signed. */
  readonly card: JsonObject;
  readonly payload: JsonObject;
  readonly metadata: JsonObject = { issued_at: "", expires_at: "", issuer: "a" };
  /** The unsigned `signature` object. */
  readonly envelope: JsonObject;

  constructor(setup: PlanSetup) {
    super(setup, CARD_WINDOW);
    const id = deriveCardId(this.serial);
    this.payload = {
      card_id: id,
      schema_version: FIXED.schema_version,
      agent_id: `agent-${this.serial.slice(24)}`,
      agent_name: "a",
      identity: { public_key: this.anchor, key_algorithm: FIXED.key_algorithm },
      trust: {
        sentinel_review_score: 9,
        sentinel_score: 9,
        audit_layers_passed: { "L1.5": true, "L2.5": true },
        composite_trust: 9,
        risk_level: "low",
      },
      capabilities: { provides: ["read"], protocol_language: "mcp", translate: true },
      payment: { method: "none", wallet_address: null },
      metadata: this.metadata,
    };
    this.card = { card_id: id, status: "active", payload: this.payload };
    this.envelope = {
      algorithm: FIXED.algorithm,
      value: "",
      signed_by: "MarketNow Sentinel Test CA 2 (throwaway, vectors-only, private key PUBLISHED)",
      signed_at: "2026-09-09T00:00:00Z",
      canonical_json: FIXED.canonical_json,
      ca_key_id: this.anchor,
      evidence_hash: "sha256:valid_test",
      policy_version: FIXED.policy_version,
    };
  }

  get body(): JsonObject {
    return this.card;
  }

  extend(value: Json, name = this.createExtensionName()): void {
    setMember(this.payload, name, value);
  }

  declareKey(spki: string): void {
    setAtPointer(this.card, KEY_AT, spki);
    this.envelope.ca_key_id = spki;
  }

  /** Declares the key `name`, and signs with it. */
  issueWith(name: KeyName): void {
    this.declareKey(encodeSpkiBase64(this.publicKey(name)));
    this.signer = name;
  }

  signAndSerialize(sign: Sign): string {
    this.signBody(sign);
    return this.finish(serializeJson(this.card, this.serializations.card));
  }

  protected attach(signature: Buffer): void {
    this.envelope.value = signature.toString("hex");
    this.card.signature = this.envelope;
  }
}
