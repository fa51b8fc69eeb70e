import { createLocalJWKSet, errors, jwtVerify } from "jose";
import { listRequiredClaims } from "./required-claims.mjs";
import { toVerdict } from "./verdict.mjs";

let keyOrSet;

export default (token, { now, policy: { alg, issuer, audience, leeway, keys, checks, typ, maxAge } }) => {
  // A key set holds public keys only.
  keyOrSet ??= keys[0].secret ? Buffer.from(keys[0].secret) : createLocalJWKSet({ keys: keys.map(({ jwk }) => jwk) });
  const options = { algorithms: [alg], issuer, audience, clockTolerance: leeway, currentDate: new Date(now) };
  const rules = { requiredClaims: listRequiredClaims(checks), typ: typ?.[0], maxTokenAge: maxAge };
  return toVerdict(() => jwtVerify(token, keyOrSet, { ...options, ...rules }), errors.JOSEError);
};
