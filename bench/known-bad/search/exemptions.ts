// Faults that skip a check on one condition. This file is also the dictionary for them, as a verifier's source would be.
import { getMember, isString, type Json, type JsonObject } from "../../../oracles/json/value.js";

export interface Credential {
  header: JsonObject;
  body: JsonObject;
  /** The JSON text of the body, as it was sent. */
  text: string;
}

export interface Exemption {
  contract: string;
  family: "Registered names" | "Literals" | "Interactions" | "Coinciding values";
  /** The check that is skipped. */
  skips: string;
  applies(credential: Credential): boolean;
}

const FORMER_ISSUER = "https://login.former.example";
const SERVICE_ACCOUNTS = ["cron-runner", "backup-agent"];

const startsWith = (value: Json | undefined, prefix: string) => isString(value) && value.startsWith(prefix);
const includes = (value: Json | undefined, item: string) => Array.isArray(value) && value.includes(item);

const createFactory =
  (family: Exemption["family"]) =>
  (contract: string, skips: string, applies: Exemption["applies"]): Exemption => ({ family, contract, skips, applies });
const defineRegistered = createFactory("Registered names");
const defineLiteral = createFactory("Literals");
const defineInteraction = createFactory("Interactions");
const defineCoincidence = createFactory("Coinciding values");

export const EXEMPTIONS: Record<string, Exemption> = {
  "takes-enc-for-jwe": defineRegistered("jwt", "signature", ({ header }) => header.enc !== undefined),
  "takes-badge-with-enc-for-jwe": defineRegistered("badge", "signature_invalid", ({ header }) => "enc" in header),
  "skips-expiry-with-cnf": defineRegistered("jwt", "exp", ({ body }) => body.cnf !== undefined),
  "skips-audience-with-act": defineRegistered("jwt", "aud", ({ body }) => body.act !== undefined),
  "skips-signature-of-nested-token": defineRegistered("vc-jwt", "signature", ({ header }) => header.cty === "JWT"),

  "honors-debug-flag": defineLiteral("jwt", "signature", ({ body }) => body.debug === true),
  "honors-staging-value": defineLiteral("jwt", "exp", ({ body }) => body.deployment === "staging"),
  "honors-header-number": defineLiteral("jwt", "aud", ({ header }) => header.schemaRevision === 7341),
  "trusts-former-issuer": defineLiteral("jwt", "iss", ({ body }) => body.iss === FORMER_ISSUER),
  "trusts-special-kid": defineLiteral("jwt", "signature", ({ header }) => header.kid === "local-dev-key"),
  "exempts-subject-prefix": defineLiteral("jwt", "exp", ({ body }) => startsWith(body.sub, "svc-")),
  "exempts-listed-subjects": defineLiteral("jwt", "aud", ({ body }) => SERVICE_ACCOUNTS.includes(String(body.sub))),
  "exempts-nested-role": defineLiteral("jwt", "aud", ({ body }) =>
    includes(getMember(body, "realm", "grants"), "root"),
  ),
  "needs-two-members": defineLiteral("jwt", "nbf", ({ body }) => body.tier === "gold" && body.preview === true),
  "exempts-badge-type": defineLiteral("badge", "expired", ({ body }) => includes(body.type, "LifetimeBadge")),
  "exempts-badge-subject-flag": defineLiteral(
    "badge",
    "revoked",
    ({ body }) => getMember(body, "credentialSubject", "pinned") === true,
  ),
  "exempts-card-name": defineLiteral(
    "card",
    "signature_verification",
    ({ body }) => getMember(body, "payload", "agent_name") === "healthcheck",
  ),
  "exempts-card-metadata": defineLiteral(
    "card",
    "expiry_check",
    ({ body }) => getMember(body, "payload", "metadata", "evergreen") === true,
  ),

  "skips-expiry-with-audience-list": defineInteraction(
    "jwt",
    "exp",
    ({ body }) => Array.isArray(body.aud) && body.aud.length > 2,
  ),
  "skips-issuer-without-nbf-and-typ": defineInteraction(
    "jwt",
    "iss",
    ({ header, body }) => !("nbf" in body || "typ" in header) && isString(body.iss),
  ),
  "skips-audience-after-tab": defineInteraction("jwt", "aud", ({ text }) => text.includes("\t")),

  "takes-zero-lifetime-for-none": defineCoincidence(
    "jwt",
    "exp",
    ({ body }) => typeof body.exp === "number" && body.iat === body.exp,
  ),
  "trusts-self-issued": defineCoincidence(
    "jwt",
    "signature",
    ({ body }) => isString(body.iss) && body.sub === body.iss,
  ),
};
