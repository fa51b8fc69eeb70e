// The JSON Web Key Sets that the trusted and the untrusted issuer serve.
import { SERVED_KIDS } from "../arbitraries/jws/issuer-features.js";
import type { KeySetState } from "../oracles/delivery.js";
import type { JsonObject } from "../oracles/json/value.js";
import type { Contract } from "./contract.js";
import type { KeySet } from "./keys/key-set.js";

export const getServedKey = (keys: KeySet, name: keyof typeof SERVED_KIDS) => ({
  kid: SERVED_KIDS[name],
  key: keys.pair(name).publicKey,
});

function toServedJwk(keys: KeySet, name: keyof typeof SERVED_KIDS): JsonObject {
  const { kid, key } = getServedKey(keys, name);
  // Without `alg`, only `use` tells the encryption key from a signing key.
  const usage: JsonObject = name === "encryption" ? { use: "enc" } : { alg: keys.algorithm.name, use: "sig" };
  return { ...keys.algorithm.toJwk(key), kid, ...usage };
}

const UNKNOWN_TYPE_JWK = { kty: "X-Unknown", kid: "unknown-type-key", use: "sig", pub: "AAAA" };

/** It is empty under a symmetric algorithm, whose key is a secret. */
export function createKeySetDocument({ keys, context }: Contract, state?: KeySetState): { keys: JsonObject[] } {
  if (keys.algorithm.isSymmetric || state === "empty") return { keys: [] };
  return {
    keys: [
      ...(state === "unknown-key-type" ? [UNKNOWN_TYPE_JWK] : []),
      ...context.policy.keys.map(({ jwk }) => jwk),
      toServedJwk(keys, "encryption"),
      ...(state === "added-key" ? [toServedJwk(keys, "rotated")] : []),
    ],
  };
}

export const createUntrustedKeySetDocument = ({ keys }: Contract): { keys: JsonObject[] } => ({
  keys: keys.algorithm.isSymmetric ? [] : [toServedJwk(keys, "foreign")],
});
