import { createHmac, verify } from "node:crypto";
import { alsoPasses, type JwtFaults, refuses, withSettings } from "./deviations.js";
import type { JwtFault } from "./jwt-parts.js";
import { importKey } from "./signature-parts.js";

const P521_SCALAR_BYTES = 66;

const takesAlg = (name: string) => alsoPasses("alg", ({ header }) => header.alg === name);

const takesDer =
  (hashName: string): JwtFault =>
  (base) => ({
    verifyBytes: (alg, jwk, message, signature) =>
      verify(hashName, message, importKey(jwk), signature) || base.verifyBytes(alg, jwk, message, signature),
  });

const takesZeroSignature = alsoPasses(
  "signature",
  ({ signature }) => signature.length > 0 && signature.every((byte) => byte === 0),
);

const takesHmacKeyedWithPem: JwtFault = (base) => ({
  ...takesAlg("HS256")(base),
  verifyBytes(alg, jwk, message, signature) {
    if (alg !== "HS256") return base.verifyBytes(alg, jwk, message, signature);
    const pem = importKey(jwk).export({ type: "spki", format: "pem" });
    return createHmac("sha256", pem).update(message).digest().equals(signature);
  },
});

const masksP521Scalars: JwtFault = (base) => ({
  verifyBytes(alg, jwk, message, signature) {
    const masked = signature.map((byte, index) => (index % P521_SCALAR_BYTES === 0 ? byte & 1 : byte));
    return base.verifyBytes(alg, jwk, message, Buffer.from(masked));
  },
});

/** Faults that show only under an algorithm other than EdDSA, ES256, RS256 and HMAC. */
export const OTHER_ALGORITHM_FAULTS: JwtFaults = {
  ...withSettings({ alg: "RS384" }, { "takes-rs256-for-rs384": takesAlg("RS256") }),
  ...withSettings({ alg: "RS512" }, { "takes-ps512-for-rs512": takesAlg("PS512") }),
  ...withSettings({ alg: "PS256" }, { "takes-rs256-for-ps256": takesAlg("RS256") }),
  ...withSettings({ alg: "PS384" }, { "takes-hmac-for-ps384": takesHmacKeyedWithPem }),
  ...withSettings(
    { alg: "PS512" },
    { "mishandles-leading-zero-of-pss-signature": refuses(({ signature }) => signature[0] === 0) },
  ),
  ...withSettings(
    { alg: "ES384" },
    {
      "takes-der-for-es384": takesDer("sha384"),
      "refuses-high-s-in-es384": refuses(({ signature }) => (signature[48] ?? 0) >= 0x80),
    },
  ),
  ...withSettings(
    { alg: "ES512" },
    {
      "takes-der-for-es512": takesDer("sha512"),
      "masks-p521-scalars": masksP521Scalars,
      "refuses-high-s-in-es512": refuses(({ signature }) => signature[P521_SCALAR_BYTES] === 1),
    },
  ),
  ...withSettings(
    { alg: "ES256K" },
    { "takes-es256-for-es256k": takesAlg("ES256"), "takes-zero-es256k-signature": takesZeroSignature },
  ),
  ...withSettings({ alg: "Ed25519" }, { "takes-hmac-for-ed25519": takesHmacKeyedWithPem }),
};
