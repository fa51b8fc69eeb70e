// Parses the verdict from a response: the contract's answer, the status code, or one member.

import { InputError } from "../../contracts/input-error.js";
import { getAtPointer } from "../../oracles/json/pointer.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { ResponseFormat } from "../../oracles/response-format.js";
import { tryParseJson, tryParseObject } from "../printed-answers.js";
import { SEARCHED_CHARS, truncate } from "../runner.js";
import type { UrlSpec } from "../runner-spec.js";
import { getBodyText } from "./body-text.js";
import { toPointer } from "./member.js";

/** Returns the answer in a response, or a possibly empty error description. `challenge` is its `WWW-Authenticate`. */
export type ResponseReader = (status: number, body: string, challenge?: string) => JsonObject | string;

/** These statuses mean that the verifier did not receive the credential, so they are not verdicts. */
export const TOO_MANY_REQUESTS = 429;
export const REQUEST_TIMEOUT = 408;
export const TOO_LARGE = [413, 431];
export const INTERNAL_SERVER_ERROR = 500;

export const isRedirect = (status: number): boolean => status >= 300 && status < 400;

const DEFAULTS = { acceptStatus: [200], acceptValue: ["true"], rejectValue: ["false"] };

function checkSpec(spec: UrlSpec): void {
  const { acceptStatus, rejectStatus, verdictMember, acceptValue, rejectValue } = spec;
  if (verdictMember === undefined && (acceptValue ?? rejectValue))
    throw new InputError("--accept-value and --reject-value go with --verdict-member");
  if (acceptStatus && (verdictMember !== undefined || !rejectStatus))
    throw new InputError("--accept-status goes with --reject-status, and not with --verdict-member");
  if (acceptStatus?.some((status) => status < 200 || status >= 400))
    throw new InputError("--accept-status needs statuses from 200 to 399");
  const noVerdict = [REQUEST_TIMEOUT, TOO_MANY_REQUESTS, ...TOO_LARGE];
  if (rejectStatus?.some((status) => status < 200 || status > INTERNAL_SERVER_ERROR || noVerdict.includes(status)))
    throw new InputError(
      `--reject-status needs statuses from 200 to 500, but not ${noVerdict.join(", ")}: those and any higher status are no verdict`,
    );
  if (rejectStatus?.some((status) => (acceptStatus ?? DEFAULTS.acceptStatus).includes(status)))
    throw new InputError("one status cannot both accept and reject");
  if ((rejectValue ?? DEFAULTS.rejectValue).some((value) => (acceptValue ?? DEFAULTS.acceptValue).includes(value)))
    throw new InputError("one value cannot both accept and reject");
}

export function createResponseReader(spec: UrlSpec, format: ResponseFormat): ResponseReader {
  checkSpec(spec);
  const { rejectStatus, claimsMember } = spec;
  const readVerdict = createVerdictReader(spec, format);
  const claimsPointer = claimsMember === "/" ? "" : claimsMember && toPointer(claimsMember);
  return (status, body, challenge) => {
    const isVerdict = status < INTERNAL_SERVER_ERROR || rejectStatus?.includes(status);
    if (!isVerdict || status === TOO_MANY_REQUESTS || status === REQUEST_TIMEOUT) return "";
    const answer = readVerdict(status, body, challenge);
    if (claimsPointer === undefined || typeof answer === "string") return answer;
    return { ...answer, claims: getAtPointer(tryParseJson(body.trim()), claimsPointer) ?? null };
  };
}

function createVerdictReader(spec: UrlSpec, format: ResponseFormat): ResponseReader {
  const { verdictMember, rejectStatus } = spec;
  const {
    acceptStatus = DEFAULTS.acceptStatus,
    acceptValue = DEFAULTS.acceptValue,
    rejectValue = DEFAULTS.rejectValue,
  } = spec;
  const createAnswer = (accept: boolean, ...[status, body, challenge]: Parameters<ResponseReader>): JsonObject => {
    // The body of an accepting response is discarded, because it may contain a session or account data.
    const details = accept
      ? []
      : [challenge && `(WWW-Authenticate: ${challenge})`, truncate(getBodyText(body), SEARCHED_CHARS)];
    const message = [`status ${status}`, ...details].filter(Boolean).join(" ");
    return { ...format.write({ accept, detail: null }), message };
  };

  if (verdictMember !== undefined) {
    const pointer = toPointer(verdictMember);
    return (status, body, challenge) => {
      const value = getAtPointer(tryParseJson(body.trim()), pointer);
      const text = value === undefined || (typeof value === "object" && value !== null) ? undefined : String(value);
      const accepts = text !== undefined && acceptValue.includes(text);
      if (accepts)
        return status < 300 && !rejectStatus?.includes(status)
          ? createAnswer(true, status, body)
          : "the status does not accept, but the body does";
      if (rejectStatus?.includes(status) || (text !== undefined && rejectValue.includes(text) && !isRedirect(status)))
        return createAnswer(false, status, body, challenge);
      return value === undefined
        ? `it has no ${verdictMember}`
        : `its ${verdictMember} is in neither --accept-value nor --reject-value`;
    };
  }
  if (rejectStatus) {
    return (status, body, challenge) =>
      acceptStatus.includes(status) || rejectStatus.includes(status)
        ? createAnswer(acceptStatus.includes(status), status, body, challenge)
        : "that status is in neither --accept-status nor --reject-status";
  }
  return (status, body) => {
    const answer = tryParseObject(body);
    return answer && format.verdictMember in answer && !isRedirect(status) ? answer : "";
  };
}
