import { isString } from "../../../oracles/json/value.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";
import { type CaseFile, readCaseFile } from "./case-file.js";
import { type Credential, readCredential } from "./credential.js";
import { readToken, type Token } from "./token.js";

/** A case that has passed checks 1 to 5. */
export interface Badge {
  file: CaseFile;
  token: Token;
  credential: Credential;
}

/** Checks 1 to 5. Continues after the first failure, because an open construct anywhere makes the reason open. */
export function validateBadge(context: ValidationContext, input: string): Badge | undefined {
  const document = context.object(input, "the case", "malformed_case");
  if (!document) return context.addOptionalAcceptance("the case is not a JSON object");
  const file = readCaseFile(document, context);
  const text = isString(document.credential) ? document.credential : ".";
  const token = readToken(text, context);
  const credential = readCredential(token?.jws.payload ?? Buffer.from(text.split(".")[1] ?? "", "base64url"), context);
  if (!file) return undefined;

  // A verifier may look only at the entry that the kid names.
  const cause = "an entry of issuers does not map fragments to 32-byte base64url keys";
  for (const did of file.malformedIssuers) {
    if (token?.kid?.did === did) return context.fail("malformed_case", cause);
    context.addOptionalRejection("malformed_case", cause, token?.kid ? "other-issuer-malformed" : undefined);
  }
  return token && credential && { file, token, credential };
}
