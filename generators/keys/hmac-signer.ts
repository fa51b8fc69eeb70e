import { hash } from "node:crypto";
import memoize from "memoize";
import type { KeyName } from "../../arbitraries/plan.js";
import { createHmacFeatures } from "../../arbitraries/signatures/hmac-features.js";
import type { HashBits } from "../../oracles/algorithms/algorithm.js";
import { computeHmac, createHmacAlgorithm } from "../../oracles/algorithms/hmac.js";
import { type AlgorithmDescriptor, getHashBits, type KeyPair } from "./signer.js";

/**
 * 64 hex digits. As ASCII they are long enough for every hash (RFC 7518 3.2), and they are also valid hex and base64, so
 * a verifier that wrongly decodes its secret gets a key that a feature can sign with.
 */
const deriveTestSecret = (name: KeyName) => Buffer.from(hash("sha256", `trustfuzz test secret ${name}`));

export function createHmacDescriptor(hashBits: HashBits): AlgorithmDescriptor {
  const fromSecret = (secret: Buffer): KeyPair => ({
    publicKey: secret,
    sign: (message, scheme) => computeHmac(getHashBits(scheme) ?? hashBits, secret, message),
  });
  return {
    ...createHmacAlgorithm(hashBits),
    features: createHmacFeatures(hashBits),
    additionalKeys: {},
    getTestKey: memoize((name: KeyName) => fromSecret(deriveTestSecret(name))),
    importKeyPair: (secretKey) => fromSecret(secretKey.export()),
  };
}
