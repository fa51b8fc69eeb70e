import { readJson } from "./json/read.js";
import { isObject, type Json, type JsonObject } from "./json/value.js";

export interface ClaimDifference {
  name: string;
  signed: Json;
  returned: Json;
}

/** Libraries convert these to their own types, such as an array for `aud` and a date for a time. */
const UNCOMPARED_CLAIMS = ["aud", "exp", "nbf", "iat"];

/** A parser that guards against prototype pollution drops these members at every depth. */
const UNSAFE_NAMES = ["__proto__", "constructor", "prototype"];

const isInteroperableString = (text: string) => !/[\p{Surrogate}\p{Noncharacter_Code_Point}]/u.test(text);

function isEqual(signed: Json, returned: Json | undefined, comparesNumbers: boolean): boolean {
  if (typeof signed === "number" && !comparesNumbers) return true;
  if (typeof signed === "string" && !isInteroperableString(signed)) return true;
  if (Array.isArray(signed))
    return (
      Array.isArray(returned) &&
      returned.length === signed.length &&
      signed.every((item, index) => isEqual(item, returned[index], comparesNumbers))
    );
  if (!isObject(signed)) return signed === returned;
  if (!isObject(returned)) return false;
  const names = Object.keys(signed).filter((name) => Object.hasOwn(returned, name) || !UNSAFE_NAMES.includes(name));
  if (!names.every(isInteroperableString)) return true;
  return (
    Object.keys(returned).length === names.length &&
    names.every(
      (name) => Object.hasOwn(returned, name) && isEqual(signed[name] ?? null, returned[name], comparesNumbers),
    )
  );
}

/** The names of the members that both have, and that are compared. */
export const listComparedClaims = (payload: JsonObject, returned: JsonObject): string[] =>
  Object.keys(returned).filter((name) => Object.hasOwn(payload, name) && !UNCOMPARED_CLAIMS.includes(name));

/** The returned claims that differ from the payload's. Of duplicate members, the last counts (RFC 7519 4). */
export function findClaimDifferences(payloadText: string, returned: JsonObject): ClaimDifference[] {
  const source = readJson(payloadText);
  if ("problem" in source || !isObject(source.value)) return [];
  const payload = source.value;
  const comparesNumbers = source.nonInteroperableNumbers.length === 0;
  return listComparedClaims(payload, returned)
    .map((name) => ({ name, signed: payload[name] ?? null, returned: returned[name] ?? null }))
    .filter((claim) => !isEqual(claim.signed, claim.returned, comparesNumbers));
}
