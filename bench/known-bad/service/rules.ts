import { hash } from "node:crypto";
import type { Config } from "./config.js";
import { getMember } from "./json.js";
import { allowsOpenInput } from "./open-inputs.js";
import type { Token } from "./token.js";

export function hasClaim(config: Config, { claims }: Token, path: string): boolean {
  const value = getMember(claims, path);
  return value === null ? allowsOpenInput(config, "null-claim") : value !== undefined;
}

/** A bare string counts as an array of one item, as it does for `aud`. */
export const containsItem = (actual: unknown, expected: string): boolean =>
  Array.isArray(actual) ? actual.includes(expected) : actual === expected;

export function hasScope(config: Config, scope: unknown, word: string): boolean {
  if (typeof scope === "string" && scope.split(" ").includes(word)) return true;
  const words = [scope].flat().flatMap((item) => (typeof item === "string" ? item.split(/[\p{White_Space},]/u) : []));
  return words.includes(word) && allowsOpenInput(config, "scope-format");
}

/** Returns a function that records a token, and returns whether this is its first use. */
export function createUseRecorder(config: Config): (token: Token) => boolean {
  const { singleUse } = config.options;
  if (singleUse === undefined) return () => true;
  const usedDigests = new Set<string>();
  return ({ text, claims }) => {
    const value = getMember(claims, singleUse) ?? undefined;
    if (value === undefined && !allowsOpenInput(config, "no-single-use-value")) return false;
    const isKeyedByToken = value === undefined || allowsOpenInput(config, "reused-value");
    const digest = hash("sha256", isKeyedByToken ? text : JSON.stringify(value), "base64");
    if (usedDigests.has(digest)) return false;
    usedDigests.add(digest);
    return true;
  };
}
