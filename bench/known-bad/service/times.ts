import type { Config } from "./config.js";
import { JSON_NUMBER, type JsonObject } from "./json.js";
import { allowsOpenInput } from "./open-inputs.js";

// Every time and duration in this file is in seconds.

const MAX_DECIDED_EXP = 1e11;

/** Returns NaN, which fails every comparison, for a value that is not a time. */
function parseTime(config: Config, value: unknown): number {
  if (typeof value === "number") return value;
  const isQuotedNumber = typeof value === "string" && JSON_NUMBER.test(value);
  return isQuotedNumber && allowsOpenInput(config, "quoted-time") ? Number(value) : Number.NaN;
}

const getLeeway = (config: Config): number => (allowsOpenInput(config, "within-leeway") ? config.policy.leeway : 0);

export function isValidExpiry(config: Config, exp: unknown, now: number): boolean {
  if (exp === undefined) return config.policy.contract === "jwt" && allowsOpenInput(config, "no-exp");
  if (exp === null) return allowsOpenInput(config, "null-claim");
  const expiry = parseTime(config, exp);
  return now < expiry + getLeeway(config) && (expiry < MAX_DECIDED_EXP || allowsOpenInput(config, "distant-exp"));
}

export function isValidNotBefore(config: Config, nbf: unknown, now: number): boolean {
  if (nbf === undefined) return true;
  if (nbf === null) return allowsOpenInput(config, "null-claim");
  return parseTime(config, nbf) <= now + getLeeway(config);
}

export function hasValidIssueTime(config: Config, { iat, exp }: JsonObject, now: number): boolean {
  if (iat === undefined) return allowsOpenInput(config, "no-iat");
  if (typeof iat !== "number" || iat > now + config.policy.leeway) return allowsOpenInput(config, "other-iat");
  if (iat > now && !allowsOpenInput(config, "future-iat")) return false;
  return typeof exp !== "number" || iat < exp || allowsOpenInput(config, "other-iat");
}

export function isWithinMaxAge(config: Config, { iat }: JsonObject, now: number): boolean {
  const { maxAge } = config.options;
  if (maxAge === undefined) return true;
  if (iat === null) return allowsOpenInput(config, "null-claim");
  return now - parseTime(config, iat) <= maxAge + getLeeway(config);
}
