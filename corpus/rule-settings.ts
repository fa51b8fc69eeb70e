import { InputError } from "../contracts/input-error.js";
import { getRuleKey, type Rule } from "../contracts/rules/rule-schema.js";
import { getChildPointer, POINTER_SYNTAX } from "../oracles/json/pointer.js";
import { isObject, type JsonObject } from "../oracles/json/value.js";
import type { ContractSettings } from "./contract-settings.js";

const BOOLEANS = new Map([
  ["true", true],
  ["false", false],
]);

/** Parses `NAME` or `NAME=VALUE`. A name that starts with `/` is a JSON Pointer, and any other is a top-level member. */
function parseRequirement(text: string): Rule {
  const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  if (name === "" || value === "") throw new InputError(`--require needs NAME or NAME=VALUE, not "${text}"`);
  const at = name.startsWith("/") ? name : getChildPointer("", name);
  if (!POINTER_SYNTAX.test(at)) throw new InputError(`--require ${name} is no JSON Pointer: write ~ as ~0`);
  return value === undefined ? { type: "present", at } : { type: "equals", at, value: BOOLEANS.get(value) ?? value };
}

function parseScope(text: string): Rule[] {
  const words = text.split(/\s+/).filter(Boolean);
  if (words.length === 0) throw new InputError("--scope needs a word");
  return words.map((value) => ({ type: "scope", at: "/scope", value }));
}

/**
 * `profile` with `settings` as its members. `require` and `scope` add to its `checks`, less the rules that it has
 * already, so that applying the same settings twice gives the same profile.
 */
export function mergeSettings(
  profile: JsonObject,
  { require = [], scope = [], ...rest }: ContractSettings,
): JsonObject {
  const merged = { ...profile, ...rest } as JsonObject;
  if (isObject(profile.expect) && rest.expect) merged.expect = { ...profile.expect, ...rest.expect };
  const { checks = [] } = profile;
  const added = [...require.map(parseRequirement), ...scope.flatMap(parseScope)];
  // The contract's schema reports a malformed `checks`.
  if (added.length === 0 || !Array.isArray(checks) || !checks.every(isObject)) return merged;
  const addedByKey = new Map(added.map((rule) => [getRuleKey(rule), rule]));
  for (const rule of checks) addedByKey.delete(getRuleKey(rule as Rule));
  return { ...merged, checks: [...checks, ...addedByKey.values()] as JsonObject[] };
}
