import { SECOND, type Time } from "../../../oracles/codecs/time.js";
import {
  getMember,
  isObject,
  isString,
  isStringArray,
  type Json,
  type JsonObject,
} from "../../../oracles/json/value.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";
import { BASE_CONTEXT, BASE_TYPE } from "../../vc-data-model.js";
import { readTime } from "./badge-rules.js";

export interface Credential {
  id: string;
  issuer: string;
  issued: Time;
  expires: Time | null;
}

const REASON = "credential_malformed";
const toArray = (value: Json | undefined) => (Array.isArray(value) ? value : [value]);

/** Check 5. */
export function readCredential(bytes: Buffer, context: ValidationContext): Credential | undefined {
  const failAsMalformed = (cause: string) => context.fail(REASON, cause);
  const payload = context.object(bytes, "the payload", REASON);
  if (!payload) return undefined;
  const { id, type, credentialSubject: subject, expirationDate, credentialStatus, "@context": contexts } = payload;

  if (isObject(payload.issuer)) context.addOptionalRejection(REASON, "issuer is an object", "other-shape");
  if (Array.isArray(subject)) context.addOptionalRejection(REASON, "credentialSubject is an array", "other-shape");
  if (type === BASE_TYPE) context.addOptionalRejection(REASON, "type is not an array", "other-shape");
  if (expirationDate === null) context.addOptionalRejection(REASON, "expirationDate is null", "other-shape");
  const issuer = isObject(payload.issuer) ? payload.issuer.id : payload.issuer;
  const subjectId = toArray(subject)
    .map((item) => getMember(item, "id"))
    .find(isString);
  if (id === "" || subjectId === "") context.addOptionalAcceptance("an empty id", "empty-text");
  if (credentialStatus !== undefined && !isObject(credentialStatus))
    context.addOptionalAcceptance("an unusual credentialStatus");
  if (!(Array.isArray(contexts) && contexts.length === 1 && contexts[0] === BASE_CONTEXT)) {
    context.addOptionalAcceptance("an absent or unusual @context", "odd-context");
  }
  const issued = readTime(context, payload.issuanceDate, "issuanceDate", REASON);
  const expires =
    (expirationDate ?? null) === null ? null : readTime(context, expirationDate, "expirationDate", REASON);
  recordDisagreeingClaims(payload, context, {
    jti: id,
    iss: issuer,
    nbf: toWholeSeconds(issued),
    exp: toWholeSeconds(expires),
    validUntil: expirationDate,
  });

  if (!isString(id)) return failAsMalformed("id is missing or not a string");
  if (!isString(issuer)) return failAsMalformed("issuer is missing or not a string");
  if (subjectId === undefined) return failAsMalformed("credentialSubject.id is missing or not a string");
  if (!toArray(type).includes(BASE_TYPE)) return failAsMalformed(`type does not list ${BASE_TYPE}`);
  if (!issued || expires === undefined) return undefined;
  if (Array.isArray(type) && !isStringArray(type))
    context.addOptionalAcceptance("an item of type that is not a string");
  return { id, issuer, issued, expires };
}

function toWholeSeconds(time: Time | null | undefined): number | undefined {
  return !time || time.instant % SECOND !== 0n ? undefined : Number(time.instant / SECOND);
}

function recordDisagreeingClaims(
  payload: JsonObject,
  context: ValidationContext,
  agreeing: Record<string, Json | undefined>,
) {
  for (const name in agreeing) {
    if (name in payload && payload[name] !== agreeing[name])
      context.addOptionalAcceptance(`${name} disagrees with the credential`, "disagreeing-claim");
  }
}
