import { fromBigEndian, toBigEndian } from "../../oracles/algorithms/big-endian.js";
import { type Curve, P256, P521 } from "../../oracles/algorithms/curves.js";
import { OPEN_HINT } from "../clauses.js";
import { encodeDerValue } from "../der.js";
import { defineFeature } from "../feature.js";
import type { Plan } from "../plan.js";
import type { AlgorithmFeatures } from "./alterations.js";
import {
  createSignatureEditFeature,
  FILLED,
  flipBit,
  hasZeroAt,
  LEADING_ZERO_DROPPED,
  listRelatedAlgorithms,
  PAIR_REPLACEMENTS,
  splitSignature,
} from "./alterations.js";
import { createChosenNonceFeature } from "./chosen-nonce-feature.js";

/** RFC 3279 2.2.3: a sequence of two minimally encoded signed integers. */
function encodeDer(signature: Buffer): Buffer {
  const integers = splitSignature(signature)
    .map(fromBigEndian)
    .map((scalar) => toBigEndian(scalar, (scalar.toString(2).length >> 3) + 1));
  return encodeDerValue(0x30, ...integers.map((integer) => encodeDerValue(0x02, integer)));
}

/** Only the P-256 signer takes a nonce. */
const createP256NonceFeature = (clause: string) =>
  createChosenNonceFeature(
    {
      what: "whose signature has an R with unusual first bytes",
      clause,
      hint: "To convert R and S to DER, drop all leading zero bytes, and then add one zero byte if the first byte is 0x80 or more.",
    },
    {
      "R begins with 0x80": 94,
      "R begins with 0x00 0x55": 379,
      "R begins with 0x00 0x80": 59482,
      "R begins with 0x00 0x00": 40393,
      "R begins with 0xff 0xff": 7362,
      "R begins with 0x00 0x01, which is shortest in base58": 23335,
    },
  );

function listEdgeBytes(curve: Curve): AlgorithmFeatures["edgeBytes"] {
  const { scalarBytes } = curve;
  const startsWith = (offset: number, prefix: number) => (signature: Buffer) =>
    signature.readUint16BE(offset) === prefix;
  // The first byte of a P-521 scalar holds one bit, so it is zero in every other R and in every low S.
  if (curve === P521) {
    return {
      "R begins with 0x00 0x00": startsWith(0, 0),
      "S begins with 0x00 0x00": startsWith(scalarBytes, 0),
      "S ends with 0x00": hasZeroAt(-1),
      "S begins with 0x00 0x80": startsWith(scalarBytes, 0x80),
    };
  }
  return {
    "R begins with 0x00": hasZeroAt(0),
    "S begins with 0x00": hasZeroAt(scalarBytes),
    "S ends with 0x00": hasZeroAt(-1),
    "R begins with 0x30, as DER does": (signature) => signature[0] === 0x30,
    ...(curve !== P256 && { "R begins with 0x80": (signature: Buffer) => signature[0] === 0x80 }),
  };
}

export function createEcdsaFeatures(curve: Curve): AlgorithmFeatures {
  const { alg, crv, scalarBytes, order } = curve;
  const clause = `RFC 7518 3.4 and SEC 1 4.1.4: a signature is R and S in ${scalarBytes} bytes each, both from 1 to below the order of ${crv}, and it verifies under the issuer's key`;
  const withScalars =
    (edit: (r: bigint, s: bigint) => bigint[], length = scalarBytes) =>
    (signature: Buffer) => {
      const [r, s] = splitSignature(signature).map(fromBigEndian) as [bigint, bigint];
      return Buffer.concat(edit(r, s).map((scalar) => toBigEndian(scalar, length)));
    };
  const scalarBits = 8 * scalarBytes;
  const createEditFeature = (name: string, what: string, hint: string, table: AlgorithmFeatures["flips"]) =>
    createSignatureEditFeature({ name, severity: "low", what, clause, hint }, table);

  return {
    clause,
    relatedSchemes: listRelatedAlgorithms(`ES${curve.hashBits}`, "ES"),
    // A pick selects one of 256 bits, so these are the last 32 bytes of each scalar.
    flips: { "in R": flipBit(scalarBits - 256, 256), "in S": flipBit(2 * scalarBits - 256, 256) },
    replacements: {
      ...FILLED,
      ...PAIR_REPLACEMENTS,
      "R is zero": withScalars((_, s) => [0n, s]),
      "R and S are the group order": withScalars(() => [order, order]),
      "R is the group order": withScalars((_, s) => [order, s]),
      "S is the group order": withScalars((r) => [r, order]),
      "R and S are one": withScalars(() => [1n, 1n]),
    },
    truncations: {
      "the leading zero of R dropped": LEADING_ZERO_DROPPED,
      "the leading zero of S dropped": {
        needs: hasZeroAt(scalarBytes),
        alter: (signature) => Buffer.concat([splitSignature(signature)[0], signature.subarray(scalarBytes + 1)]),
      },
    },
    paddings: {
      "a zero byte before R and before S": withScalars((r, s) => [r, s], scalarBytes + 1),
      "a zero byte before S": (signature) =>
        Buffer.concat([splitSignature(signature)[0], Buffer.of(0), splitSignature(signature)[1]]),
      "the group order added to S": withScalars((r, s) => [r, s + order], scalarBytes + 1),
      "the group order added to R": withScalars((r, s) => [r + order, s], scalarBytes + 1),
    },
    edgeBytes: listEdgeBytes(curve),
    violations: [
      createEditFeature(
        "signature-in-der",
        "whose signature is in DER",
        `Take only the ${2 * scalarBytes} bytes of R and S. Do not fall back on DER.`,
        { "a sequence of R and S": encodeDer },
      ),
      // On the other curves these sums need a further byte, so they are among the paddings.
      ...(curve === P521
        ? [
            createEditFeature(
              "signature-not-reduced",
              "whose signature has bits beyond the 521 of R or S",
              "Refuse an R or S that is not below the group order. Do not reduce or mask it.",
              {
                "the group order added to S": withScalars((r, s) => [r, s + order]),
                "the group order added to R": withScalars((r, s) => [r + order, s]),
                "the top bit of S set": flipBit(scalarBits + 7, 1),
                "the top bit of R set": flipBit(7, 1),
              },
            ),
          ]
        : []),
    ],
    others: [
      ...(curve === P256 ? [createP256NonceFeature(clause)] : []),
      defineFeature<Plan>({
        name: "high-s",
        what: "whose signature has the higher of its two values of S",
        clause,
        hint: `${alg} has no low-S rule. Turn it off in a library that was made for secp256k1.`,
        ...(curve.mayRequireLowS && { open: true, clause: `Open: a high S in ${alg}`, hint: OPEN_HINT }),
        // The signer produces the low S. This edit runs first, because other edits may destroy S.
        edit: (plan) => plan.signatureEdits.unshift(withScalars((r, s) => [r, order - s])),
      }),
    ],
  };
}
