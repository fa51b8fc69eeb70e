import { type Algorithm, HASH_SIZES } from "../../oracles/algorithms/algorithm.js";
import { BAD_SIGNATURE, defineFeature, type Feature, type FeatureInfo } from "../feature.js";
import type { HeaderPlan } from "../jws/jws-plan.js";
import type { Plan, RelatedAlgorithm } from "../plan.js";

export interface Alteration {
  /** `key` is the signer's public key. */
  alter(signature: Buffer, pick: number, key: Buffer): Buffer;
  /** A predicate that the signature must satisfy before it is altered. */
  needs?(signature: Buffer, key: Buffer): boolean;
}

export type Alterations = Record<string, Alteration | Alteration["alter"]>;

/** The algorithm-specific variants of the shared signature features. */
export interface AlgorithmFeatures {
  clause: string;
  flips: Alterations;
  replacements: Alterations;
  truncations: Alterations;
  paddings: Alterations;
  /** Labelled predicates for valid signatures with bytes that faulty code drops. */
  edgeBytes: Record<string, (signature: Buffer) => boolean>;
  /** Algorithm-specific violations, which follow `signature-bit-flipped` in the catalog. */
  violations: Feature<Plan>[];
  /** Algorithm-specific valid and open features, which come last in the catalog. */
  others: Feature<Plan>[];
  /** Algorithm-specific violations that need a JWS header. */
  headerViolations?: Feature<HeaderPlan>[];
  /** Other algorithms that can sign with its keys. */
  relatedSchemes: RelatedAlgorithm[];
  /** The encodings of a public key that only this algorithm has, by their labels. */
  keyEncodings?: Record<string, (pem: string) => string | Buffer>;
}

export type AlgorithmWithFeatures = Algorithm & { features: AlgorithmFeatures };

/** The algorithms of `families` with each hash function, other than `alg`. */
export const listRelatedAlgorithms = (alg: string, ...families: ("ES" | "HS" | "PS" | "RS")[]): RelatedAlgorithm[] =>
  families.flatMap((family) => HASH_SIZES.map((bits) => `${family}${bits}` as const)).filter((name) => name !== alg);

export const flipBit = (from: number, bits: number): Alteration["alter"] => {
  return (signature, pick) => {
    const bit = from + (pick % bits);
    return Buffer.from(signature.map((byte, index) => (index === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte)));
  };
};

export const hasZeroAt = (index: number) => (signature: Buffer) => signature.at(index) === 0;

export const splitSignature = (signature: Buffer): [Buffer, Buffer] => [
  signature.subarray(0, signature.length / 2),
  signature.subarray(signature.length / 2),
];

export const FILLED: Alterations = {
  "all zeros": ({ length }) => Buffer.alloc(length),
  "all ones": ({ length }) => Buffer.alloc(length, 0xff),
};

/** Replacements for a signature of the form R || S. */
export const PAIR_REPLACEMENTS: Alterations = {
  "R and S swapped": (signature) => Buffer.concat(splitSignature(signature).reverse()),
  "S is zero": (signature) => Buffer.concat([splitSignature(signature)[0]], signature.length),
};

export const LEADING_ZERO_DROPPED: Alteration = { needs: hasZeroAt(0), alter: (signature) => signature.subarray(1) };

export function createSignatureEditFeature(info: FeatureInfo, table: Alterations): Feature<Plan> {
  return defineFeature<Plan, Alterations[string]>({
    ...info,
    ...BAD_SIGNATURE,
    variants: table,
    picks: [255],
    needsSearch: (row) => "needs" in row,
    edit(plan, row, pick = 0) {
      const { alter, needs }: Alteration = typeof row === "function" ? { alter: row } : row;
      plan.signatureEdits.push((signature) => alter(signature, pick, plan.publicKey(plan.signer)));
      if (needs) plan.signaturePredicate = (signature) => needs(signature, plan.publicKey(plan.signer));
    },
  });
}
