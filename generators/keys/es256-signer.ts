import { createECDH, createHmac } from "node:crypto";
import memoize from "memoize";
import type { KeyName } from "../../arbitraries/plan.js";
import { createEcdsaFeatures } from "../../arbitraries/signatures/ecdsa-features.js";
import { fromBigEndian, toBigEndian } from "../../oracles/algorithms/big-endian.js";
import { P256 } from "../../oracles/algorithms/curves.js";
import { es256 } from "../../oracles/algorithms/ecdsa.js";
import { getKeyLabels, TRUSTED_P256 } from "./chosen-keys.js";
import { invertModulo } from "./modular-inverse.js";
import {
  type AlgorithmDescriptor,
  computeDigest,
  deriveFixedKey,
  getHashBits,
  getNonce,
  type KeyPair,
} from "./signer.js";

const { order: CURVE_ORDER, scalarBytes: SCALAR_BYTES } = P256;

const encodeScalar = (scalar: bigint) => toBigEndian(scalar, SCALAR_BYTES);

const getMultiplier = memoize(() => createECDH(P256.opensslName));

/** Uses ECDH for the scalar multiplication, because OpenSSL's signing API always draws a random nonce. */
function multiplyBasePoint(scalar: Buffer): Buffer {
  getMultiplier().setPrivateKey(scalar);
  return getMultiplier().getPublicKey();
}

/** RFC 6979 3.2, for a digest of at least 32 bytes. */
function* generateNonces(hashName: string, privateKey: Buffer, z: bigint, size: number): Generator<Buffer> {
  const computeHmac = (key: Buffer, ...parts: Buffer[]) =>
    createHmac(hashName, key).update(Buffer.concat(parts)).digest();
  let v: Buffer = Buffer.alloc(size, 1);
  let k: Buffer = Buffer.alloc(size);
  for (const separator of [0, 1]) {
    k = computeHmac(k, v, Buffer.of(separator), privateKey, encodeScalar(z));
    v = computeHmac(k, v);
  }
  for (;;) {
    v = computeHmac(k, v);
    yield v.subarray(0, SCALAR_BYTES);
    k = computeHmac(k, v, Buffer.of(0));
    v = computeHmac(k, v);
  }
}

const isScalar = (value: bigint) => value > 0n && value < CURVE_ORDER;

const toScalar = (hashed: Buffer) => fromBigEndian(hashed.subarray(0, SCALAR_BYTES)) % CURVE_ORDER;

/** The x coordinate of a multiple of the base point, as a scalar. */
const getMultipleX = (scalar: Buffer) => toScalar(multiplyBasePoint(scalar).subarray(1));

function fromScalar(privateKey: Buffer): KeyPair {
  const d = fromBigEndian(privateKey);
  /** (z + rd) / divisor, which maps the nonce to S, and S to the nonce. */
  const solveEquation = (z: bigint, r: bigint, divisor: bigint) =>
    (invertModulo(divisor, CURVE_ORDER) * (z + r * d)) % CURVE_ORDER;
  return {
    publicKey: multiplyBasePoint(privateKey),
    /** Returns the low-S form, which every verifier accepts. */
    sign(message, scheme) {
      const hashName = `sha${getHashBits(scheme) ?? 256}`;
      const hashed = computeDigest(hashName, message);
      const z = toScalar(hashed);
      const chosenNonce = getNonce(scheme);
      const candidates =
        chosenNonce !== undefined
          ? [encodeScalar(chosenNonce)]
          : generateNonces(hashName, privateKey, z, hashed.length);
      for (const nonce of candidates) {
        const k = fromBigEndian(nonce);
        if (!isScalar(k)) continue;
        const r = getMultipleX(nonce);
        const s = solveEquation(z, r, k);
        if (isScalar(r) && isScalar(s))
          return Buffer.concat([encodeScalar(r), encodeScalar(s > CURVE_ORDER / 2n ? CURVE_ORDER - s : s)]);
      }
      throw new Error("no nonce gave a signature");
    },
    /**
     * SEC 1 4.1.4 in full, for any signature under a key Q = [d]G whose scalar we hold. [z/s]G + [r/s]Q is then
     * [(z + rd)/s]G, which takes a third of the time.
     */
    verify({ signature, message }) {
      if (signature.length !== 2 * SCALAR_BYTES) return false;
      const r = fromBigEndian(signature.subarray(0, SCALAR_BYTES));
      const s = fromBigEndian(signature.subarray(SCALAR_BYTES));
      if (!isScalar(r) || !isScalar(s)) return false;
      const k = solveEquation(toScalar(computeDigest("sha256", message)), r, s);
      return isScalar(k) && getMultipleX(encodeScalar(k)) === r;
    },
  };
}

export const createEs256Descriptor = (): AlgorithmDescriptor => ({
  ...es256,
  features: createEcdsaFeatures(P256),
  additionalKeys: getKeyLabels(TRUSTED_P256),
  getTestKey: memoize((name: KeyName) => deriveFixedKey(name, fromScalar, TRUSTED_P256[name])),
  importKeyPair: (privateKey) => fromScalar(Buffer.from(String(privateKey.export({ format: "jwk" }).d), "base64url")),
});
