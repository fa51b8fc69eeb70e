import { getNullTimeId } from "../codecs/open-time-ids.js";
import { getAtPointer, getLastToken, type Pointer } from "../json/pointer.js";
import type { JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

/** A member must exist, with any value. Null is open, because many libraries read it as an absent member. */
export interface PresentRule {
  check: string;
  at: Pointer;
}

export function checkPresent(context: ValidationContext, body: JsonObject, { check, at }: PresentRule): void {
  const value = getAtPointer(body, at);
  if (value === undefined) context.fail(check, `${getLastToken(at)} is missing`);
  else if (value === null) {
    const bound = context.options.expectations?.boundByPointer.get(at);
    context.addOptionalRejection(check, `${getLastToken(at)} is null`, bound ? getNullTimeId(bound) : `${check}-null`);
  }
}
