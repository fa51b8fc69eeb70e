import { createPublicKey } from "node:crypto";
import type { HashBits } from "../../oracles/algorithms/algorithm.js";
import { fromBigEndian, toBigEndian } from "../../oracles/algorithms/big-endian.js";
import { getModulus, MIN_MODULUS_BITS, type RsaFamily } from "../../oracles/algorithms/rsa.js";
import { defineFeature } from "../feature.js";
import type { Plan } from "../plan.js";
import {
  type AlgorithmFeatures,
  createSignatureEditFeature,
  FILLED,
  flipBit,
  hasZeroAt,
  LEADING_ZERO_DROPPED,
  listRelatedAlgorithms,
} from "./alterations.js";

const addModulus = (signature: Buffer, key: Buffer) => fromBigEndian(signature) + fromBigEndian(getModulus(key));

const createSaltLengthFeature = (hashBytes: number) =>
  defineFeature<Plan, number>({
    name: "other-salt-length",
    open: true,
    what: "whose PSS salt is not as long as the hash",
    clause: "Open: RFC 7518 3.5 gives the length of the salt, but many libraries take it from the signature",
    variants: {
      "no salt": 0,
      "20 bytes": 20,
      "the longest for 2,048 bits": MIN_MODULUS_BITS / 8 - hashBytes - 2,
    },
    edit(plan, saltLength) {
      plan.scheme = { saltLength };
    },
  });

export function createRsaFeatures(family: RsaFamily, hashBits: HashBits): AlgorithmFeatures {
  const alg = `${family}${hashBits}`;
  const clause = `RFC 8017 ${family === "PS" ? "8.1.2" : "8.2.2"}: a signature is as long as the modulus, is below it, and verifies under the issuer's key`;
  return {
    clause,
    // The variant numbers of RS256 are in stored findings.
    relatedSchemes: alg === "RS256" ? ["RS384", "PS256", "RS512"] : listRelatedAlgorithms(alg, "RS", "PS"),
    keyEncodings: {
      "its PKCS #1 PEM": (pem) => createPublicKey(pem).export({ type: "pkcs1", format: "pem" }),
      "its PKCS #1 DER": (pem) => createPublicKey(pem).export({ type: "pkcs1", format: "der" }),
    },
    flips: { "near the start": flipBit(0, 256), "near the end": flipBit(1792, 256) },
    replacements: {
      ...FILLED,
      "the number one": ({ length }) => toBigEndian(1n, length),
      "the modulus": (_signature, _pick, key) => getModulus(key),
    },
    truncations: { "a leading zero dropped": LEADING_ZERO_DROPPED },
    paddings: {},
    edgeBytes: { "it begins with 0x00": hasZeroAt(0), "it ends with 0x00": hasZeroAt(-1) },
    violations: [
      createSignatureEditFeature(
        {
          name: "signature-plus-modulus",
          severity: "low",
          what: "whose signature has the modulus added to it",
          clause,
          hint: "Refuse a signature that is not below the modulus, before the exponentiation reduces it.",
        },
        {
          "S + N": {
            needs: (signature, key) => addModulus(signature, key) >> BigInt(8 * signature.length) === 0n,
            alter: (signature, _, key) =>
              toBigEndian(BigInt.asUintN(8 * signature.length, addModulus(signature, key)), signature.length),
          },
        },
      ),
    ],
    others: family === "PS" ? [createSaltLengthFeature(hashBits / 8)] : [],
  };
}
