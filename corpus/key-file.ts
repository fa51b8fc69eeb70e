import { createPrivateKey, createPublicKey, type KeyObject, type webcrypto } from "node:crypto";
import { detectAlgorithm, USABLE_KEYS } from "../contracts/contract-keys.js";
import { InputError } from "../contracts/input-error.js";
import type { Jwk } from "../oracles/algorithms/algorithm.js";
import { readJson } from "../oracles/json/read.js";
import { isObject, isString, type Json, type JsonObject } from "../oracles/json/value.js";
import { createRsaPssError, readKeyText } from "./key-formats.js";

export interface UserKey {
  privateKey: Jwk;
  /** What a description stores. */
  publicKey: Jwk;
  /** The `kid` member of a JWK. */
  kid: string | undefined;
  isFromKeySet: boolean;
}

/** A PEM from an environment variable often has `\n` in place of its line breaks. */
const ESCAPED_OR_BARE_NEWLINE = /\\n|\r(?!\n)/g;

const toJwk = (key: KeyObject) => key.export({ format: "jwk" }) as Jwk;

/** Returns the private signing key of a JWKS that has this `kid`, or the only one if `kid` is undefined. */
function selectKey(keys: readonly Json[], kid: string | undefined, path: string): JsonObject {
  const candidates = keys.filter(isObject).filter((key) => key.d && key.use !== "enc");
  if (candidates.length === 0) throw new InputError(`${path} is a JWKS that holds no private signing key`);
  const matches = candidates.filter(
    (key) => kid === undefined || key.kid === kid || (candidates.length === 1 && key.kid === undefined),
  );
  if (matches[0] && matches.length === 1) return matches[0];
  const choices = candidates.map((key) => (isString(key.kid) ? JSON.stringify(key.kid) : "(no kid)")).join(", ");
  const filter = kid === undefined ? "" : ` whose kid is ${JSON.stringify(kid)}`;
  throw new InputError(
    `${path} is a JWKS with ${matches.length} private signing keys${filter}; choose one with --kid: ${choices}`,
  );
}

function importPrivateKey(source: JsonObject | string, path: string): KeyObject {
  const isPem = isString(source);
  if (!isPem && source.kty === "oct")
    throw new InputError(`${path} holds an HMAC secret; give the bytes of its k, decoded, with --secret-file`);
  if (
    isPem ? /PUBLIC KEY|CERTIFICATE|^\S+ AAAA/.test(source) && !source.includes("PRIVATE KEY") : source.kty && !source.d
  )
    throw new InputError(`${path} holds no private key, only a public one`);
  try {
    return createPrivateKey(
      isPem ? source.replace(ESCAPED_OR_BARE_NEWLINE, "\n") : { key: source as webcrypto.JsonWebKey, format: "jwk" },
    );
  } catch {
    const cause = isPem ? "" : ": its kty, its crv or one of its numbers is missing or wrong";
    throw new InputError(`${path} holds no private key as PEM or as a JWK${cause}`);
  }
}

function exportKeyPair(key: KeyObject): Pick<UserKey, "privateKey" | "publicKey"> | undefined {
  try {
    return { privateKey: toJwk(key), publicKey: toJwk(createPublicKey(key)) };
  } catch {
    // JWK has no representation for this key type or curve.
    return undefined;
  }
}

/** `kid` selects a key of a JWKS. No message repeats a parser's words or the file's content, since either may hold the key. */
export function readPrivateKey(path: string, kid?: string): UserKey {
  if (/PRIVATE KEY|\{\s*"|\n/.test(path)) throw new InputError("key needs the path of a key file, not the key itself");
  const text = readKeyText(path, "private");
  const json = text.startsWith("{") ? readJson(text) : undefined;
  if (json && "problem" in json) throw new InputError(`${path} begins like a JWK, but is not JSON`);
  const document = json?.value as JsonObject | undefined;
  const jwk = Array.isArray(document?.keys) ? selectKey(document.keys, kid, path) : document;
  const key = importPrivateKey(jwk ?? text, path);
  if (key.asymmetricKeyType === "rsa-pss") throw createRsaPssError(path);
  const pair = exportKeyPair(key);
  if (!pair || !detectAlgorithm(pair.publicKey)) throw new InputError(`${path} is not ${USABLE_KEYS}`);
  return { ...pair, kid: isString(jwk?.kid) ? jwk.kid : undefined, isFromKeySet: jwk !== document };
}
