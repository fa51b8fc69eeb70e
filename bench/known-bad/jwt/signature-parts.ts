import { constants, createHmac, createPublicKey, type KeyObject, verify } from "node:crypto";
import { BoundedMap } from "../shared/bounded-map.js";
import type { Members } from "../shared/json.js";

const importedKeys = new BoundedMap<string, KeyObject>();

export function importKey(jwk: Members): KeyObject {
  const id = JSON.stringify(jwk);
  const key = importedKeys.get(id) ?? createPublicKey({ format: "jwk", key: jwk });
  importedKeys.set(id, key);
  return key;
}

const SIGNATURE_BYTES_BY_CURVE: Record<string, number> = { "P-384": 96, "P-521": 132 };

export const getSecret = (jwk: Members): Buffer => Buffer.from(String(jwk.k), "base64url");

/** Undefined if `alg` is no HMAC algorithm. */
export function computeMac(alg: unknown, secret: string | Buffer, message: Buffer): Buffer | undefined {
  const [, bits] = /^HS(256|384|512)$/.exec(String(alg)) ?? [];
  return bits === undefined ? undefined : createHmac(`sha${bits}`, secret).update(message).digest();
}

/** Throws on a signature of the wrong length, as many libraries do, unless it is a MAC. RFC 7518, sections 3.2 to 3.5. */
export function verifyBytes(alg: unknown, jwk: Members, message: Buffer, signature: Buffer): boolean {
  if (jwk.kty === "oct") return computeMac(alg, getSecret(jwk), message)?.equals(signature) ?? false;
  const key = importKey(jwk);
  const length = SIGNATURE_BYTES_BY_CURVE[String(jwk.crv)] ?? (key.asymmetricKeyDetails?.modulusLength ?? 512) / 8;
  if (signature.length !== length) throw new RangeError("wrong length");
  if (alg === "EdDSA" || alg === "Ed25519") return verify(null, message, key, signature);
  const [, family, bits] = /^(ES|RS|PS)(256|384|512)$/.exec(alg === "ES256K" ? "ES256" : String(alg)) ?? [];
  const padding = family === "PS" ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING;
  return bits !== undefined && verify(`sha${bits}`, message, { key, padding, dsaEncoding: "ieee-p1363" }, signature);
}
