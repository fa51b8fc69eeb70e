import { decodeSegment, isBase64url } from "../../oracles/envelopes/compact-jws.js";
import { checkHeader, checkJwsSignature, type HeaderRule } from "../../oracles/envelopes/jws-header.js";
import { getSignedBytes, getSignedBytesWithExactNumbers } from "../../oracles/envelopes/signed-json.js";
import { getAtPointer, walkJson } from "../../oracles/json/pointer.js";
import { isObject, isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import { ValidationContext } from "../../oracles/validation-context.js";
import { buildSigningInput, createA2aSigning } from "./a2a-plan.js";
import { getReadingsId, getSignatureListId } from "./open-a2a-ids.js";
import { findSnakeCaseMembers, findUnknownMembers, omitUnknownMembers, READINGS, type Reading } from "./readings.js";
/** The readings that must agree for a case to be decided. */
export const listReadings = (reading: Reading | undefined): Reading[] =>
  reading ? [reading] : (Object.keys(READINGS) as Reading[]);

/** Validates one item of `signatures` against one canonical text. */
function validateItem(outer: ValidationContext, item: Json, text: string, rule: HeaderRule): ValidationContext {
  const context = new ValidationContext(outer.options);
  const [encoded, signature] = ["/protected", "/signature"].map((pointer) => getAtPointer(item, pointer));
  if (!isString(encoded) || !isString(signature)) {
    context.fail("signature", "an item of signatures lacks protected or signature");
    return context;
  }
  if (!isBase64url(encoded) || !isBase64url(signature))
    context.addOptionalRejection(
      "syntax",
      "a signature is not in plain base64url",
      isBase64url(encoded) ? "sloppy-signature" : undefined,
    );
  const header = context.object(decodeSegment(context, "syntax", encoded), "the protected header", "signature");
  if (!header) return context;
  if (header.typ === undefined) context.addOptionalAcceptance("no typ", "no-typ");
  if (getAtPointer(item, "/header") !== undefined) context.addOptionalAcceptance("an unprotected header");
  checkHeader(context, header, rule);
  checkJwsSignature(
    context,
    {
      header,
      signature: isBase64url(signature)
        ? decodeSegment(context, "syntax", signature)
        : Buffer.from(signature, "base64url"),
      signingInput: buildSigningInput(encoded, text),
    },
    rule,
  );
  return context;
}

/** 0 for a valid signature, 1 for an open one, and 2 for an invalid one. */
const getRank = ({ failures, open }: ValidationContext) => (failures.length > 0 ? 2 : Math.min(open.length, 1));

/** The canonical texts that a correct verifier may derive. Null stands for a card that has none. */
function listCanonicalTexts(
  context: ValidationContext,
  card: JsonObject,
  reading: Reading | undefined,
  hasUnknown: boolean,
): (string | null)[] {
  const reads = listReadings(reading).map((name) => READINGS[name]);
  // The specification lets a verifier keep or drop unknown members.
  if (hasUnknown && listReadings(reading).includes("spec"))
    reads.push((document) => READINGS.spec(omitUnknownMembers(document)));
  const texts = reads.map((read) => getSignedBytes(createA2aSigning(read), card)?.text ?? null);
  const exact = reads.flatMap(
    (read) => (context.source && getSignedBytesWithExactNumbers(createA2aSigning(read), context.source)?.text) ?? [],
  );
  return [...new Set([...texts, ...exact])];
}

/** Sections 5.7 and 8.4 of the A2A specification. */
export function validateCard(
  context: ValidationContext,
  input: string,
  rule: HeaderRule,
  reading: Reading | undefined,
): JsonObject | undefined {
  const card = context.object(input, "the card", "syntax");
  if (!card) return undefined;
  const { signatures, ...content } = card;
  const hasUnknown = findUnknownMembers(content).length > 0;
  const texts = listCanonicalTexts(context, card, reading, hasUnknown);
  context.canonical = texts[0] ?? null;
  if (!Array.isArray(signatures) || signatures.length === 0)
    return context.fail("signature", "the card has no signatures");

  if (!signatures.every(isObject))
    context.addOptionalAcceptance("an item of signatures that is no object", "item-not-an-object");
  const snakeCaseCount = hasUnknown ? findSnakeCaseMembers(content).length : 0;
  if (snakeCaseCount > 0) context.addOptionalAcceptance("a snake_case name", "snake-case");
  if (listReadings(reading).includes("spec")) {
    if (hasUnknown)
      context.addOptionalAcceptance(
        "an unknown member",
        findUnknownMembers(content).length > snakeCaseCount ? "unknown-member" : "snake-case",
      );
    if (
      input.includes("null") &&
      [...walkJson(content)].some(([pointer, value]) => value === null && !pointer.includes("/params/"))
    )
      context.addOptionalAcceptance("null in a field", "null-field");
  }

  const compareRank = (a: ValidationContext, b: ValidationContext) => getRank(a) - getRank(b);
  const contextsByText = texts.map((text) =>
    text === null ? [] : signatures.map((item) => validateItem(context, item, text, rule)).sort(compareRank),
  );
  const bestOfText = contextsByText.map((contexts) => contexts[0]);
  // RFC 7515 5.2 leaves it to the application which signatures must verify.
  if (contextsByText.some((contexts) => new Set(contexts.map(getRank)).size > 1))
    context.addOptionalAcceptance("a good signature among bad ones", getSignatureListId(signatures));
  const [first] = bestOfText.filter((item) => item !== undefined).sort(compareRank);
  if (!first) return context.fail("signature", "the card holds a lone surrogate or a number that overflows");
  if (texts.length === 1 && signatures.length === 1) context.signed = first.signed;
  context.failures.push(...first.failures);
  context.optionalRejections.push(...first.optionalRejections);
  context.open.push(...first.open);
  const hasSameRank = (other: ValidationContext | undefined) =>
    other !== undefined && getRank(other) === getRank(first);
  const differ = "the readings of the signed bytes differ";
  // The reference uses only the first text, because a verifier that tries them all lets anyone add a security
  // requirement.
  if (bestOfText.every(hasSameRank)) return card;
  const validTexts = texts.filter((_, index) => hasSameRank(bestOfText[index]));
  const id = context.options.expectations && getReadingsId(context, card, listReadings(reading), validTexts);
  if (hasSameRank(bestOfText[0])) context.addOptionalAcceptance(differ, id);
  else context.addOptionalRejection("signature", differ, id);
  return card;
}
