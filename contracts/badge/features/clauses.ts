export const BADGE_CLAUSES = {
  contract: "Checks 1 and 2: the case carries contractId, and it is exactly the badge contract's",
  caseFile: "Check 3: the case has the members and types that the contract names",
  token: "Check 4, RFC 7515 2 and 7.1: the token is three parts of unpadded base64url",
  header: "Check 4: the header is a UTF-8 JSON object with alg EdDSA and a kid <did>#<fragment>",
  credential:
    "Check 5: the payload is a UTF-8 JSON object with id, issuer, issuanceDate, credentialSubject.id and the base type",
  time: "RFC 3339 5.6 and 5.7: the syntax and the calendar of a time",
  trust: "Check 6: the issuer equals a trusted issuer, character for character",
  binding: "Check 7: the kid's DID is the issuer, and its fragment names a key of that issuer",
  signature: "Check 8: the signature verifies over the bytes of header.payload as they were sent",
  revocation: "Check 11: the badge is revoked exactly when its id equals an item of status.revoked",
  complete: "The eleven checks are complete: a case that passes them is allowed",
} as const;
