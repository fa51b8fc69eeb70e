import { createVerifier, TokenError } from "fast-jwt";
import { listRequiredClaims } from "./required-claims.mjs";
import { toVerdict } from "./verdict.mjs";

export default (token, { now, policy: { alg, issuer, audience, leeway, keys, checks, typ, maxAge, nonce } }) => {
  const requiredClaims = ["iss", "aud", ...listRequiredClaims(checks), maxAge && "iat", nonce && "nonce"].filter(
    Boolean,
  );
  const claims = { allowedIss: issuer, allowedAud: audience, allowedNonce: nonce, requiredClaims, checkTyp: typ?.[0] };
  const clock = { clockTimestamp: Date.parse(now), clockTolerance: leeway * 1000, maxAge: maxAge && maxAge * 1000 };
  const verify = createVerifier({ key: keys[0].pem, algorithms: [alg], ...claims, ...clock });
  return toVerdict(() => verify(token), TokenError);
};
