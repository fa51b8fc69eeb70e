import { ed25519, isPrimeOrderPoint, KEY_BYTES, SIGNATURE_BYTES } from "../../../oracles/algorithms/ed25519.js";
import { canVerify, EDGE_CASE_POINT } from "../../../oracles/checks/signature.js";
import { checkBound } from "../../../oracles/checks/window.js";
import { SECOND, type Time } from "../../../oracles/codecs/time.js";
import { getMember, isObject, isString } from "../../../oracles/json/value.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";
import { CA_TEST_2, decodeSpkiBase64 } from "../../card/anchors.js";
import { BADGE_WINDOW } from "./badge-rules.js";
import type { CaseFile } from "./case-file.js";
import type { Credential } from "./credential.js";
import type { Token } from "./token.js";

const SIGNATURE = "signature_invalid";
const KNOWN_PRIME_ORDER_KEY = decodeSpkiBase64(CA_TEST_2);
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Check 7. Returns the candidate keys: the one that the kid names, or all of the issuer's if the kid is ambiguous. */
export function findBoundKeys(
  { issuers }: CaseFile,
  { kid, jws }: Token,
  issuer: string,
  context: ValidationContext,
): Buffer[] | undefined {
  const failBinding = (cause: string) => context.fail("issuer_key_binding", cause);
  if (kid && kid.did !== issuer) return failBinding("the kid's DID is not the issuer");
  const keys = getMember(issuers, issuer, "keys");
  if (!isObject(keys)) return failBinding("the issuer has no keys");
  if (!kid && context.getExpectedVerdict("odd-kid") === "accept") {
    // An accepted `odd-kid` covers only a kid that is the issuer and one of its fragments, character for character.
    const [, text] = Object.entries(keys).find(([fragment]) => jws.header.kid === `${issuer}#${fragment}`) ?? [];
    if (isString(text)) return [Buffer.from(text, "base64url")];
    context.addOptionalAcceptance("a kid that names none of the issuer's keys exactly");
  }
  const named = (kid ? [getMember(keys, kid.fragment)] : Object.values(keys)).filter(isString);
  if (named.length === 0) return failBinding("the kid's fragment is none of the issuer's keys");
  return named
    .map((text) => Buffer.from(text, "base64url"))
    .map((key) => (key.equals(KNOWN_PRIME_ORDER_KEY) ? KNOWN_PRIME_ORDER_KEY : key));
}

/** Check 8. The keys come from the input, so even a key that verifies the signature may be an edge-case point. */
export function checkSignature(
  { jws: { signature, signingInput: message } }: Token,
  keys: Buffer[],
  context: ValidationContext,
): undefined {
  if (signature.length !== SIGNATURE_BYTES) return context.fail(SIGNATURE, "the signature is not 64 bytes");
  for (const key of keys) {
    const hasPrimeOrder = key === KNOWN_PRIME_ORDER_KEY || (key.length === KEY_BYTES && isPrimeOrderPoint(key));
    if (!hasPrimeOrder) return context.addOptionalRejection(SIGNATURE, EDGE_CASE_POINT, "odd-key");
    if (canVerify(context, SIGNATURE, ed25519, { signature, message, key })) return undefined;
  }
  return context.fail(SIGNATURE, "the signature does not verify under the key that the kid names");
}

/** Checks 9 and 10. A leap second or a seventh fraction digit can be rounded either way. */
export function checkTimes(now: Time, credential: Credential, context: ValidationContext): void {
  for (const bound of ["issued", "expires"] as const) {
    const time = credential[bound];
    if (!time) continue;
    const reading = { instant: time.instant, margin: time.open || now.open ? SECOND : 0n };
    checkBound(context, bound, BADGE_WINDOW[bound], reading, now.instant, BADGE_WINDOW);
  }
}

/** Check 11. */
export function checkRevocation({ revoked }: CaseFile, id: string, context: ValidationContext): void {
  if (revoked.includes(id)) context.fail("revoked", "the credential's id is in status.revoked");
  else if (revoked.length > 0 && UUID.test(id)) {
    const folded = id.toLowerCase();
    if (revoked.some((item) => item.toLowerCase() === folded)) {
      context.addOptionalRejection(
        "revoked",
        "a revoked UUID differs from the id only in letter case",
        "revoked-uuid-case",
      );
    }
  }
}
