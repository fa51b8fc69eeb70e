import type { Time } from "../../../oracles/codecs/time.js";
import {
  getMember,
  isObject,
  isString,
  isStringArray,
  type Json,
  type JsonObject,
} from "../../../oracles/json/value.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";
import { CONTRACT_ID, readTime } from "./badge-rules.js";

export interface CaseFile {
  verificationTime: Time;
  trustedIssuers: string[];
  revoked: string[];
  issuers: JsonObject;
  /** The DIDs whose entry in `issuers` is malformed. */
  malformedIssuers: string[];
}

const MEMBERS = ["contractId", "credential", "issuers", "status", "trustedIssuers", "verificationTime"];
const DID = /^did:[a-z0-9]+:[!"$-~]+$/;
const KEY = /^[\w-]{43}=?$/;
const CANONICAL_KEY_ENDING = /[AEIMQUYcgkosw048]$/;

/** Checks 1 to 3. */
export function readCaseFile(file: JsonObject, context: ValidationContext): CaseFile | undefined {
  const failAsMalformed = (cause: string) => context.fail("malformed_case", cause);
  const { contractId, credential, trustedIssuers, issuers, status } = file;
  if (contractId === undefined) return context.fail("contract_id_missing", "the case has no contractId");
  if (!isString(contractId)) return context.failWithOpenDetail("contract_id_unknown", "contractId is not a string");
  if (contractId !== CONTRACT_ID) return context.fail("contract_id_unknown", "contractId names another contract");

  const revoked = getMember(status, "revoked");
  if (!isString(credential)) return failAsMalformed("credential is missing or not a string");
  if (!isStringArray(trustedIssuers)) return failAsMalformed("trustedIssuers is not an array of strings");
  if (!isStringArray(revoked)) return failAsMalformed("status.revoked is not an array of strings");
  if (!isObject(issuers)) return failAsMalformed("issuers is not an object");
  const verificationTime = readTime(context, file.verificationTime, "verificationTime", "malformed_case");
  if (!verificationTime) return undefined;

  if (trustedIssuers.includes("") || revoked.includes(""))
    context.addOptionalAcceptance("an empty string in an array", "empty-text");
  if (Object.keys(file).length > MEMBERS.length || Object.keys(status as JsonObject).length > 1) {
    context.addOptionalAcceptance("an unknown member of the case");
  }
  if (!Object.keys(issuers).every((did) => DID.test(did)))
    // A kid that is not a plain DID needs such a name, but the name alone is no reason to reject.
    context.addOptionalAcceptance(
      "a name in issuers that is not a plain DID",
      context.getExpectedVerdict("odd-kid") === "accept" ? "odd-kid" : undefined,
    );
  const malformedIssuers = Object.keys(issuers).filter((did) => !isIssuerEntry(getMember(issuers, did), context));
  return { verificationTime, trustedIssuers, revoked, issuers, malformedIssuers };
}

function isIssuerEntry(entry: Json | undefined, context: ValidationContext): boolean {
  const keys = getMember(entry, "keys");
  if (!isObject(keys)) return false;
  for (const [fragment, key] of Object.entries(keys)) {
    if (!isString(key) || !KEY.test(key)) return false;
    if (!CANONICAL_KEY_ENDING.test(key))
      context.addOptionalRejection("malformed_case", "a key has padding or spare bits");
    if (fragment === "") context.addOptionalAcceptance("a key with an empty fragment", "empty-text");
  }
  if (Object.keys(entry as JsonObject).length > 1)
    context.addOptionalAcceptance("an unknown member of an issuer's entry");
  return true;
}
