import { constants, createPublicKey, type KeyObject, verify } from "node:crypto";
import memoize from "memoize";
import type { Algorithm, HashBits, Jwk, SignatureCheck } from "./algorithm.js";
import { fromBigEndian } from "./big-endian.js";
import { importNobleHash } from "./noble-hash.js";

/** The prefix of an `alg`: RSASSA-PKCS1-v1_5 or RSASSA-PSS. */
export type RsaFamily = "RS" | "PS";

/** RFC 7518 3.3. */
export const MIN_MODULUS_BITS = 2048;

const importPublicKey = memoize((key: Buffer) => createPublicKey({ key, format: "der", type: "pkcs1" }), {
  cache: new WeakMap(),
});

const toJwk = (key: Buffer) => importPublicKey(key).export({ format: "jwk" }) as Jwk;

export const getModulus = (key: Buffer): Buffer => Buffer.from(toJwk(key).n ?? "", "base64url");

const getModulusBits = (key: KeyObject) => key.asymmetricKeyDetails?.modulusLength ?? 0;

const toRawKey = (key: KeyObject) =>
  key.asymmetricKeyType === "rsa" && getModulusBits(key) >= MIN_MODULUS_BITS
    ? key.export({ format: "der", type: "pkcs1" })
    : undefined;

function expand(bytes: Buffer): Buffer | undefined {
  try {
    return toRawKey(importPublicKey(bytes));
  } catch {
    return undefined;
  }
}

/** RFC 7518 3.3 and 3.5. The raw key is PKCS #1 DER. */
export function createRsa(family: RsaFamily, hashBits: HashBits): Algorithm {
  const isPss = family === "PS";
  const hashName = `sha${hashBits}`;
  const padding = isPss ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING;
  // RFC 8017 8.1.2 and 8.2.2, step 1: the signature is exactly as long as the modulus.
  const createCheck =
    (saltLength: number): SignatureCheck =>
    ({ signature, message, key }) =>
      signature.length === Math.ceil(getModulusBits(importPublicKey(key)) / 8) &&
      verify(hashName, message, { key: importPublicKey(key), padding, saltLength }, signature);
  return {
    name: `${family}${hashBits}`,
    isSymmetric: false,
    multicodec: Buffer.from([0x85, 0x24]),
    verify: createCheck(constants.RSA_PSS_SALTLEN_DIGEST),
    verifyWithAnySalt: isPss ? createCheck(constants.RSA_PSS_SALTLEN_AUTO) : undefined,
    toJwk,
    toRawKey,
    expand,
    async witness({ signature, message, key }) {
      const [rsa, hash] = await Promise.all([import("micro-rsa-dsa-dh/rsa.js"), importNobleHash(hashBits)]);
      const [n, e] = [fromBigEndian(getModulus(key)), fromBigEndian(Buffer.from(toJwk(key).e ?? "", "base64url"))];
      if (signature.length !== getModulus(key).length || fromBigEndian(signature) >= n) return undefined;
      const scheme = isPss ? rsa.PSS(hash, rsa.mgf1(hash), hashBits / 8) : rsa[`PKCS1_SHA${hashBits}`];
      return scheme.verify({ n, e }, message, signature);
    },
  };
}
