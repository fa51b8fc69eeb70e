import { ed25519, SIGNATURE_BYTES } from "../../../oracles/algorithms/ed25519.js";
import { BYTE_CODECS } from "../../../oracles/codecs/bytes.js";
import { getSignedBytes, getSignedBytesWithExactNumbers } from "../../../oracles/envelopes/signed-json.js";
import { getAtPointer, isWithin, type Pointer } from "../../../oracles/json/pointer.js";
import { isString, type Json, type JsonObject } from "../../../oracles/json/value.js";
import type { Judgement } from "../../../oracles/judgement.js";
import {
  evaluateInput,
  type Oracle,
  ValidationContext,
  type ValidationOptions,
} from "../../../oracles/validation-context.js";
import { findSigner } from "../../parts/find-signer.js";
import { decodeSpkiBase64, encodeSpkiBase64 } from "../anchors.js";
import {
  CARD_SIGNING,
  EXPIRES_AT,
  ISSUED_AT,
  KEY_AT,
  KEY_STAGE,
  SIGNATURE_AT,
  SIGNATURE_STAGE,
  STAGES,
} from "./card-rules.js";
import { CANONICAL_KEY, findSchemaMismatch } from "./skeleton.js";

export interface CardJudgement extends Judgement {
  /** The parsed text, or null if it is not JSON. */
  card: Json;
}

const SPKI_ANYWHERE = /MCowBQYDK2VwAyEA[\w+/-]{43}/;
const SIGNATURE_RULE = { check: SIGNATURE_STAGE, algorithm: ed25519, codec: BYTE_CODECS.hex };
const NO_KEY = "payload.identity.public_key is not a base64 Ed25519 SPKI";

/** Returns the key that the most lenient base64 decoder would find. */
function checkKey(context: ValidationContext, card: JsonObject, anchors: readonly string[]): Buffer | undefined {
  const text = getAtPointer(card, KEY_AT);
  if (!isString(text)) return context.fail(KEY_STAGE, NO_KEY);
  const isCanonical = CANONICAL_KEY.test(text);
  const found = isCanonical ? text : SPKI_ANYWHERE.exec(text.replace(/[^\w+/-]/g, ""))?.[0];
  if (!found) return context.fail(KEY_STAGE, NO_KEY);
  const key = decodeSpkiBase64(found);
  if (!anchors.includes(isCanonical ? text : encodeSpkiBase64(key)))
    context.fail(KEY_STAGE, "the declared key is not a pinned anchor");
  else if (!isCanonical)
    context.addOptionalRejection(
      KEY_STAGE,
      "the declared key is not in plain base64",
      text === found ? "unpadded-key" : undefined,
    );
  return key;
}

function checkSignature(context: ValidationContext, card: JsonObject, key: Buffer | undefined): undefined {
  const fail = (cause: string) => context.fail(SIGNATURE_STAGE, cause);
  const covered = getSignedBytes(CARD_SIGNING, card);
  context.canonical = covered?.text ?? null;
  const value = getAtPointer(card, SIGNATURE_AT);
  if (!isString(value)) return fail("signature.value is missing or not a string");
  if (!key) return fail(NO_KEY);
  if (!covered) return fail("the signed part holds a lone surrogate or a number that overflows");

  if (findSigner(context, SIGNATURE_RULE, [{ key }], value, covered.message)) return undefined;
  const signature = BYTE_CODECS.hex.readings(value).find(({ length }) => length === SIGNATURE_BYTES);
  if (!signature) return fail("signature.value is not 64 bytes in hex");
  const message = context.source && getSignedBytesWithExactNumbers(CARD_SIGNING, context.source)?.message;
  return message && ed25519.verify({ signature, message, key })
    ? context.addOptionalRejection(
        SIGNATURE_STAGE,
        "the signature covers a number as it is serialised, not as a double",
      )
    : fail("the signature does not verify under the declared key");
}

/** A stage reads each of these, and records any value outside the skeleton as a failure or an open construct. */
const STAGE_POINTERS = [KEY_AT, SIGNATURE_AT, ISSUED_AT, EXPIRES_AT];

/** Records one mismatch with the skeleton, under the id of its open input. */
function addMismatch(context: ValidationContext, card: JsonObject, pointer: Pointer, isUnknown: boolean): void {
  context.hasOpenDetail = true;
  if (STAGE_POINTERS.includes(pointer) || (pointer === "/status" && card.status !== "active")) return;
  const signedId = isUnknown ? "unknown-signed-member" : undefined;
  context.addOptionalAcceptance(
    `${pointer} leaves the published skeleton`,
    isWithin(pointer, "/signature") ? "odd-signature-object" : signedId,
  );
}

/** Parses a card, and checks its key, its signature and its skeleton. */
export function validateCard(
  context: ValidationContext,
  input: string,
  anchors: readonly string[],
): JsonObject | undefined {
  const card = context.object(input, "the card", SIGNATURE_STAGE);
  if (!card) {
    const cause = context.failures[0]?.cause ?? "the card is not a JSON object";
    for (const stage of STAGES) context.failWithOpenDetail(stage, cause);
    return undefined;
  }
  checkSignature(context, card, checkKey(context, card, anchors));
  const mismatch = findSchemaMismatch(
    card,
    context.options.expectations && ((pointer, isUnknown) => addMismatch(context, card, pointer, isUnknown)),
  );
  if (mismatch !== null) context.addOptionalAcceptance(`${mismatch} leaves the published skeleton`);
  return card;
}

/** The right answer for a card's text at a clock. */
export function judgeCard(oracle: Oracle, input: string, options: ValidationOptions): CardJudgement {
  const context = new ValidationContext(options);
  return Object.assign(evaluateInput(oracle, input, options, context), { card: context.source?.value ?? null });
}
