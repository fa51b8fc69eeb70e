import { hash } from "node:crypto";
import memoize from "memoize";
import type { Algorithm, SignatureCheck } from "./algorithm.js";
import { sodium } from "./sodium.js";

export const SIGNATURE_BYTES = 64;
export const KEY_BYTES = 32;
export const FIELD_PRIME = 2n ** 255n - 19n;
export const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
export const ORDER_8_Y = 0x7a03ac9277fdc74ec6cc392cfa53202a0f67100d760b3cba4fd84d3d706a17c7n;
const SMALL_ORDER_Y = [0n, 1n, FIELD_PRIME - 1n, ORDER_8_Y, FIELD_PRIME - ORDER_8_Y];
/**
 * Bytes 1 and 2 of the small-order points, which also match every non-canonical y. They rule out almost every R without
 * a bigint.
 */
const SMALL_ORDER_R_MARKERS = SMALL_ORDER_Y.map((y) => Number((y >> 8n) & 0xffffn));

/** RFC 8410: the DER that precedes the 32 key bytes. */
export const SPKI_PREFIX = Buffer.from("302a300506032b6570032100", "hex");

/** Checks the length first, because libsodium's binding ignores a 65th byte. */
export const verifySignature: SignatureCheck = ({ signature, message, key }) =>
  signature.length === SIGNATURE_BYTES && sodium.crypto_sign_verify_detached(signature, message, key);

/** A canonical point of prime order. */
export const isPrimeOrderPoint = (key: Buffer): boolean => sodium.crypto_core_ed25519_is_valid_point(key);

/** R is of small order or not canonical, which libsodium refuses and RFC 8032 in part allows. */
export function hasSmallOrderOrNonCanonicalR(signature: Buffer): boolean {
  if (signature.length !== SIGNATURE_BYTES || !SMALL_ORDER_R_MARKERS.includes(signature.readUint16LE(1))) return false;
  const y = BigInt.asUintN(255, fromLittleEndian(signature.subarray(0, 32)));
  return y >= FIELD_PRIME || SMALL_ORDER_Y.includes(y);
}

export const fromLittleEndian = (bytes: Buffer): bigint => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);

export const toLittleEndian = (value: bigint): Buffer =>
  Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse();

/**
 * Cofactored RFC 8032 5.1.7 for a prime-order key. The cofactor cancels a small-order R, which leaves [S]B = [k]A.
 * OpenSSL is not used, because its versions disagree on such an R.
 */
const verifyWithSmallOrderR: SignatureCheck = ({ signature, message, key }) => {
  const s = fromLittleEndian(signature.subarray(KEY_BYTES));
  if (s === 0n || s >= GROUP_ORDER) return false;
  const digest = hash("sha512", Buffer.concat([signature.subarray(0, KEY_BYTES), key, message]), "buffer");
  const [left, right] = [Buffer.alloc(KEY_BYTES), Buffer.alloc(KEY_BYTES)];
  sodium.crypto_scalarmult_ed25519_base_noclamp(left, toLittleEndian(s));
  sodium.crypto_scalarmult_ed25519_noclamp(right, toLittleEndian(fromLittleEndian(digest) % GROUP_ORDER), key);
  return left.equals(right);
};

const toJwk = (key: Buffer) => ({ crv: "Ed25519", kty: "OKP", x: key.toString("base64url") });

/** Ed25519, RFC 8032. The raw key is its 32 bytes. */
export const ed25519: Algorithm = {
  name: "EdDSA",
  isSymmetric: false,
  // RFC 9864 gives EdDSA with this curve an `alg` of its own.
  synonym: "Ed25519",
  multicodec: Buffer.from([0xed, 0x01]),
  verify: verifySignature,
  toJwk,
  toRawKey: (key) =>
    key.asymmetricKeyType === "ed25519" ? Buffer.from(String(key.export({ format: "jwk" }).x), "base64url") : undefined,
  expand: (bytes) => (bytes.length === KEY_BYTES ? bytes : undefined),
  edgeCases: {
    key: memoize((key: Buffer) => key.length !== KEY_BYTES || !isPrimeOrderPoint(key), { cache: new WeakMap() }),
    signature: hasSmallOrderOrNonCanonicalR,
    verify: verifyWithSmallOrderR,
  },
  async witness({ signature, message, key }) {
    if (signature.length !== SIGNATURE_BYTES || key.length !== KEY_BYTES) return undefined;
    // TweetNaCl accepts S + L, which RFC 8032 5.1.7 forbids.
    if (fromLittleEndian(signature.subarray(32)) >= GROUP_ORDER) return undefined;
    return (await import("tweetnacl")).default.sign.detached.verify(message, signature, key);
  },
};
