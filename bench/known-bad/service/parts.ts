import type { KeyObject } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { verifySignature } from "./algorithms.js";
import { hasValidAudience, hasValidIdentifiers, hasValidProfileClaims, isValidNonce } from "./claims.js";
import type { Config } from "./config.js";
import { hasValidExtensions, isValidAlgorithm, isValidType } from "./header.js";
import type { JsonObject } from "./json.js";
import { createKeyLoader, selectKeys, type TrustedKey } from "./keys.js";
import { authenticateRequest, verifyToken } from "./pipeline.js";
import type { Rejection } from "./rejection.js";
import { extractToken, readCredentials } from "./request.js";
import { sendRejection, sendServerError } from "./response.js";
import { containsItem, createUseRecorder, hasClaim, hasScope } from "./rules.js";
import { hasValidIssueTime, isValidExpiry, isValidNotBefore, isWithinMaxAge } from "./times.js";
import { decodeToken, type Token } from "./token.js";

/** The replaceable steps of a service. `now` is in seconds since the epoch. */
export interface Parts {
  readCredentials(request: IncomingMessage): Promise<string[]>;
  /** Returns the claims to answer with, or throws a `Rejection`. */
  authenticateRequest(credentials: string[], parts: Parts): Promise<JsonObject>;
  extractToken(credential: string): string;
  /** Returns the claims to answer with, or throws a `Rejection`. */
  verifyToken(text: string, parts: Parts): Promise<JsonObject>;
  decodeToken(text: string): Token;

  isValidAlgorithm(alg: unknown): boolean;
  hasValidExtensions(header: JsonObject): boolean;
  isValidType(typ: unknown): boolean;

  loadKeys(token: Token): Promise<TrustedKey[]>;
  hasTrustedSignature(token: Token, parts: Parts): Promise<boolean>;
  isSignedBy(token: Token, key: KeyObject): boolean;

  isValidIssuer(iss: unknown): boolean;
  hasValidAudience(claims: JsonObject): boolean;
  isValidExpiry(exp: unknown, now: number): boolean;
  isValidNotBefore(nbf: unknown, now: number): boolean;
  hasValidIssueTime(claims: JsonObject, now: number): boolean;
  hasValidIdentifiers(claims: JsonObject): boolean;
  hasValidProfileClaims(claims: JsonObject): boolean;
  isValidNonce(nonce: unknown): boolean;

  hasClaim(token: Token, path: string): boolean;
  equalsValue(actual: unknown, expected: string): boolean;
  containsItem(actual: unknown, expected: string): boolean;
  hasScope(scope: unknown, word: string): boolean;
  isWithinMaxAge(claims: JsonObject, now: number): boolean;
  /** Returns whether this is the token's first use. */
  recordUse(token: Token): boolean;

  getReturnedClaims(token: Token): JsonObject;
  sendRejection(response: ServerResponse, rejection: Rejection): void;
  sendServerError(response: ServerResponse, error: unknown): void;
  /** Runs after the response is sent, outside any error handler. */
  logRequest?(credentials: string[]): void;
}

/** Returns the parts of a correct service. */
export const createParts = (config: Config): Parts => ({
  readCredentials: (request) => readCredentials(config, request),
  authenticateRequest,
  extractToken: (credential) => extractToken(config, credential),
  verifyToken: (text, parts) => verifyToken(config.options, text, parts),
  decodeToken: (text) => decodeToken(config, text),

  isValidAlgorithm: (alg) => isValidAlgorithm(config, alg),
  hasValidExtensions: (header) => hasValidExtensions(config, header),
  isValidType: (typ) => isValidType(config, typ),

  loadKeys: createKeyLoader(config),
  hasTrustedSignature: async (token, parts) =>
    selectKeys(config, token.header.kid, await parts.loadKeys(token)).some(({ key }) => parts.isSignedBy(token, key)),
  isSignedBy: ({ signingInput, signature }, key) => verifySignature(config.policy.alg, signingInput, signature, key),

  isValidIssuer: (iss) => iss === config.policy.issuer,
  hasValidAudience: (claims) => hasValidAudience(config, claims),
  isValidExpiry: (exp, now) => isValidExpiry(config, exp, now),
  isValidNotBefore: (nbf, now) => isValidNotBefore(config, nbf, now),
  hasValidIssueTime: (claims, now) => hasValidIssueTime(config, claims, now),
  hasValidIdentifiers: (claims) => hasValidIdentifiers(config, claims),
  hasValidProfileClaims: (claims) => hasValidProfileClaims(config, claims),
  isValidNonce: (nonce) => isValidNonce(config, nonce),

  hasClaim: (token, path) => hasClaim(config, token, path),
  equalsValue: (actual, expected) => actual === expected,
  containsItem,
  hasScope: (scope, word) => hasScope(config, scope, word),
  isWithinMaxAge: (claims, now) => isWithinMaxAge(config, claims, now),
  recordUse: createUseRecorder(config),

  getReturnedClaims: ({ claims }) => claims,
  sendRejection,
  sendServerError,
});
