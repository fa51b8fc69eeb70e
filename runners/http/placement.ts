// Where a request carries the credential: as its body, in a header, or in one member of a JSON body.

import { randomUUID } from "node:crypto";
import { InputError } from "../../contracts/input-error.js";
import { type Delivery, INPUT_PLACEHOLDER } from "../../oracles/delivery.js";
import { getAtPointer, getChildPointer, parsePointer } from "../../oracles/json/pointer.js";
import { type JsonObject, setMember } from "../../oracles/json/value.js";
import { tryParseJson } from "../printed-answers.js";
import type { UrlSpec } from "../runner-spec.js";
import { toPointer } from "./member.js";

export interface Payload {
  headers: Readonly<Record<string, string | string[]>>;
  body?: string | undefined;
}

/** Returns the payload for a credential, or the reason why it cannot be sent unchanged. */
export type Placement = (input: string, fields: Delivery["fields"]) => Payload | { leftOut: string };

/** Common servers refuse more than 8 KB of headers, and some do so with a status that reads as a rejection. */
const MAX_HEADER_LENGTH = 7000;
/** RFC 6265 section 6.1 asks user agents to support 4,096 bytes per cookie, including its name and attributes. */
const MAX_COOKIE_LENGTH = 4000;

/** A header's name, and optionally a scheme such as `Bearer`, or a cookie's name with its `=`. */
const CREDENTIAL_HEADER = /^([\w!#$%&'*+.^`|~-]+)(?::\s*(?:([A-Za-z][A-Za-z-]{0,19})|([\w.-]+=))?\s*)?$/;

export function createPlacement(spec: UrlSpec, mediaType: string, otherMembers: JsonObject | undefined): Placement {
  const { credentialHeader, credentialMember, credentialObject } = spec;
  if ([credentialHeader, credentialMember, credentialObject].filter((placement) => placement !== undefined).length > 1)
    throw new InputError("choose one of --credential-header, --credential-member and --credential-object");
  if (credentialHeader !== undefined) return createHeaderPlacement(credentialHeader, spec);
  if (credentialMember !== undefined) return createJsonBodyPlacement(credentialMember, otherMembers, JSON.stringify);
  if (credentialObject !== undefined) {
    // Anything but a single JSON value could alter the surrounding members.
    return createJsonBodyPlacement(credentialObject, otherMembers, (input) =>
      tryParseJson(input) === undefined ? undefined : input,
    );
  }
  if (otherMembers)
    throw new InputError("--body goes with --credential-header, --credential-member or --credential-object");
  return (body) => ({ headers: { "Content-Type": mediaType }, body });
}

function createHeaderPlacement(template: string, { headers = {}, body }: UrlSpec): Placement {
  const [, name, scheme, cookie = ""] = CREDENTIAL_HEADER.exec(template) ?? [];
  if (!name)
    throw new InputError(
      '--credential-header needs a form such as "X-Token", "Authorization: Bearer" or "Cookie: session="',
    );
  const isCookie = name.toLowerCase() === "cookie";
  const given = Object.entries(headers).find(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
  if (given !== undefined && !isCookie) throw new InputError(`--header and --credential-header both set ${name}`);
  const prefix = `${given ? `${given}; ` : ""}${scheme ? `${scheme} ` : cookie}`;
  // Prevents a cache from answering instead of the verifier.
  const others = { "Cache-Control": "no-cache", ...(body !== undefined && { "Content-Type": "application/json" }) };
  return (input, fields) => {
    const problem = findHeaderProblem(input, isCookie);
    if (problem) return { leftOut: `a ${isCookie ? "cookie" : "header"} cannot carry a credential that ${problem}` };
    const values = fields?.map((field) => field.replace(INPUT_PLACEHOLDER, () => input)) ?? prefix + input;
    // Without the credential's cookie, the user's other cookies remain.
    const carrier = fields?.length === 0 ? given : values;
    return { headers: carrier === undefined ? others : { ...others, [name]: carrier }, body };
  };
}

/** RFC 9110 section 5.5 for a header, and RFC 6265 section 4.1.1 for a cookie. */
function findHeaderProblem(input: string, isCookie: boolean): string | undefined {
  const maxLength = isCookie ? MAX_COOKIE_LENGTH : MAX_HEADER_LENGTH;
  if (/[^ -~]/.test(input)) return "has a control character or is not ASCII";
  if (input !== input.trim()) return "begins or ends with a space";
  if (input.length > maxLength) return `is longer than ${maxLength} bytes`;
  // Most servers also decode a cookie's percent escapes.
  return isCookie && /[ ",;\\%]/.test(input) ? "has a space, a quote, a separator or a percent sign" : undefined;
}

function createJsonBodyPlacement(
  member: string,
  otherMembers: JsonObject | undefined,
  write: (input: string) => string | undefined,
): Placement {
  const body = structuredClone(otherMembers ?? {});
  const slot = randomUUID();
  const steps = parsePointer(toPointer(member));
  steps.forEach((step, depth) => {
    const parent = getAtPointer(body, steps.slice(0, depth).reduce(getChildPointer, ""));
    if (typeof parent !== "object" || parent === null || (Array.isArray(parent) && !Object.hasOwn(parent, step)))
      throw new InputError(`--body has no placeholder for ${member}`);
    if (depth === steps.length - 1) setMember(parent as JsonObject, step, slot);
    else if (!Object.hasOwn(parent, step)) setMember(parent as JsonObject, step, {});
  });
  const [before, after] = JSON.stringify(body).split(`"${slot}"`);
  const headers = { "Content-Type": "application/json" };
  return (input, fields) => {
    if (fields?.length === 0)
      return { headers, body: JSON.stringify(body, (_, value) => (value === slot ? undefined : value)) };
    const value = write(input);
    if (value === undefined) return { leftOut: "a JSON body cannot embed a credential that is not JSON" };
    return { headers, body: `${before}${value}${after}` };
  };
}
