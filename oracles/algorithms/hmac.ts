import { createHmac } from "node:crypto";
import type { Algorithm, HashBits } from "./algorithm.js";
import { importNobleHash } from "./noble-hash.js";

export const computeHmac = (hashBits: number, secret: string | Buffer, message: Buffer): Buffer =>
  createHmac(`sha${hashBits}`, secret).update(message).digest();

/** HMAC with SHA-2, RFC 7518 3.2. The raw key is the secret. */
export const createHmacAlgorithm = (hashBits: HashBits): Algorithm => ({
  name: `HS${hashBits}`,
  isSymmetric: true,
  multicodec: Buffer.alloc(0),
  verify: ({ signature, message, key }) => computeHmac(hashBits, key, message).equals(signature),
  toJwk: (key) => ({ k: key.toString("base64url"), kty: "oct" }),
  toRawKey: (key) => (key.type === "secret" ? key.export() : undefined),
  expand: (bytes) => bytes,
  async witness({ signature, message, key }) {
    const [{ hmac }, hash] = await Promise.all([import("@noble/hashes/hmac.js"), importNobleHash(hashBits)]);
    return signature.equals(hmac(hash, key, message));
  },
});
