// The ids of the open inputs in a JWS header. A construct has none if it is outside the meaning of every id.
import { isString, isStringArray, type Json, type JsonObject } from "../json/value.js";

const KEY_HINTS = ["jwk", "jku", "x5u", "x5c"];

/** RFC 7515 4.1.9: a media type is case-insensitive, and `application/` may be omitted. */
const normalizeType = (typ: Json | undefined) =>
  String(typ)
    .toLowerCase()
    .replace(/^application\//, "");

/** For a registered member `name` whose value is not that in `baseline`. */
export function getHeaderMemberId(name: string, header: JsonObject, baseline: JsonObject): string | undefined {
  if (KEY_HINTS.includes(name)) return "key-hint";
  if (name === "sub") return "sub-beside-lookalike";
  // With b64 false the payload is not encoded, which is another format.
  if (name === "cty" || (name === "b64" && header.b64 === true)) return "odd-header";
  if (name !== "typ" || !isString(header.typ)) return undefined;
  return normalizeType(header.typ) === normalizeType(baseline.typ ?? "jwt") ? "odd-header" : "other-typ";
}

export const getCritId = (crit: Json): string | undefined =>
  !isStringArray(crit) || crit.length === 0 || crit.includes("alg") ? "malformed-crit" : undefined;

/** For a `kid` that is not `signerKid`. `namesOtherKey` is true if it is that of another key. */
export function getKidId(kid: Json | undefined, signerKid: string, namesOtherKey: boolean): string | undefined {
  if (kid === undefined) return "no-kid";
  if (namesOtherKey) return "other-kid";
  if (!isString(kid)) return undefined;
  return kid.startsWith("#") && signerKid.endsWith(kid) ? "kid-as-fragment" : "unknown-kid";
}
