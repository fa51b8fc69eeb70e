import { getAtPointer, getLastToken } from "../json/pointer.js";
import { isStringArray, type JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";
import type { EqualsRule } from "./equals.js";

/** An array of strings must contain exactly `value`. */
export interface ContainsRule extends EqualsRule {
  /** The verdict on `value` as a bare string instead of an array. */
  bare: "accepted" | "open";
  /** `value` at any index but 0 is open. */
  first?: boolean;
  /** An array without `value` is open if it contains one of these. */
  alternatives?: readonly string[];
  /** The name of the feature that adds other items. If it is skipped, the verifier may reject them. */
  others: string;
  /** Other items are open, as if `others` were skipped, but are still generated. */
  othersAreOpen?: boolean | undefined;
}

/** `id` names the open input that has the right string in an unusual form. */
export function checkContains(context: ValidationContext, body: JsonObject, rule: ContainsRule, id?: string): void {
  const { check, at, value, alternatives = [] } = rule;
  const member = getAtPointer(body, at);
  const items = Array.isArray(member) ? member : [member];
  const index = items.indexOf(value);
  if (index === -1) {
    const isOpen = alternatives.some((other) => items.includes(other));
    context[isOpen ? "addOptionalRejection" : "fail"](
      check,
      `${getLastToken(at)} does not hold ${JSON.stringify(value)}`,
      id,
    );
  } else if (!isStringArray(items))
    context.addOptionalRejection(check, `an item of ${getLastToken(at)} is not a string`, id);
  else if (items !== member && rule.bare === "open")
    context.addOptionalRejection(check, `${getLastToken(at)} is not an array`, id);
  else if (index > 0 && rule.first)
    context.addOptionalRejection(check, `${JSON.stringify(value)} is not first in ${getLastToken(at)}`, id);
  else if (items.length > 1 && (rule.othersAreOpen || context.isSkipped(rule.others)))
    context.addOptionalAcceptance(`further items in ${getLastToken(at)}`, rule.others);
}
