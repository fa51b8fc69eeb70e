import { hash } from "node:crypto";
import type { HashBits } from "../../oracles/algorithms/algorithm.js";
import { defineFeature } from "../feature.js";
import { createSecretFeatures } from "../jws/secret-features.js";
import type { Plan } from "../plan.js";
import {
  type AlgorithmFeatures,
  type Alteration,
  FILLED,
  flipBit,
  hasZeroAt,
  LEADING_ZERO_DROPPED,
  listRelatedAlgorithms,
} from "./alterations.js";
import { DEFAULT_SECRETS } from "./default-secrets.js";
import { SECRET_FORGERY, type SecretSource, signWithSecret } from "./secret-forgeries.js";

const clause = "RFC 7518 3.2: the signature is the whole HMAC of the signed bytes under the trusted secret";

/** Skips a decoding that keeps only a few characters, because a MAC under it would reveal them. */
const decodeSecret =
  (encoding: "hex" | "base64"): SecretSource =>
  (secret) => {
    const decoded = Buffer.from(secret.toString(), encoding);
    return decoded.length >= secret.length >> 1 ? decoded : undefined;
  };

const REENCODINGS: Record<string, SecretSource> = {
  "decoded as base64": decodeSecret("base64"),
  "decoded as hex": decodeSecret("hex"),
  "encoded as base64": (secret) => secret.toString("base64"),
  "encoded as base64url, as in a JWK": (secret) => secret.toString("base64url"),
  "encoded as hex": (secret) => secret.toString("hex"),
  "encoded as upper-case hex": (secret) => secret.toString("hex").toUpperCase(),
  "with a final newline": (secret) => Buffer.concat([secret, Buffer.from("\n")]),
  "in double quotes": (secret) => `"${secret}"`,
  "its SHA-256": (secret) => hash("sha256", secret, "buffer"),
};

/** The last digit stays, because it may hold spare bits. */
function swapLetterCase(mac: Buffer): Buffer {
  const swap = (letter: string) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase());
  return Buffer.from(mac.toString("base64url").replace(/[a-z](?=.)/gi, swap), "base64url");
}

/** No UTF-8 text has such a byte, so a decoder replaces each with U+FFFD. */
const isInvalidInUtf8 = (byte: number) => byte >= 0xf8;

const INVALID_UTF8_CHANGED: Alteration = {
  needs: (mac) => mac.some(isInvalidInUtf8),
  alter: (mac, _, key) => flipBit(8 * Math.max(0, mac.findIndex(isInvalidInUtf8)), 1)(mac, 0, key),
};

export function createHmacFeatures(hashBits: HashBits): AlgorithmFeatures {
  const macBytes = hashBits / 8;
  const prefixLengths = [1, 4, 8, 10, 12, 16, 20, 24, 32, 48].filter(
    // The first half is a variant under every algorithm.
    (length) => length < macBytes && length !== macBytes / 2,
  );
  return {
    clause,
    relatedSchemes: listRelatedAlgorithms(`HS${hashBits}`, "HS"),
    flips: {
      "in the last byte": flipBit(hashBits - 8, 8),
      "in the first byte": flipBit(0, 8),
      "in the first half": flipBit(0, hashBits / 2),
      "in the second half": flipBit(hashBits / 2, hashBits / 2),
      "the top bit of a byte": flipBit(7, 1),
      "in a byte that is invalid in UTF-8": INVALID_UTF8_CHANGED,
      "after a zero byte, where a C string ends": { needs: hasZeroAt(0), alter: flipBit(hashBits - 8, 8) },
    },
    replacements: { ...FILLED, "its base64url with the letter case swapped": swapLetterCase },
    truncations: {
      ...Object.fromEntries(
        prefixLengths.map((length) => [
          length === 1 ? "the first byte alone" : `the first ${length} bytes`,
          (mac: Buffer) => mac.subarray(0, length),
        ]),
      ),
      "the second half": (mac) => mac.subarray(mac.length / 2),
      "the last byte dropped": (mac) => mac.subarray(0, -1),
      "a leading zero dropped": LEADING_ZERO_DROPPED,
    },
    paddings: { "its hex digits": (mac) => Buffer.from(mac.toString("hex")) },
    edgeBytes: {
      "it begins with 0x00": hasZeroAt(0),
      "it ends with 0x00": hasZeroAt(-1),
      "it begins with a space": (mac) => mac[0] === 0x20,
      "it ends with a newline": (mac) => mac.at(-1) === 0x0a,
    },
    violations: [
      defineFeature<Plan, string>({
        ...SECRET_FORGERY,
        name: "default-secret",
        what: "whose HMAC is keyed with an empty or well-known secret",
        hint: "Remove the fallback secret, and refuse to start if the secret is unset or empty.",
        variants: Object.fromEntries(DEFAULT_SECRETS.map((secret) => [JSON.stringify(secret), secret])),
        edit: (plan, secret) => signWithSecret(plan, hashBits, () => secret),
      }),
      defineFeature<Plan, SecretSource>({
        ...SECRET_FORGERY,
        name: "reencoded-secret",
        what: "whose HMAC is keyed with another encoding of the trusted secret",
        hint: "Decide once which bytes the secret is, and try no other reading of it.",
        variants: REENCODINGS,
        edit: (plan, source) => signWithSecret(plan, hashBits, source),
      }),
    ],
    headerViolations: createSecretFeatures(hashBits),
    others: [],
  };
}
