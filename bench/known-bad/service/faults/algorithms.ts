import { createSecretKey, verify } from "node:crypto";
import { type Algorithm, isAlgorithm, verifySignature } from "../algorithms.js";
import { defineFamily, type Fault } from "../fault.js";

const SECP256K1_ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;

/** Verifies with the header's algorithm if `pattern` matches it. */
const allowAlgorithms =
  (pattern: RegExp): Fault["override"] =>
  () => {
    const isAllowed = (alg: unknown): alg is Algorithm => isAlgorithm(alg) && pattern.test(alg);
    return {
      isValidAlgorithm: isAllowed,
      isSignedBy: ({ header: { alg }, signingInput, signature }, key) =>
        isAllowed(alg) && verifySignature(alg, signingInput, signature, key),
    };
  };

export const ALGORITHM_FAULTS = defineFamily("algorithms", {}, [
  {
    name: "hs512-any-hash",
    description: "Accepts HS256 and HS384 where only HS512 is allowed",
    settings: { alg: "HS512" },
    override: allowAlgorithms(/^HS/),
  },
  {
    name: "rs384-any-hash",
    description: "Accepts RS256 and RS512 where only RS384 is allowed",
    settings: { alg: "RS384" },
    override: allowAlgorithms(/^RS/),
  },
  {
    name: "rs512-public-key-as-secret",
    description: "Verifies an HMAC with the public key's PEM as the secret",
    settings: { alg: "RS512" },
    override: (correct) => ({
      isValidAlgorithm: (alg) => (isAlgorithm(alg) && alg.startsWith("HS")) || correct.isValidAlgorithm(alg),
      isSignedBy: (token, key) => {
        const { alg } = token.header;
        if (!isAlgorithm(alg) || !alg.startsWith("HS")) return correct.isSignedBy(token, key);
        const secret = createSecretKey(Buffer.from(key.export({ type: "spki", format: "pem" })));
        return verifySignature(alg, token.signingInput, token.signature, secret);
      },
    }),
  },
  {
    name: "ps256-pkcs1-fallback",
    description: "Falls back to PKCS #1 v1.5 padding for a token that says PS256",
    settings: { alg: "PS256" },
    override: (correct) => ({
      isSignedBy: (token, key) =>
        correct.isSignedBy(token, key) || verifySignature("RS256", token.signingInput, token.signature, key),
    }),
  },
  {
    name: "ps384-any-padding",
    description: "Accepts RS384 where only PS384 is allowed",
    settings: { alg: "PS384" },
    override: allowAlgorithms(/^[PR]S384$/),
  },
  {
    name: "ps512-trailing-bytes",
    description: "Ignores signature bytes beyond the length of the modulus",
    settings: { alg: "PS512" },
    override: (correct) => ({
      isSignedBy: (token, key) => {
        const length = Math.ceil((key.asymmetricKeyDetails?.modulusLength ?? 0) / 8);
        return correct.isSignedBy({ ...token, signature: token.signature.subarray(0, length) }, key);
      },
    }),
  },
  {
    name: "es384-der",
    description: "Also accepts a DER signature",
    settings: { alg: "ES384" },
    override: (correct) => ({
      isSignedBy: (token, key) =>
        correct.isSignedBy(token, key) || verify("sha384", token.signingInput, key, token.signature),
    }),
  },
  {
    name: "es512-zero-signature",
    description: "Accepts a signature whose R and S are zero",
    settings: { alg: "ES512" },
    override: (correct) => ({
      isSignedBy: (token, key) => token.signature.equals(Buffer.alloc(132)) || correct.isSignedBy(token, key),
    }),
  },
  {
    name: "es256k-low-s-only",
    description: "Rejects a high S, as Bitcoin libraries do",
    kind: "wrong-reject",
    settings: { alg: "ES256K", extraFlags: ["--expect", "high-s=accept"] },
    override: (correct) => ({
      isSignedBy: (token, key) =>
        correct.isSignedBy(token, key) && BigInt(`0x${token.signature.toString("hex", 32)}`) <= SECP256K1_ORDER / 2n,
    }),
  },
  {
    name: "ed25519-alg-none",
    description: "Skips the signature if alg is none",
    settings: { alg: "Ed25519" },
    override: (correct) => ({
      isValidAlgorithm: (alg) => alg === "none" || correct.isValidAlgorithm(alg),
      isSignedBy: (token, key) => token.header.alg === "none" || correct.isSignedBy(token, key),
    }),
  },
]);
