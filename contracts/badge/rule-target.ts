import { type Pointer, parsePointer } from "../../oracles/json/pointer.js";
import { ValidationContext } from "../../oracles/validation-context.js";
import type { Badge } from "./oracle/validate-badge.js";

/** The members of the credential that the contract's checks read or its features vary. */
const CONTRACT_MEMBERS = `@context id type issuer issuanceDate expirationDate validFrom validUntil credentialStatus
  credentialSubject jti iss sub nbf exp iat`.split(/\s+/);

/** A rule's pointer refers to the credential, which is the payload of the JWS. */
export const BADGE_RULE_TARGET = {
  findObstacle(at: Pointer): string | undefined {
    const [name = "", child = "id"] = parsePointer(at);
    const isSubjectClaim = name === "credentialSubject" && child !== "id";
    return CONTRACT_MEMBERS.includes(name) && !isSubjectClaim ? `the published contract decides ${name}` : undefined;
  },
  getRoot: ({ token }: Badge, { options, firstDuplicateWins }: ValidationContext) =>
    new ValidationContext(options, firstDuplicateWins).object(token.jws.payload, "the payload", "credential_malformed"),
};
