import { constants, createHmac, type KeyObject, timingSafeEqual, verify } from "node:crypto";

interface Scheme {
  /** The key's type, or for ECDSA its curve, as `node:crypto` names it. */
  keyType: string;
  verify(data: Buffer, signature: Buffer, key: KeyObject): boolean;
}

const createHmacScheme = (bits: number): Scheme => ({
  keyType: "secret",
  verify: (data, signature, key) =>
    signature.length === bits / 8 && timingSafeEqual(signature, createHmac(`sha${bits}`, key).update(data).digest()),
});

// OpenSSL left-pads a short RSA-PSS signature, so the length is checked here.
const createRsaScheme = (bits: number, padding: number): Scheme => ({
  keyType: "rsa",
  verify: (data, signature, key) =>
    signature.length === Math.ceil((key.asymmetricKeyDetails?.modulusLength ?? 0) / 8) &&
    verify(`sha${bits}`, data, { key, padding, saltLength: bits / 8 }, signature),
});

const createEcdsaScheme = (bits: number, curve: string, signatureLength: number): Scheme => ({
  keyType: curve,
  verify: (data, signature, key) =>
    signature.length === signatureLength && verify(`sha${bits}`, data, { key, dsaEncoding: "ieee-p1363" }, signature),
});

const ED25519: Scheme = {
  keyType: "ed25519",
  verify: (data, signature, key) => signature.length === 64 && verify(null, data, key, signature),
};

const SCHEMES = {
  HS256: createHmacScheme(256),
  HS384: createHmacScheme(384),
  HS512: createHmacScheme(512),
  RS256: createRsaScheme(256, constants.RSA_PKCS1_PADDING),
  RS384: createRsaScheme(384, constants.RSA_PKCS1_PADDING),
  RS512: createRsaScheme(512, constants.RSA_PKCS1_PADDING),
  PS256: createRsaScheme(256, constants.RSA_PKCS1_PSS_PADDING),
  PS384: createRsaScheme(384, constants.RSA_PKCS1_PSS_PADDING),
  PS512: createRsaScheme(512, constants.RSA_PKCS1_PSS_PADDING),
  ES256: createEcdsaScheme(256, "prime256v1", 64),
  ES384: createEcdsaScheme(384, "secp384r1", 96),
  ES512: createEcdsaScheme(512, "secp521r1", 132),
  ES256K: createEcdsaScheme(256, "secp256k1", 64),
  EdDSA: ED25519,
  Ed25519: ED25519,
};

export type Algorithm = keyof typeof SCHEMES;

export const isAlgorithm = (name: unknown): name is Algorithm =>
  typeof name === "string" && Object.hasOwn(SCHEMES, name);

/** Returns false, and does not throw, if `key` is not of the type that `alg` needs. */
export function verifySignature(alg: Algorithm, data: Buffer, signature: Buffer, key: KeyObject): boolean {
  const keyType = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? key.type;
  return keyType === SCHEMES[alg].keyType && SCHEMES[alg].verify(data, signature, key);
}
