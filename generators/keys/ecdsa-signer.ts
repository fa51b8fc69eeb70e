import { createECDH, createHash } from "node:crypto";
import memoize from "memoize";
import type { KeyName } from "../../arbitraries/plan.js";
import { createEcdsaFeatures } from "../../arbitraries/signatures/ecdsa-features.js";
import type { Curve } from "../../oracles/algorithms/curves.js";
import { createEcdsa } from "../../oracles/algorithms/ecdsa.js";
import { getKeyLabels, type KeyChoices } from "./chosen-keys.js";
import { type AlgorithmDescriptor, computeDigest, deriveFixedKey, getHashBits, type KeyPair } from "./signer.js";

/** ECDSA with noble's signer, which derives the nonce by RFC 6979 and returns the low S. */
export function createEcdsaDescriptor(curve: Curve, trustedKeys: KeyChoices): AlgorithmDescriptor {
  const getNoble = memoize(curve.loadNoble);

  function fromScalar(privateKey: Buffer): KeyPair {
    // OpenSSL derives the public key, so that noble is loaded only to sign.
    const multiplier = createECDH(curve.opensslName);
    multiplier.setPrivateKey(privateKey);
    return {
      publicKey: multiplier.getPublicKey(),
      sign(message, scheme) {
        const digest = computeDigest(`sha${getHashBits(scheme) ?? curve.hashBits}`, message);
        return Buffer.from(getNoble().sign(digest, privateKey, { prehash: false, lowS: true }));
      },
    };
  }

  /** A zero first byte keeps the scalar below the group order. */
  function fromSeed(seed: Buffer): KeyPair {
    const scalar = createHash("shake256", { outputLength: curve.scalarBytes }).update(seed).digest();
    return fromScalar(scalar.fill(0, 0, 1));
  }

  return {
    ...createEcdsa(curve),
    features: createEcdsaFeatures(curve),
    additionalKeys: getKeyLabels(trustedKeys),
    getTestKey: memoize((name: KeyName) => deriveFixedKey(name, fromSeed, trustedKeys[name])),
    importKeyPair: (privateKey) => fromScalar(Buffer.from(String(privateKey.export({ format: "jwk" }).d), "base64url")),
  };
}
