import memoize from "memoize";
import type { KeyName, Scheme } from "../../arbitraries/plan.js";
import { ED25519_FEATURES } from "../../arbitraries/signatures/ed25519-features.js";
import type { Signed } from "../../oracles/algorithms/algorithm.js";
import {
  ed25519,
  fromLittleEndian,
  GROUP_ORDER,
  KEY_BYTES,
  ORDER_8_Y,
  SIGNATURE_BYTES,
  toLittleEndian,
} from "../../oracles/algorithms/ed25519.js";
import { sodium } from "../../oracles/algorithms/sodium.js";
import { CHOSEN_ED25519, getKeyLabels, hasChosenBytes, TRUSTED_ED25519 } from "./chosen-keys.js";
import { type AlgorithmDescriptor, computeDigest, deriveFixedKey, getNonce, type KeyPair } from "./signer.js";

const IDENTITY = toLittleEndian(1n);

/** ca-test-2's private key, which the UTA suite publishes on purpose. Never trust it in production. */
const PRIMARY_SEED = Buffer.from("MC4CAQAwBQYDK2VwBCIEID4A+aNSAN8hpnrrcmIEUztqqWXBuuTvzPR57TnANAMa", "base64").subarray(
  -KEY_BYTES,
);

const hashToScalar = (...parts: Buffer[]): bigint =>
  fromLittleEndian(computeDigest("sha512", Buffer.concat(parts))) % GROUP_ORDER;

/** RFC 8032 5.1.5. */
function toScalar(seed: Buffer): bigint {
  const bits = fromLittleEndian(computeDigest("sha512", seed));
  return (BigInt.asUintN(254, bits & ~7n) | (1n << 254n)) % GROUP_ORDER;
}

/** libsodium refuses the scalar 0. */
function multiplyBasePoint(scalar: bigint): Buffer {
  const point = Buffer.from(IDENTITY);
  if (scalar > 0n) sodium.crypto_scalarmult_ed25519_base_noclamp(point, toLittleEndian(scalar));
  return point;
}

/** RFC 8032 5.1.6 with a public nonce. Such a signature reveals the private scalar. */
function signWithNonce(publicKey: Buffer, scalar: bigint, message: Buffer, nonce: bigint): Buffer {
  const r = multiplyBasePoint(nonce);
  return Buffer.concat([r, toLittleEndian((nonce + hashToScalar(r, publicKey, message) * scalar) % GROUP_ORDER)]);
}

class SeededPair implements KeyPair {
  readonly publicKey = Buffer.allocUnsafe(KEY_BYTES);
  readonly #secretKey = Buffer.allocUnsafe(2 * KEY_BYTES);
  #scalar: bigint | undefined;

  constructor(seed: Buffer) {
    sodium.crypto_sign_seed_keypair(this.publicKey, this.#secretKey, seed);
  }

  sign(message: Buffer, scheme?: Scheme): Buffer {
    const nonce = getNonce(scheme);
    if (nonce !== undefined) return signWithNonce(this.publicKey, this.scalar(), message, nonce);
    const signature = Buffer.allocUnsafe(SIGNATURE_BYTES);
    sodium.crypto_sign_detached(signature, message, this.#secretKey);
    return signature;
  }

  /**
   * RFC 8032 5.1.7 in full, for any signature under a key A = [a]B whose scalar we hold. [S]B = R + [k]A is then
   * [S - ka]B = R, which takes under half the time. Like libsodium, it refuses the identity as R.
   */
  verify({ signature, message }: Signed): boolean {
    if (signature.length !== SIGNATURE_BYTES) return false;
    const r = signature.subarray(0, KEY_BYTES);
    const s = fromLittleEndian(signature.subarray(KEY_BYTES));
    const nonce = (s + (GROUP_ORDER - hashToScalar(r, this.publicKey, message)) * this.scalar()) % GROUP_ORDER;
    return s < GROUP_ORDER && nonce > 0n && multiplyBasePoint(nonce).equals(r);
  }

  private scalar(): bigint {
    this.#scalar ??= toScalar(this.#secretKey.subarray(0, KEY_BYTES));
    return this.#scalar;
  }
}

const fromSeed = (seed: Buffer) => new SeededPair(seed);

/** A key pair that no seed generates. It derives from the published test key, never from a user's key. */
const fromScalar = (publicKey: Buffer, scalar: bigint): KeyPair => ({
  publicKey,
  isEdgeCase: true,
  sign: (message, scheme) => signWithNonce(publicKey, scalar, message, getNonce(scheme) ?? hashToScalar(message)),
});

const PER_CASE_KEYS: readonly KeyName[] = ["second", "other", "stranger"];

/**
 * `second` signs valid credentials, so it avoids the byte patterns of the chosen keys: a key-parsing fault then appears
 * under one feature only. The other keys must not change, because the ordinary card modes pin their bytes.
 */
function deriveCaseKey(name: KeyName, serial: string): KeyPair {
  const pair = fromSeed(computeDigest("sha256", serial + name));
  const isAvoided = name === "second" && hasChosenBytes(pair.publicKey);
  return isAvoided ? deriveCaseKey(name, `${serial}+`) : pair;
}

const getSharedKey = memoize((name: KeyName): KeyPair => {
  const primary = fromSeed(PRIMARY_SEED);
  switch (name) {
    case "primary":
      return primary;
    case "identity":
      return fromScalar(IDENTITY, 0n);
    case "negated-primary":
      return fromScalar(
        toLittleEndian(fromLittleEndian(primary.publicKey) ^ (1n << 255n)),
        GROUP_ORDER - toScalar(PRIMARY_SEED),
      );
    case "mixed-order": {
      const publicKey = Buffer.alloc(KEY_BYTES);
      sodium.crypto_core_ed25519_add(publicKey, primary.publicKey, toLittleEndian(ORDER_8_Y));
      return fromScalar(publicKey, toScalar(PRIMARY_SEED));
    }
    default:
      return deriveFixedKey(name, fromSeed, TRUSTED_ED25519[name] ?? CHOSEN_ED25519[name]);
  }
});

export const ed25519Descriptor: AlgorithmDescriptor = {
  ...ed25519,
  features: ED25519_FEATURES,
  additionalKeys: getKeyLabels(TRUSTED_ED25519),
  getTestKey: (name, serial) => (PER_CASE_KEYS.includes(name) ? deriveCaseKey(name, serial) : getSharedKey(name)),
  importKeyPair: (privateKey) => fromSeed(Buffer.from(String(privateKey.export({ format: "jwk" }).d), "base64url")),
};
