import { getAtPointer, getLastToken, type Pointer } from "../json/pointer.js";
import type { JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

/** A member must equal `value` exactly. */
export interface EqualsRule<Value = string> {
  check: string;
  at: Pointer;
  value: Value;
}

export function checkEquals(
  context: ValidationContext,
  body: JsonObject,
  { check, at, value }: EqualsRule<string | number | boolean>,
): void {
  if (getAtPointer(body, at) !== value) context.fail(check, `${getLastToken(at)} is not ${JSON.stringify(value)}`);
}
