import { createPublicKey, createSecretKey, type KeyObject } from "node:crypto";
import type { Config, Policy } from "./config.js";
import { isObject, type JsonObject } from "./json.js";
import { fetchLoopbackJson } from "./loopback.js";
import { allowsOpenInput, type OpenInput } from "./open-inputs.js";
import { rejectUnless } from "./rejection.js";

export interface TrustedKey {
  kid: unknown;
  key: KeyObject;
}

const DEFAULT_JWKS_MAX_AGE_MS = 600_000;

export async function fetchJwks(url: unknown): Promise<JsonObject[]> {
  const keySet = await fetchLoopbackJson(url);
  rejectUnless(isObject(keySet) && Array.isArray(keySet.keys), "the key set has no keys array");
  return keySet.keys.filter(isObject);
}

/** Returns no key for a JWK of an unknown type, which RFC 7517 5 says to ignore. */
export function importPublicJwk(jwk: JsonObject): TrustedKey[] {
  try {
    return [{ kid: jwk.kid, key: createPublicKey({ key: jwk, format: "jwk" }) }];
  } catch {
    return [];
  }
}

const isSigningJwk = ({ use, key_ops }: JsonObject): boolean =>
  (use === undefined || use === "sig") && (!Array.isArray(key_ops) || key_ops.includes("verify"));

export const importSigningJwks = (jwks: JsonObject[]): TrustedKey[] =>
  jwks.filter(isSigningJwk).flatMap(importPublicJwk);

function importPolicyKey({ kid, jwk, secret }: Policy["keys"][number]): TrustedKey {
  if (jwk.kty !== "oct") return { kid, key: createPublicKey({ key: jwk, format: "jwk" }) };
  if (secret === undefined) throw new Error(`the policy's HMAC key ${kid} has no secret`);
  return { kid, key: createSecretKey(Buffer.from(secret)) };
}

/**
 * Returns a function that loads the trusted keys: those at `jwksUrl` if it is set, else the policy's. A key set's age
 * counts from the start of its request. A failed request and an empty result are not cached.
 */
export function createKeyLoader(
  { policy, options, jwksUrl }: Config,
  importJwks = importSigningJwks,
): () => Promise<TrustedKey[]> {
  if (jwksUrl === undefined) {
    const keys = policy.keys.map(importPolicyKey);
    return async () => keys;
  }
  const { jwksMaxAgeMs = DEFAULT_JWKS_MAX_AGE_MS } = options;
  let cached: { requestedAt: number; keys: Promise<TrustedKey[]> } | undefined;
  return async () => {
    if (cached === undefined || performance.now() - cached.requestedAt >= jwksMaxAgeMs)
      cached = { requestedAt: performance.now(), keys: fetchJwks(jwksUrl).then(importJwks) };
    const entry = cached;
    let keys: TrustedKey[] = [];
    try {
      keys = await entry.keys;
      return keys;
    } finally {
      if (keys.length === 0 && cached === entry) cached = undefined;
    }
  };
}

/** Returns the keys to try, in order. `kid` is only a hint, so trying the keys that it does not name is open. */
export function selectKeys(config: Config, kid: unknown, keys: TrustedKey[]): TrustedKey[] {
  const namedKeys = keys.filter((key) => key.kid === kid);
  let mismatch: OpenInput = "other-kid";
  if (kid === undefined) mismatch = "no-kid";
  else if (namedKeys.length === 0) mismatch = "unknown-kid";
  return allowsOpenInput(config, mismatch) ? [...namedKeys, ...keys.filter((key) => key.kid !== kid)] : namedKeys;
}
