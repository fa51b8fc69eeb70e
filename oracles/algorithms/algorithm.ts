import type { KeyObject } from "node:crypto";

/** The members of a JWK that verification needs. */
export type Jwk = Record<string, string>;

/** The output size of a SHA-2 function, as the name of a JWS algorithm gives it. */
export const HASH_SIZES = [256, 384, 512] as const;
export type HashBits = (typeof HASH_SIZES)[number];

/** The arguments of a signature verification. `key` is in the algorithm's raw form. */
export interface Signed {
  signature: Buffer;
  message: Buffer;
  key: Buffer;
}

export type SignatureCheck = (signed: Signed) => boolean;

/** The verifying half of a signature algorithm. */
export interface Algorithm {
  /** Its JWS `alg`. */
  name: string;
  /** One secret both signs and verifies, so the key must never be published. */
  isSymmetric: boolean;
  /** Another `alg` for it, which is open. */
  synonym?: string;
  /** The multicodec code of its public keys as a varint, which begins a `did:key`. Empty if it has none. */
  multicodec: Buffer;
  verify: SignatureCheck;
  toJwk(key: Buffer): Jwk;
  /** The raw form of a key, or undefined if it is not for this algorithm. */
  toRawKey(key: KeyObject): Buffer | undefined;
  /** The shortest form of a raw key, where there are several. */
  compress?(key: Buffer): Buffer;
  /** Converts any byte form of a key to the raw form. Undefined if `bytes` is not a key. */
  expand(bytes: Buffer): Buffer | undefined;
  /** For ECDSA: both S and its negation verify, and some libraries take only the lower one. */
  hasHighS?(signature: Buffer): boolean;
  /** Its usual libraries require the lower S, so a high S is open. */
  mayRequireLowS?: boolean;
  /** For RSASSA-PSS: verifies with a salt of any length, as many libraries do. */
  verifyWithAnySalt?: SignatureCheck | undefined;
  /**
   * Predicates for keys and signatures on which correct libraries disagree, and the most lenient verification of such a
   * signature.
   */
  edgeCases?: { key(key: Buffer): boolean; signature(signature: Buffer): boolean; verify: SignatureCheck };
  /**
   * Verifies with an independent library. Undefined for inputs on which that library is known to deviate from the RFC.
   */
  witness(signed: Signed): Promise<boolean | undefined>;
}
