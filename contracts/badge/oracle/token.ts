import { hasSmallOrderOrNonCanonicalR } from "../../../oracles/algorithms/ed25519.js";
import { EDGE_CASE_POINT, getEdgeSignatureId } from "../../../oracles/checks/signature.js";
import { type Jws, readCompactJws } from "../../../oracles/envelopes/compact-jws.js";
import { isString } from "../../../oracles/json/value.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";

export interface Token {
  jws: Jws;
  /** Null for a kid that correct verifiers split differently. */
  kid: { did: string; fragment: string } | null;
}

const REASON = "jws_malformed";
const CANONICAL_KID = /^(did:[a-z0-9]+:[!"$-~]+)#([!"$-~]*)$/;
const KEY_HINTS = ["jwk", "jku", "x5c"];
const EXTENSIONS = ["crit", "b64"];

/** Check 4: a compact JWS, with the header that the contract asks for. */
export function readToken(credential: string, context: ValidationContext): Token | undefined {
  if (credential === "") return context.failWithOpenDetail(REASON, "the token is empty");
  const jws = readCompactJws(context, REASON, credential);
  if (!jws) return undefined;
  const { header, payload, signature } = jws;
  if (hasSmallOrderOrNonCanonicalR(signature))
    context.addOptionalRejection("signature_invalid", EDGE_CASE_POINT, getEdgeSignatureId(signature));

  const { alg, kid, typ } = header;
  if (typ !== undefined && !isString(typ)) context.addOptionalAcceptance("a typ that is not a string");
  for (const name of KEY_HINTS)
    if (name in header) context.addOptionalAcceptance(`${name} in the header`, "odd-header");
  for (const name of EXTENSIONS)
    if (name in header) context.addOptionalRejection(REASON, `the header has ${name}`, "odd-header");
  if (alg !== "EdDSA") return context.fail(REASON, 'alg is not "EdDSA"');
  if (!isString(kid) || !kid.includes("did:") || !kid.includes("#"))
    return context.fail(REASON, "kid is not <did>#<fragment>");

  const [, did, fragment = ""] = CANONICAL_KID.exec(kid) ?? [];
  if (fragment === "")
    context.addOptionalRejection(REASON, "kid is not a plain DID with one fragment", did ? "empty-text" : "odd-kid");
  if (payload.length === 0 || signature.length === 0) context.addOptionalAcceptance("an empty part of the token");
  return { jws, kid: did ? { did, fragment } : null };
}
