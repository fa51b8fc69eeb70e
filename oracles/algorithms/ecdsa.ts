import { createPublicKey, ECDH, verify } from "node:crypto";
import memoize from "memoize";
import type { Algorithm } from "./algorithm.js";
import { fromBigEndian } from "./big-endian.js";
import { type Curve, P256 } from "./curves.js";

/** ECDSA, RFC 7518 3.4. The raw key is an uncompressed SEC 1 point. */
export function createEcdsa(curve: Curve): Algorithm {
  const { crv, opensslName, scalarBytes } = curve;
  const hashName = `sha${curve.hashBits}`;
  const toJwk = (key: Buffer) => ({
    crv,
    kty: "EC",
    x: key.toString("base64url", 1, 1 + scalarBytes),
    y: key.toString("base64url", 1 + scalarBytes),
  });
  // Importing a key is slower than verifying, so the result is cached for the lifetime of the buffer.
  const importPublicKey = memoize((key: Buffer) => createPublicKey({ key: toJwk(key), format: "jwk" }), {
    cache: new WeakMap(),
  });
  const convertPoint = (key: Buffer, format: "compressed" | "uncompressed") =>
    ECDH.convertKey(key, opensslName, undefined, undefined, format) as Buffer;

  return {
    name: curve.alg,
    isSymmetric: false,
    multicodec: Buffer.from(curve.multicodec),
    verify: ({ signature, message, key }) =>
      signature.length === 2 * scalarBytes &&
      verify(hashName, message, { key: importPublicKey(key), dsaEncoding: "ieee-p1363" }, signature),
    toJwk,
    toRawKey(key) {
      if (key.asymmetricKeyDetails?.namedCurve !== opensslName) return undefined;
      const { x = "", y = "" } = key.export({ format: "jwk" });
      return Buffer.concat([Buffer.of(4), Buffer.from(x, "base64url"), Buffer.from(y, "base64url")]);
    },
    hasHighS: (signature) => fromBigEndian(signature.subarray(scalarBytes)) > curve.order / 2n,
    mayRequireLowS: curve.mayRequireLowS,
    compress: (key) => convertPoint(key, "compressed"),
    expand(bytes) {
      try {
        return bytes.length > scalarBytes ? convertPoint(bytes, "uncompressed") : undefined;
      } catch {
        return undefined;
      }
    },
    witness: async ({ signature, message, key }) =>
      signature.length === 2 * scalarBytes
        ? curve.loadNoble().verify(signature, message, key, { lowS: false })
        : undefined,
  };
}

export const es256 = createEcdsa(P256);
