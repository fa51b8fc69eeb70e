import type { AlgorithmName } from "../../generators/keys/algorithms.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { Rule } from "../rules/rule-schema.js";

/** A kind of JWT, as data. A user's profile or flags extend it. */
export interface JwtProfile {
  name: string;
  summary: string;
  /** The algorithm, unless a setting, a key or a sample gives one. */
  defaultAlg: AlgorithmName;
  /** The setting `typ` replaces it. */
  typ?: readonly string[];
  /** The user's `checks` add to these. A user's `equals` replaces one on the same member. */
  checks?: readonly Rule[];
  /** Claims of the baseline whose absence is open. A sample's values replace them. */
  optionalClaims?: JsonObject;
  /** Further audiences and `azp` are open. */
  hasOpenAudiences?: boolean;
}

const EXP_IS_PRESENT: Rule = { type: "present", at: "/exp" };

export const JWT_PROFILE: JwtProfile = {
  name: "jwt",
  summary: "A JSON Web Token: RFC 7519 and RFC 8725",
  defaultAlg: "ES256",
};

/** RFC 9068 2 and 4. */
export const ACCESS_TOKEN_PROFILE = {
  name: "oauth-access-token",
  summary: "An OAuth 2.0 access token as a JWT: RFC 9068",
  defaultAlg: "RS256",
  typ: ["at+jwt", "application/at+jwt"],
  checks: [EXP_IS_PRESENT],
  optionalClaims: { client_id: "client-1", jti: "00000000-0000-4000-8000-00000000000a" },
} satisfies JwtProfile;

/** OpenID Connect Core 1.0, 2 and 3.1.3.7. */
export const ID_TOKEN_PROFILE = {
  name: "oidc-id-token",
  summary: "An OpenID Connect ID token: Core 1.0, 3.1.3.7",
  defaultAlg: "RS256",
  checks: [EXP_IS_PRESENT, { type: "equals", at: "/nonce", value: "n-0S6_WzA2Mj" }],
  optionalClaims: { jti: "00000000-0000-4000-8000-00000000000a" },
  hasOpenAudiences: true,
} satisfies JwtProfile;
