// The ids of the open inputs that are particular to an A2A card.
import { getSignedBytes, omitNulls } from "../../oracles/envelopes/signed-json.js";
import { walkJson, withValueAtPointer } from "../../oracles/json/pointer.js";
import { isObject, type Json, type JsonObject } from "../../oracles/json/value.js";
import type { ValidationContext } from "../../oracles/validation-context.js";
import { createA2aSigning } from "./a2a-plan.js";
import { findSnakeCaseMembers, findUnknownMembers, omitUnknownMembers, READINGS, type Reading } from "./readings.js";

/** With more items than this, a verifier may stop before it reaches the good one. */
const MAX_ORDINARY_SIGNATURE_COUNT = 9;

/** For a list that has both a good item and a bad one. */
export function getSignatureListId(signatures: readonly Json[]): string {
  if (signatures.filter(isObject).length === 1) return "item-not-an-object";
  return signatures.length > MAX_ORDINARY_SIGNATURE_COUNT ? "signature-count" : "good-among-bad";
}

const canonicalize = (card: Json, reading: Reading) =>
  getSignedBytes(createA2aSigning(READINGS[reading]), card as JsonObject)?.text ?? null;

const countSecurityValues = (card: JsonObject, reading: Reading) =>
  [...walkJson(READINGS[reading](card))].filter(([pointer]) => /\/security(Requirements|Schemes)\//.test(pointer))
    .length;

/** The id of the construct, other than an empty value, on which the readings of `card` differ. */
function getConstructId(context: ValidationContext, card: JsonObject): string | undefined {
  const content = withValueAtPointer(card, "/signatures", undefined) as JsonObject;
  const unknownCount = findUnknownMembers(content).length;
  if (unknownCount > 0) return unknownCount > findSnakeCaseMembers(content).length ? "unknown-member" : "snake-case";
  return context.source?.nonInteroperableNumbers[0] ? "odd-number" : "null-field";
}

/** For a card whose signature verifies over `validTexts`, but not over every canonical text. */
export function getReadingsId(
  context: ValidationContext,
  card: JsonObject,
  readings: readonly Reading[],
  validTexts: readonly (string | null)[],
): string | undefined {
  const validReadings = readings.filter((reading) => validTexts.includes(canonicalize(card, reading)));
  const stripped = omitNulls(omitUnknownMembers(card));
  if (new Set(readings.map((reading) => canonicalize(stripped, reading))).size === 1) {
    // A construct that was added after signing is not accepted with the signed one.
    return validTexts.includes(canonicalize(card, "as-served")) ? getConstructId(context, card) : undefined;
  }
  const [only, another] = validReadings;
  if (only === undefined || another !== undefined) return undefined;
  const hidesSecurity = only === "pruned" && countSecurityValues(card, "pruned") < countSecurityValues(card, "spec");
  // Such a card has both constructs, so a rejection of either decides it, and an acceptance of the reading does not.
  const isReadingRejected = context.getExpectedVerdict("signed-pruned") === "reject";
  return hidesSecurity && !isReadingRejected ? "unsigned-security" : `signed-${only}`;
}
