import { hash, type KeyObject } from "node:crypto";
import type { KeyName, Scheme } from "../../arbitraries/plan.js";
import type { AlgorithmWithFeatures } from "../../arbitraries/signatures/alterations.js";
import type { SignatureCheck } from "../../oracles/algorithms/algorithm.js";
import type { KeyChoice } from "./chosen-keys.js";

export interface KeyPair {
  /** The public key in the algorithm's raw form. For HMAC it is the secret. */
  publicKey: Buffer;
  /** Deterministic, so that a case can be regenerated. */
  sign(message: Buffer, scheme?: Scheme): Buffer;
  /** Equivalent to `algorithm.verify` for this key, but faster because it uses the private key. */
  verify?: SignatureCheck | undefined;
  /** Libraries disagree on signatures by this key. */
  isEdgeCase?: boolean;
}

/** Everything about a signature algorithm: verification, features, keys and signing. */
export interface AlgorithmDescriptor extends AlgorithmWithFeatures {
  /** The test keys that a policy may trust in addition to the primary key, each with a label for its edge case. */
  additionalKeys: Readonly<Partial<Record<KeyName, string>>>;
  /** A key pair that anyone can derive. Some names give a different key per `serial`. */
  getTestKey(name: KeyName, serial: string): KeyPair;
  importKeyPair(privateKey: KeyObject): KeyPair;
}

/**
 * Decodes a string digest into Node's buffer pool. Requesting a `Buffer` directly allocates off-heap, which is slower.
 */
export const computeDigest = (algorithm: string, data: string | Buffer): Buffer =>
  Buffer.from(hash(algorithm, data, "binary"), "binary");

export const getNonce = (scheme: Scheme | undefined): bigint | undefined =>
  typeof scheme === "object" && "nonce" in scheme ? scheme.nonce : undefined;

/** The size of the hash function that `scheme` names, if it is an algorithm. */
export const getHashBits = (scheme: Scheme | undefined): number | undefined =>
  typeof scheme === "string" ? Number(scheme.slice(2)) : undefined;

/** The first key in a deterministic sequence that matches `choice`. */
export function deriveFixedKey(name: KeyName, fromSeed: (seed: Buffer) => KeyPair, choice?: KeyChoice): KeyPair {
  for (let attempt = choice?.attempt ?? 0; ; attempt++) {
    const pair = fromSeed(computeDigest("sha256", `trustfuzz test key ${name} ${attempt}`));
    if (!choice || choice.hex.test(pair.publicKey.toString("hex"))) return pair;
  }
}
