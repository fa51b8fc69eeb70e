import { createHmac, createSecretKey } from "node:crypto";
import type { Policy } from "../config.js";
import { defineFamily, type Fault } from "../fault.js";
import type { Token } from "../token.js";

type GetSecret = (trustedSecret: Buffer, token: Token, policy: Policy) => unknown;

/** Also verifies with the secret that `getSecret` returns, if that is a string or a buffer. */
const addFallbackSecret =
  (getSecret: GetSecret): Fault["override"] =>
  (correct, { policy }) => ({
    isSignedBy: (token, key) => {
      if (correct.isSignedBy(token, key)) return true;
      const secret = getSecret(key.export(), token, policy);
      if (typeof secret !== "string" && !Buffer.isBuffer(secret)) return false;
      return correct.isSignedBy(token, createSecretKey(Buffer.from(secret)));
    },
  });

export const HMAC_FAULTS = defineFamily("hmac", { alg: "HS256" }, [
  {
    name: "hmac-empty-secret",
    description: "Also tries the previous secret, which is unset and so empty",
    override: addFallbackSecret(() => ""),
  },
  {
    name: "hmac-undefined-secret",
    description: "Also tries an unset variable converted to a string",
    settings: { alg: "HS384" },
    override: addFallbackSecret(() => "undefined"),
  },
  {
    name: "hmac-default-secret",
    description: "Still trusts a tutorial's secret",
    override: addFallbackSecret(() => "your-256-bit-secret"),
  },
  {
    name: "hmac-kid-as-secret",
    description: "Falls back to the kid as the secret",
    override: addFallbackSecret((_, { header }) => header.kid),
  },
  {
    name: "hmac-issuer-as-secret",
    description: "Falls back to the issuer as the secret",
    settings: { alg: "HS512" },
    override: addFallbackSecret((_secret, _token, { issuer }) => issuer),
  },
  {
    name: "hmac-hex-encoded-secret",
    description: "Also tries the secret encoded as hex",
    override: addFallbackSecret((secret) => secret.toString("hex")),
  },
  {
    name: "hmac-base64-decoded-secret",
    description: "Also tries the secret decoded as base64",
    override: addFallbackSecret((secret) => Buffer.from(secret.toString(), "base64")),
  },
  {
    name: "hmac-truncated",
    description: "Compares only as many bytes of the MAC as the token has",
    override: () => ({
      isSignedBy: ({ signingInput, signature }, key) =>
        signature.length > 0 &&
        createHmac("sha256", key).update(signingInput).digest().subarray(0, signature.length).equals(signature),
    }),
  },
]);
