import type { CacheProbe } from "../../arbitraries/cache-features.js";
import type { Decoy, Decoys } from "../../arbitraries/checks/decoys.js";
import type { Feature, Severity } from "../../arbitraries/feature.js";
import { createAlgCheckFeatures, createCritFeatures } from "../../arbitraries/jws/header-features.js";
import type { HeaderPlan } from "../../arbitraries/jws/jws-plan.js";
import { createKeyFeatures } from "../../arbitraries/jws/key-features.js";
import type { Plan } from "../../arbitraries/plan.js";
import { updateAtPointer } from "../../arbitraries/pointer-edits.js";
import { createDuplicateMember } from "../../arbitraries/serialization.js";
import { createEdgeByteFeature, createSignatureFeatures } from "../../arbitraries/signatures/signature-features.js";
import type { KeySet } from "../../generators/keys/key-set.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import type { NamedKey } from "../contract-keys.js";

export interface JwsKeys {
  keys: KeySet;
  /** The policy's keys. The first signs the baseline credential. */
  trusted: readonly NamedKey[];
  /** A kid may name a key that the verifier can resolve for itself, without that being a forgery. */
  resolvesKids?: boolean;
  /** Another name of the same algorithm is a violation, and not open. */
  rejectsAlgSynonym?: boolean;
}

export const JWS_CHECKS: Record<string, Severity> = {
  syntax: "low",
  alg: "low",
  crit: "high",
  kid: "high",
  signature: "critical",
};

export const JWS_SUGGESTED_SKIPS = { "unknown-crit": "crit", "other-trusted-key": "kid", "high-s": "high-s" };

/** The features of the checks `alg`, `crit`, `kid` and `signature`, for any JWS, attached or detached. */
export function createJwsHeaderFeatures<P extends HeaderPlan>(
  { keys, trusted, resolvesKids, rejectsAlgSynonym }: JwsKeys,
  decoys: Decoys<P>,
): Feature<P>[] {
  const { algorithm, additionalKeys } = keys;
  const additional = trusted
    .slice(1)
    .flatMap(({ name, kid }) => (name ? { name, kid, label: additionalKeys[name] ?? kid } : []));
  return [
    createEdgeByteFeature(algorithm),
    ...createKeyFeatures(algorithm, additional, !resolvesKids),
    ...createSignatureFeatures(algorithm),
    ...(algorithm.features.headerViolations ?? []),
    ...createCritFeatures(algorithm),
    ...createAlgCheckFeatures(algorithm, decoys, !rejectsAlgSynonym),
  ];
}

/** A forgery that may poison a verifier's key cache under the trusted key's name. */
export const createHeaderKeyProbe = ({ algorithm }: KeySet): Record<string, CacheProbe<HeaderPlan>> => ({
  "signed by another key, which the header holds": [
    "key-in-header",
    "signature",
    (plan) => {
      plan.signer = "stranger";
      plan.header.jwk = algorithm.toJwk(plan.publicKey("stranger"));
    },
  ],
});

/** If a parser must keep the last duplicate, the first is also a decoy. */
export const addEarlierDuplicate: Decoy<Plan> = (_, root, at, good) =>
  updateAtPointer(root, at, (bad) => createDuplicateMember(getLastToken(at), good, bad));
