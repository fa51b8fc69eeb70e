import { getLifetime } from "../../arbitraries/window/system-clock-window.js";
import { ALGORITHM_NAMES, type AlgorithmName } from "../../generators/keys/algorithms.js";
import { numericDate } from "../../oracles/codecs/numeric-date.js";
import { readCompactJws } from "../../oracles/envelopes/compact-jws.js";
import { isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import { ValidationContext } from "../../oracles/validation-context.js";
import { createMemberError } from "../parse-with-schema.js";
import { MAX_JSON_BYTES } from "../parts/compact-jws.js";
/** What a service's sample token adds to the baseline token. */
export interface TokenSample {
  header: JsonObject;
  claims: JsonObject;
  alg: AlgorithmName | undefined;
  kid: string | undefined;
  issuer: string | undefined;
  audience: string | undefined;
  /** From its issuance to its expiry, in microseconds. */
  lifetime?: bigint | undefined;
}

/** These would make every case open, or belong to the sample's own key. */
const DROPPED_FROM_HEADER = ["crit", "b64", "jwk", "jku", "x5u", "x5c"];

/** Removes what surrounds a pasted token: quotes, a header name, the `Bearer` scheme, and line wrapping. */
const unwrapToken = (text: string): string =>
  text
    .replace(/["'`‘’“”]|\\(?=[\r\n])/g, "")
    .replace(/^\s*(?:authorization\s*:\s*)?(?:bearer\s)?/i, "")
    .replace(/\s/g, "");

/** A sample needs no signature, and with one it would be a usable credential. */
export const stripSignature = (token: string): string => `${unwrapToken(token).split(".", 2).join(".")}.`;

export const isTokenLike = (text: string): boolean => /^[\w-]+\.[\w-]+\.[\w-]*$/.test(unwrapToken(text));

/** Error messages never quote the token. */
export function readTokenSample(token: string | undefined, sourceName: string): TokenSample {
  if (token === undefined)
    return { header: {}, claims: {}, alg: undefined, kid: undefined, issuer: undefined, audience: undefined };
  const createError = (cause: string) => createMemberError(sourceName, "sample", cause);
  const context = new ValidationContext({ skipped: [] });
  const jws = readCompactJws(context, "syntax", stripSignature(token));
  const payload = jws && context.object(jws.payload, "the payload", "syntax");
  if (!jws || !payload) throw createError("it is not a compact token whose header and payload are JSON objects");
  if (context.open[0]) throw createError(`verifiers differ on it, since it has ${context.open[0]}`);
  if (Buffer.byteLength(JSON.stringify([jws.header, payload])) > MAX_JSON_BYTES - 1000) {
    throw createError("it leaves no room for features within 8 KiB; take some claims out");
  }
  const { alg, kid, ...header } = jws.header;
  const { iss, aud, iat, nbf, exp, ...claims } = payload;
  for (const name of DROPPED_FROM_HEADER) delete header[name];
  for (const name of ["sub", "jti"])
    if (claims[name] !== undefined && !isString(claims[name])) throw createError(`its ${name} is not a string`);
  const toNonEmptyString = (value: Json | undefined) => (isString(value) && value !== "" ? value : undefined);
  const readTime = (value: Json | undefined) => numericDate.read(value ?? null)?.instant;
  return {
    header,
    lifetime: getLifetime(readTime(iat ?? nbf), readTime(exp)),
    claims,
    alg: ALGORITHM_NAMES.find((name) => name === alg),
    kid: toNonEmptyString(kid),
    issuer: toNonEmptyString(iss),
    audience: toNonEmptyString([aud].flat()[0]),
  };
}
