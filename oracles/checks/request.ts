import { INPUT_PLACEHOLDER } from "../delivery.js";
import type { ValidationContext } from "../validation-context.js";

export const REQUEST_CHECK = "request";
export const TWO_HEADERS = "two-headers";

/** RFC 6750 2.1, with the case-insensitive scheme of RFC 9110 11.1. */
const isBearerField = (field: string) => field.toLowerCase() === `bearer ${INPUT_PLACEHOLDER}`;

/** Checks how the HTTP request carries the input. */
export function checkRequest(context: ValidationContext, input: string): void {
  const { fields } = context.options.delivery ?? {};
  if (fields?.length === 0 || ["", "null", "undefined"].includes(input))
    context.failWithOpenDetail(REQUEST_CHECK, "the request has no credential");
  else if (fields && !fields.some(isBearerField)) context.failWithOpenDetail(REQUEST_CHECK, "the scheme is not Bearer");
  else if (fields && fields.length > 1)
    context.addOptionalRejection(REQUEST_CHECK, "two Authorization headers", TWO_HEADERS);
}
