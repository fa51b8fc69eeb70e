import memoize from "memoize";
import { P384, P521, SECP256K1 } from "../../oracles/algorithms/curves.js";
import { TRUSTED_P384, TRUSTED_P521, TRUSTED_SECP256K1 } from "./chosen-keys.js";
import { createEcdsaDescriptor } from "./ecdsa-signer.js";
import { ed25519Descriptor } from "./ed25519-signer.js";
import { createEs256Descriptor } from "./es256-signer.js";
import { createHmacDescriptor } from "./hmac-signer.js";
import { createRsaDescriptor } from "./rsa-signer.js";
import type { AlgorithmDescriptor } from "./signer.js";

/** Of the algorithms that one key fits, the first is its default. */
const FACTORIES = {
  EdDSA: () => ed25519Descriptor,
  // RFC 9864.
  Ed25519: () => ({ ...ed25519Descriptor, name: "Ed25519", synonym: "EdDSA" }),
  ES256: createEs256Descriptor,
  ES384: () => createEcdsaDescriptor(P384, TRUSTED_P384),
  ES512: () => createEcdsaDescriptor(P521, TRUSTED_P521),
  ES256K: () => createEcdsaDescriptor(SECP256K1, TRUSTED_SECP256K1),
  RS256: () => createRsaDescriptor("RS", 256),
  RS384: () => createRsaDescriptor("RS", 384),
  RS512: () => createRsaDescriptor("RS", 512),
  PS256: () => createRsaDescriptor("PS", 256),
  PS384: () => createRsaDescriptor("PS", 384),
  PS512: () => createRsaDescriptor("PS", 512),
  HS256: () => createHmacDescriptor(256),
  HS384: () => createHmacDescriptor(384),
  HS512: () => createHmacDescriptor(512),
} satisfies Record<string, () => AlgorithmDescriptor>;

export type AlgorithmName = keyof typeof FACTORIES;
export const ALGORITHM_NAMES = Object.keys(FACTORIES) as AlgorithmName[];

/** Each descriptor is created on first access, so that start-up does no work for an unused algorithm. */
export const ALGORITHMS = Object.defineProperties(
  {},
  Object.fromEntries(ALGORITHM_NAMES.map((name) => [name, { enumerable: true, get: memoize(FACTORIES[name]) }])),
) as Readonly<Record<AlgorithmName, AlgorithmDescriptor>>;
