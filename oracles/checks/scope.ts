import { getAtPointer, getLastToken } from "../json/pointer.js";
import { isString, type Json, type JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";
import type { EqualsRule } from "./equals.js";

/** A comma, and every character that JavaScript, Python, Java or Go splits at as white space. */
const LENIENT_SEPARATOR = String.raw`[\s,\x1c-\x1f\x85]`;
/** RFC 6749 3.3: single spaces, and none at either end. */
const CANONICAL_LIST = /^\S+(?: \S+)*$/;

function hasWordLeniently(scope: Json | undefined, word: string): boolean {
  if (Array.isArray(scope)) return scope.some((item) => hasWordLeniently(item, word));
  if (!isString(scope) || !scope.includes(word)) return false;
  return new RegExp(`(?:^|${LENIENT_SEPARATOR})${RegExp.escape(word)}(?:$|${LENIENT_SEPARATOR})`).test(scope);
}

/** Whether `scope` lists `word`. It is open if that depends on the separator, or if `scope` is an array. */
export function classifyScope(scope: Json | undefined, word: string): "listed" | "open" | "unlisted" {
  if (isString(scope) && CANONICAL_LIST.test(scope) && scope.split(" ").includes(word)) return "listed";
  return hasWordLeniently(scope, word) ? "open" : "unlisted";
}

/** RFC 6749 3.3 and RFC 8693 4.2: `value` must be one of the space-separated, case-sensitive words of a string. */
export function checkScope(context: ValidationContext, body: JsonObject, { check, at, value }: EqualsRule): void {
  const kind = classifyScope(getAtPointer(body, at), value);
  if (kind === "unlisted") context.fail(check, `${getLastToken(at)} does not list ${JSON.stringify(value)}`);
  else if (kind === "open")
    context.addOptionalRejection(
      check,
      `${getLastToken(at)} is not a string of words with single spaces`,
      `odd-${check}`,
    );
}
