import { parseTree } from "jsonc-parser";
import verifyLeniently from "../fixtures/correct/jwt-lenient.mjs";
import { getSystemTime } from "./tokens.js";

const isNumber = (value) => typeof value === "number";

/** Whether a token has an open input, by id. These are written apart from the oracle. */
export const JWT_CONSTRUCTS = {
  "no-exp": ({ claims }) => claims.exp === undefined,
  "no-iat": ({ claims }) => claims.iat === undefined,
  "no-sub": ({ claims }) => claims.sub === undefined,
  "no-kid": ({ header }) => header.kid === undefined,
  "unknown-kid": ({ header, policy }) => header.kid !== undefined && !policy.keys.some(({ kid }) => kid === header.kid),
  "other-typ": ({ header }) => header.typ !== undefined && !/^(application\/)?jwt$/i.test(header.typ),
  "future-iat": ({ claims: { iat }, seconds, policy }) =>
    isNumber(iat) && iat > seconds && iat <= seconds + policy.leeway,
  "far-future-iat": ({ claims: { iat }, seconds, policy }) => isNumber(iat) && iat > seconds + policy.leeway,
  "expired-within-leeway": ({ claims: { exp }, seconds }) => isNumber(exp) && exp <= seconds,
  "premature-within-leeway": ({ claims: { nbf }, seconds }) => isNumber(nbf) && nbf > seconds,
  "duplicate-members": ({ texts, header, claims }) =>
    [header, claims].some((part, index) => parseTree(texts[index]).children.length > Object.keys(part).length),
};

/**
 * A lenient `jwt` verifier that also rejects the open inputs `rejectedIds`. With `skewSeconds` it reads the system
 * clock, which is off by that much.
 */
export const createExpectingVerifier =
  (rejectedIds, skewSeconds) =>
  (token, { now, policy }) => {
    const clock = skewSeconds === undefined ? now : getSystemTime(skewSeconds);
    if (!verifyLeniently(token, { now: clock, policy }).verify) return { verify: false };
    const texts = token.split(".", 2).map((part) => Buffer.from(part, "base64url").toString().trim());
    const [header, claims] = texts.map((text) => JSON.parse(text));
    const parsed = { header, claims, texts, policy, seconds: Date.parse(clock) / 1000 };
    return { verify: !rejectedIds.some((id) => JWT_CONSTRUCTS[id](parsed)) };
  };

export const expectAll = (ids, verdict) => Object.fromEntries(ids.map((id) => [id, verdict]));
