import { classifyScope } from "../../oracles/checks/scope.js";
import { getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import { isString, type Json } from "../../oracles/json/value.js";
import type { Rule } from "./rule-schema.js";

/** 1980-01-01, the earliest clock of a generated token. */
const EARLY_NUMERIC_DATE = 315_532_800;
const FAR_FUTURE = "9000-01-01T00:00:00Z";

export const DEFAULT_PLACEHOLDER = "example";

/** Values of the type that the member's specification gives it. */
const PLACEHOLDERS = new Map<string, Json>(
  Object.entries<Json>({
    jti: "00000000-0000-4000-8000-00000000000a",
    auth_time: EARLY_NUMERIC_DATE,
    updated_at: EARLY_NUMERIC_DATE,
    email: "user@mail.example",
    email_verified: true,
    phone_number_verified: true,
    amr: ["pwd"],
    roles: ["example"],
    groups: ["example"],
    entitlements: ["example"],
    permissions: ["example"],
    act: { sub: "example" },
    may_act: { sub: "example" },
    address: { country: "example" },
    cnf: { kid: "example" },
    validUntil: FAR_FUTURE,
    expirationDate: FAR_FUTURE,
  }),
);

/** The baseline value of a member that must be present and that the sample lacks. */
export const getPlaceholder = (at: Pointer): Json => PLACEHOLDERS.get(getLastToken(at)) ?? DEFAULT_PLACEHOLDER;

/** The items of an array, or the words of a scope. */
export function listItems(type: "contains" | "scope", value: Json | undefined): string[] {
  const strings = [value].flat().filter(isString);
  return type === "scope" ? strings.flatMap((text) => text.split(/\s+/)).filter(Boolean) : strings;
}

/** The value that `rule` requires. It keeps as much of `current` as it can. */
export function deriveRequiredValue(rule: Exclude<Rule, { type: "present" }>, current: Json | undefined): Json {
  if (rule.type === "equals") return rule.value;
  if (rule.type === "status") return rule.good.find((word) => word === current) ?? (rule.good[0] as string);
  const items = [...new Set([...listItems(rule.type, current), rule.value])];
  return rule.type === "scope" ? items.join(" ") : items;
}

export function satisfiesRule(value: Json, rule: Rule): boolean {
  switch (rule.type) {
    case "present":
      return value !== null;
    case "equals":
      return value === rule.value;
    case "contains":
      return Array.isArray(value) && value.includes(rule.value);
    case "scope":
      return classifyScope(value, rule.value) === "listed";
    case "status":
      return rule.good.some((word) => word === value);
  }
}
