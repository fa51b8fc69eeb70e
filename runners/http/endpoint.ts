import { validateHeaderName, validateHeaderValue } from "node:http";
import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";
import type { VerifierRequest } from "../../generators/request.js";
import { createContextHeaders } from "../context.js";
import { tryParseObject } from "../printed-answers.js";
import { findCommandSecrets, findEnvironmentSecrets } from "../redaction/command-secrets.js";
import { findHeaderSecrets, findJsonSecrets, findUrlSecrets, getUserInfo } from "../redaction/http-secrets.js";
import { findKeySecrets } from "../redaction/key-secrets.js";
import { createRedactor, type Redact } from "../redaction/redactor.js";
import type { UrlSpec } from "../runner-spec.js";
import { createPlacement, type Payload } from "./placement.js";
import { createResponseReader, type ResponseReader } from "./response-reader.js";

/** How to build requests for a server and parse its responses. */
export interface Endpoint {
  /** Has no user name or password: those are sent in a header. */
  url: URL;
  method: string;
  createPayload(request: VerifierRequest): Payload | { leftOut: string };
  read: ResponseReader;
  redact: Redact;
}

const METHODS = ["GET", "POST", "PUT", "PATCH"];
/** These headers frame the request, so overriding them would truncate the credential or hang the server. */
const FRAMING_HEADERS = ["content-length", "transfer-encoding"];

/** Error messages never quote a value, because it may be a secret. */
export function createEndpoint(spec: UrlSpec, contract: Contract): Endpoint {
  const url = URL.canParse(spec.url) ? new URL(spec.url) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") throw new InputError("--url needs an http or https URL");
  const otherMembers = spec.body === undefined ? undefined : tryParseObject(spec.body);
  if (spec.body !== undefined && !otherMembers) throw new InputError("--body needs a JSON object");
  if (spec.claimsMember !== undefined && !contract.extractPayload)
    throw new InputError(`--claims-member does not apply to ${contract.name}, which has no claims to compare`);
  const hasBody = spec.credentialHeader === undefined || spec.body !== undefined;
  const method = spec.method?.toUpperCase() ?? (hasBody ? "POST" : "GET");
  if (!METHODS.includes(method)) throw new InputError(`--method needs one of ${METHODS.join(", ")}`);
  if (method === "GET" && hasBody)
    throw new InputError("--method GET sends no body, so it needs --credential-header and no --body");

  const given = { ...createBasicAuthorization(url), ...validateHeaders(spec.headers ?? {}) };
  const secrets = [
    ...findKeySecrets(contract),
    ...findUrlSecrets(url),
    ...Object.values(given).flatMap(findHeaderSecrets),
    ...findJsonSecrets(otherMembers ?? null),
    ...(spec.start === undefined ? [] : [...findCommandSecrets(spec.start), ...findEnvironmentSecrets()]),
  ];
  url.username = url.password = "";
  const placement = createPlacement({ ...spec, headers: given }, contract.mediaType, otherMembers);
  // If a header is set twice in any letter case, Node sends the later value.
  const carrier = spec.credentialHeader?.split(":")[0]?.toLowerCase();
  const own = Object.fromEntries(Object.entries(given).filter(([name]) => name.toLowerCase() !== carrier));
  return {
    url,
    method,
    createPayload({ input, now, delivery }) {
      const payload = placement(input, delivery?.fields);
      if ("leftOut" in payload) return payload;
      const headers = {
        "User-Agent": "trustfuzz",
        "Accept-Encoding": "identity",
        ...createContextHeaders(contract.context, now),
        ...payload.headers,
        ...own,
      };
      return { headers, body: payload.body };
    },
    read: createResponseReader(spec, contract.answers),
    redact: createRedactor(secrets),
  };
}

function createBasicAuthorization(url: URL): Record<string, string> {
  const userInfo = getUserInfo(url);
  return userInfo === undefined ? {} : { Authorization: `Basic ${Buffer.from(userInfo).toString("base64")}` };
}

function validateHeaders(headers: Readonly<Record<string, string>>): Readonly<Record<string, string>> {
  for (const [name, value] of Object.entries(headers)) {
    if (FRAMING_HEADERS.includes(name.toLowerCase())) throw new InputError(`--header cannot set ${name}`);
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new InputError("a --header has a character that HTTP forbids");
    }
  }
  return headers;
}
