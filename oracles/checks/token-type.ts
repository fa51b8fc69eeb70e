import { isString, type Json, type JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

export const TYPE_CHECK = "typ";

/** RFC 7515 4.1.9: `typ` is a media type, which is case-insensitive, may have parameters, and may omit `application/`. */
const normalizeMediaType = (type: string) =>
  type
    .toUpperCase()
    .toLowerCase()
    .replace(/^application\/|\s*;.*$/gs, "");

/** Another spelling of an accepted media type is open. */
export function classifyType(typ: Json | undefined, accepted: readonly string[]): "accepted" | "open" | "rejected" {
  if (!isString(typ)) return "rejected";
  if (accepted.includes(typ)) return "accepted";
  return accepted.some((type) => normalizeMediaType(type) === normalizeMediaType(typ)) ? "open" : "rejected";
}

/** RFC 8725 3.11: the header's `typ` must be one of `accepted`. */
export function checkTokenType(context: ValidationContext, { typ }: JsonObject, accepted: readonly string[]): void {
  const kind = classifyType(typ, accepted);
  if (kind === "rejected")
    context.fail(TYPE_CHECK, `typ is not ${accepted.map((type) => JSON.stringify(type)).join(" or ")}`);
  else if (kind === "open")
    context.addOptionalRejection(TYPE_CHECK, "typ is another spelling of the media type", "typ-spelling");
}
