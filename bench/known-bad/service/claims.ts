import type { Config } from "./config.js";
import type { JsonObject } from "./json.js";
import { allowsOpenInput } from "./open-inputs.js";

/** A scheme, and then only the characters of RFC 3986. */
const URI = /^[a-z][a-z\d+.-]*:(?:[\w.~:/?#[\]@!$&'()*+,;=-]|%[\da-f]{2})*$/i;

export function hasValidAudience(config: Config, { aud }: JsonObject): boolean {
  const { audience, contract } = config.policy;
  if (typeof audience !== "string") return aud === undefined || allowsOpenInput(config, "unexpected-audience");
  if (!Array.isArray(aud)) return aud === audience;
  if (!aud.includes(audience)) return false;
  if (aud.some((item) => typeof item !== "string") && !allowsOpenInput(config, "mixed-audiences")) return false;
  const hasOtherAudiences = aud.some((item) => item !== audience);
  return contract !== "oidc-id-token" || !hasOtherAudiences || allowsOpenInput(config, "further-audiences");
}

/** Checks `sub` and `jti`. */
export function hasValidIdentifiers(config: Config, { sub, jti }: JsonObject): boolean {
  if (sub === undefined && !allowsOpenInput(config, "no-sub")) return false;
  const isValidSubject = sub === undefined || (typeof sub === "string" && (!sub.includes(":") || URI.test(sub)));
  const isValidId = jti === undefined || typeof jti === "string";
  return (isValidSubject && isValidId) || allowsOpenInput(config, "malformed-identifier");
}

/** Checks the claims that RFC 9068 and OpenID Connect add, other than `nonce`. */
export function hasValidProfileClaims(config: Config, { jti, client_id, azp }: JsonObject): boolean {
  const { policy, options } = config;
  if (policy.contract === "oauth-access-token")
    return (jti !== undefined && client_id !== undefined) || allowsOpenInput(config, "no-profile-claim");
  if (policy.contract !== "oidc-id-token" || azp === undefined) return true;
  const requiresAzp = options.equals?.azp !== undefined || options.required?.includes("azp") === true;
  return requiresAzp || allowsOpenInput(config, "azp");
}

export const isValidNonce = ({ policy }: Config, nonce: unknown): boolean =>
  policy.contract !== "oidc-id-token" || policy.nonce === undefined || nonce === policy.nonce;
