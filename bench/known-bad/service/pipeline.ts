import type { Options } from "./config.js";
import { getMember, type JsonObject } from "./json.js";
import type { Parts } from "./parts.js";
import { Rejection, rejectUnless } from "./rejection.js";
import type { Token } from "./token.js";

function checkRegisteredClaims(claims: JsonObject, now: number, parts: Parts): void {
  rejectUnless(parts.isValidIssuer(claims.iss), "iss is not the trusted issuer");
  rejectUnless(parts.hasValidAudience(claims), "aud does not name this service");
  rejectUnless(parts.isValidExpiry(claims.exp, now), "exp is missing, malformed or in the past");
  rejectUnless(parts.isValidNotBefore(claims.nbf, now), "nbf is malformed or in the future");
  rejectUnless(parts.hasValidIssueTime(claims, now), "iat is missing, malformed or too late");
  rejectUnless(parts.hasValidIdentifiers(claims), "sub or jti is missing or malformed");
  rejectUnless(parts.hasValidProfileClaims(claims), "jti or client_id is missing, or azp is unexpected");
  rejectUnless(parts.isValidNonce(claims.nonce), "nonce is not the expected value");
}

function checkRules(options: Options, token: Token, now: number, parts: Parts): void {
  const { required = [], equals = {}, contains = {}, scopes = [] } = options;
  const { claims } = token;
  for (const path of required) rejectUnless(parts.hasClaim(token, path), "a required claim is missing");
  for (const [path, expected] of Object.entries(equals))
    rejectUnless(parts.equalsValue(getMember(claims, path), expected), "a claim does not have the required value");
  rejectUnless(parts.isWithinMaxAge(claims, now), "iat is missing or older than the maximum age");
  for (const [path, expected] of Object.entries(contains))
    rejectUnless(
      parts.containsItem(getMember(claims, path), expected),
      "a claim does not contain the required item",
      "insufficient_scope",
    );
  for (const word of scopes)
    rejectUnless(parts.hasScope(claims.scope, word), "a required scope is missing", "insufficient_scope");
}

export async function verifyToken(options: Options, text: string, parts: Parts): Promise<JsonObject> {
  const token = parts.decodeToken(text);
  rejectUnless(parts.isValidAlgorithm(token.header.alg), "alg is not allowed");
  rejectUnless(parts.hasValidExtensions(token.header), "the header has an unsupported member");
  rejectUnless(parts.isValidType(token.header.typ), "typ is not allowed");
  rejectUnless(await parts.hasTrustedSignature(token, parts), "no trusted key verifies the signature");
  const now = Date.now() / 1000;
  checkRegisteredClaims(token.claims, now, parts);
  checkRules(options, token, now, parts);
  // Last, so that a rejected token does not consume its value.
  rejectUnless(parts.recordUse(token), "the single-use claim is missing or was used before");
  return parts.getReturnedClaims(token);
}

/** Returns the claims of the first valid credential, or throws the last rejection. */
export async function authenticateRequest(credentials: string[], parts: Parts): Promise<JsonObject> {
  let rejection = new Rejection("the request has no credential");
  for (const credential of credentials) {
    try {
      return await parts.verifyToken(parts.extractToken(credential), parts);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      rejection = error;
    }
  }
  throw rejection;
}
