import type { Config } from "./config.js";
import type { JsonObject } from "./json.js";
import { allowsOpenInput } from "./open-inputs.js";

const OPTIONAL_MEMBERS = ["cty", "b64", "jwk", "jku", "x5u", "x5c"];

/** The header members of RFC 7515, 7516, 7518 and 7797. */
const REGISTERED_MEMBERS = new Set([
  ...OPTIONAL_MEMBERS,
  ..."alg kid typ crit x5t x5t#S256 enc zip epk apu apv iv tag p2s p2c".split(" "),
]);

const ACCESS_TOKEN_TYPES = ["at+jwt", "application/at+jwt"];

export const isValidAlgorithm = (config: Config, alg: unknown): boolean =>
  alg === config.policy.alg ||
  (alg === "Ed25519" && config.policy.alg === "EdDSA" && allowsOpenInput(config, "alg-alias"));

/** Checks `crit` and the optional members. The service implements no extension. */
export function hasValidExtensions(config: Config, header: JsonObject): boolean {
  const { crit } = header;
  if (Array.isArray(crit) && crit.some((name) => typeof name === "string" && !REGISTERED_MEMBERS.has(name)))
    return false;
  if (crit !== undefined && !allowsOpenInput(config, "ineffective-crit")) return false;
  return OPTIONAL_MEMBERS.every((name) => header[name] === undefined) || allowsOpenInput(config, "optional-header");
}

/** Media types are case-insensitive in ASCII only, so `toLowerCase` alone would fold too much. */
const normalizeMediaType = (type: string): string =>
  type.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/^application\//, "");

function getExplicitTypes({ policy, options }: Config): string[] {
  if (options.typ !== undefined) return [options.typ];
  return policy.contract === "oauth-access-token" ? ACCESS_TOKEN_TYPES : [];
}

export function isValidType(config: Config, typ: unknown): boolean {
  const types = getExplicitTypes(config);
  if (types.length === 0) return typ === undefined || typ === "JWT" || allowsOpenInput(config, "other-typ");
  if (typeof typ !== "string") return false;
  if (types.includes(typ)) return true;
  return types.map(normalizeMediaType).includes(normalizeMediaType(typ)) && allowsOpenInput(config, "typ-spelling");
}
