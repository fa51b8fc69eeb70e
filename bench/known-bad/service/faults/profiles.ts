import { defineFamily, type Fault } from "../fault.js";

const makeExpiryOptional: Fault["override"] = (correct) => ({
  isValidExpiry: (exp, now) => exp === undefined || correct.isValidExpiry(exp, now),
});

const ACCESS_TOKEN_FAULTS = defineFamily("access-token", { contract: "oauth-access-token" }, [
  {
    name: "access-token-accepts-id-token",
    description: "Also allows the type JWT, so an ID token passes as an access token",
    override: (correct) => ({ isValidType: (typ) => typ === "JWT" || correct.isValidType(typ) }),
  },
  {
    name: "access-token-short-type-only",
    description: "Rejects application/at+jwt",
    kind: "wrong-reject",
    override: () => ({ isValidType: (typ) => typ === "at+jwt" }),
  },
  {
    name: "access-token-exp-optional",
    description: "Accepts an access token without exp",
    override: makeExpiryOptional,
  },
]);

const ID_TOKEN_FAULTS = defineFamily("id-token", { contract: "oidc-id-token" }, [
  {
    name: "id-token-nonce-if-present",
    description: "Compares nonce only if the token has it",
    override: (correct) => ({ isValidNonce: (nonce) => nonce === undefined || correct.isValidNonce(nonce) }),
  },
  {
    name: "id-token-any-nonce",
    description: "Requires a nonce, but never compares it",
    override: () => ({ isValidNonce: (nonce) => typeof nonce === "string" }),
  },
  {
    name: "id-token-azp-as-audience",
    description: "Accepts a token for another audience if azp names this client",
    override: (correct, { policy }) => ({
      hasValidAudience: (claims) => claims.azp === policy.audience || correct.hasValidAudience(claims),
    }),
  },
  {
    name: "id-token-exp-optional",
    description: "Accepts an ID token without exp",
    override: makeExpiryOptional,
  },
]);

export const PROFILE_FAULTS = [...ACCESS_TOKEN_FAULTS, ...ID_TOKEN_FAULTS];
