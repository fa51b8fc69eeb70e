import { getAtPointer, getLastToken, type Pointer } from "../json/pointer.js";
import { isString, type JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

export interface StatusRule {
  check: string;
  at: Pointer;
  good: readonly string[];
  /** If set, only these statuses are rejected, and unlisted ones are open. */
  bad?: readonly string[] | undefined;
  /** If true, a missing or non-string status is rejected. If false, it is open. */
  required: boolean;
}

const normalizeStatus = (word: string) => word.normalize("NFKC").replace(/\s/g, "").toUpperCase();

/** A good status in a different letter case or with surrounding spaces is open. */
export function classifyStatus(word: string, { good, bad }: StatusRule): "good" | "bad" | "open" {
  if (good.includes(word)) return "good";
  if (bad) return bad.includes(word) ? "bad" : "open";
  return good.some((item) => normalizeStatus(item) === normalizeStatus(word)) ? "open" : "bad";
}

export function checkStatus(context: ValidationContext, body: JsonObject, rule: StatusRule): void {
  const { check, at, good, required } = rule;
  const word = getAtPointer(body, at);
  if (!isString(word))
    context[required ? "fail" : "addOptionalRejection"](
      check,
      `${getLastToken(at)} is missing or not a string`,
      "differs-from-sample",
    );
  else if (!good.includes(word)) {
    const cause = `${getLastToken(at)} is not ${good.map((item) => JSON.stringify(item)).join(" or ")}`;
    context[classifyStatus(word, rule) === "bad" ? "fail" : "addOptionalRejection"](check, cause, "status-respelt");
  }
}
