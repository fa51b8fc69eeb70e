import type { Algorithm } from "../algorithms/algorithm.js";
import { canVerify } from "../checks/signature.js";
import { isStringArray, type JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";
import type { Jws } from "./compact-jws.js";
import { getCritId, getHeaderMemberId, getKidId } from "./open-header-ids.js";

/** The IANA registry of JOSE header parameters. */
const REGISTERED = new Set(
  `alg jku jwk kid x5u x5c x5t x5t#s256 typ cty crit enc zip epk apu apv iv tag p2s p2c iss sub aud b64 ppt url nonce svt
  iheSSId jwt client_id trust_chain peer_trust_chain sigT x5t#o sigX5ts srCms srAts sigPl sigPId sigD etsiU adoTst ek psk_id`
    .toLowerCase()
    .split(/\s+/),
);

export interface HeaderRule {
  algorithm: Algorithm;
  /** The baseline header. Its `typ` and other registered members are decided, and any others are open. */
  baseline: JsonObject;
  /** The keys that may have signed. */
  keys: readonly { kid: string; key: Buffer }[];
}

/** RFC 8725 3.11: a verifier of a particular kind of token may require that kind's `typ`. */
export const hasExplicitType = ({ typ }: JsonObject): boolean =>
  typ !== undefined && !/^(application\/)?jwt$/i.test(String(typ));

/** RFC 7515 4.1.11: a verifier must refuse a critical extension that it does not know. */
function checkCrit(context: ValidationContext, header: JsonObject): void {
  const { crit } = header;
  if (crit === undefined) return;
  const isUnknown = isStringArray(crit) && crit.some((name) => name !== "" && !REGISTERED.has(name.toLowerCase()));
  if (isUnknown) context.fail("crit", "crit names an extension that no verifier knows");
  else
    context.addOptionalRejection(
      "crit",
      "crit is empty, is misshapen, or names only registered members",
      getCritId(crit),
    );
}

/** The checks `alg` and `crit`. */
export function checkHeader(context: ValidationContext, header: JsonObject, { algorithm, baseline }: HeaderRule): void {
  const { alg } = header;
  if (alg !== algorithm.name) {
    context[alg !== undefined && alg === algorithm.synonym ? "addOptionalRejection" : "fail"](
      "alg",
      `alg is not "${algorithm.name}"`,
      "odd-header",
    );
  }
  checkCrit(context, header);
  if (header.b64 !== undefined)
    context.addOptionalRejection("crit", "the header has b64", getHeaderMemberId("b64", header, baseline));
  if (header.typ === undefined && (context.isSkipped("no-typ") || hasExplicitType(baseline)))
    context.addOptionalAcceptance("no typ", "no-typ");
  for (const name in header) {
    if (name === "alg" || name === "kid" || name === "crit" || !REGISTERED.has(name.toLowerCase())) continue;
    if (JSON.stringify(header[name]) !== JSON.stringify(baseline[name]))
      context.addOptionalAcceptance(`${name} in the header`, getHeaderMemberId(name, header, baseline));
  }
}

/** Runs the `kid` and `signature` checks, and returns the signing key. `kid` is only a hint, so every key is tried. */
export function checkJwsSignature(
  context: ValidationContext,
  { header, signature, signingInput: message }: Omit<Jws, "payload">,
  { algorithm, keys: policyKeys }: HeaderRule,
): HeaderRule["keys"][number] | undefined {
  const { servedKeys } = context.options;
  const keys = servedKeys ? [...policyKeys, ...servedKeys] : policyKeys;
  const named = keys.find(({ kid }) => kid === header.kid);
  const candidates = named ? [named, ...keys.filter((other) => other !== named)] : keys;
  const signer = candidates.find(({ key }) => canVerify(context, "signature", algorithm, { signature, message, key }));
  if (!signer) return context.fail("signature", "no trusted key signed these bytes");
  if (signer !== named)
    context.addOptionalRejection(
      "kid",
      "kid does not name the key that signed",
      getKidId(header.kid, signer.kid, named !== undefined),
    );
  return signer;
}
