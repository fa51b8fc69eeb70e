import { createFaultForEach } from "../shared/fault.js";
import { isObject, isString } from "../shared/json.js";
import { alsoPasses, type JwtFaults, refuses, withSettings } from "./deviations.js";
import type { Jwt, JwtFault } from "./jwt-parts.js";
import { computeMac, getSecret } from "./signature-parts.js";

const getTrustedSecret = ({ policy }: Jwt) => getSecret(policy.keys[0]?.jwk ?? {});

const hasUnknownKid = ({ header: { kid }, policy }: Jwt) => kid !== undefined && kid !== policy.keys[0]?.kid;

/** `selectSecret` returns a further secret to try, or anything else for none. */
const alsoTriesSecret = (selectSecret: (jwt: Jwt) => unknown): JwtFault =>
  alsoPasses("signature", (jwt, parts) => {
    const secret = selectSecret(jwt);
    if (!isString(secret) && !Buffer.isBuffer(secret)) return false;
    return computeMac(jwt.header.alg, secret, Buffer.from(parts.signingInput(jwt)))?.equals(jwt.signature) ?? false;
  });

const comparesWith =
  (isEqual: (received: Buffer, expected: Buffer) => boolean): JwtFault =>
  () => ({
    verifyBytes(alg, jwk, message, signature) {
      const expected = computeMac(alg, getSecret(jwk), message);
      return expected !== undefined && isEqual(signature, expected);
    },
  });

/** Compares MACs of equal length after `convert`. */
const comparesAs = (convert: (mac: Buffer) => string | number) =>
  comparesWith((received, expected) => received.length === expected.length && convert(received) === convert(expected));

const acceptsPrefix = (isAllowed: (length: number) => boolean) =>
  comparesWith(
    (received, expected) =>
      expected.equals(received) ||
      (isAllowed(received.length) && expected.subarray(0, received.length).equals(received)),
  );

const FALLBACK_SECRETS = [
  "secret",
  "changeme",
  "your-256-bit-secret",
  "undefined",
  "null",
  "keyboard cat",
  "jwt_secret",
];

export const SECRET_FAULTS: JwtFaults = withSettings(
  { alg: "HS256" },
  {
    "also-tries-empty-secret": alsoTriesSecret(() => ""),
    "also-tries-zeroed-secret": alsoTriesSecret(() => Buffer.alloc(32)),
    ...createFaultForEach(
      FALLBACK_SECRETS,
      (secret) => `also-tries-secret-${secret.replace(" ", "-")}`,
      (secret) => alsoTriesSecret(() => secret),
    ),
    "also-tries-kid-as-secret": alsoTriesSecret(({ header }) => header.kid),
    "also-tries-issuer-as-secret": alsoTriesSecret(({ policy }) => policy.issuer),
    "also-tries-audience-as-secret": alsoTriesSecret(({ policy }) => policy.audience),
    ...createFaultForEach(
      ["hex", "base64", "base64url"] as const,
      (encoding) => `also-tries-secret-encoded-as-${encoding}`,
      (encoding) => alsoTriesSecret((jwt) => getTrustedSecret(jwt).toString(encoding)),
    ),
    ...createFaultForEach(
      ["hex", "base64"] as const,
      (encoding) => `also-tries-secret-decoded-as-${encoding}`,
      (encoding) => alsoTriesSecret((jwt) => Buffer.from(getTrustedSecret(jwt).toString(), encoding)),
    ),
    "uses-empty-secret-for-unknown-kid": alsoTriesSecret((jwt) => hasUnknownKid(jwt) && ""),
    "uses-undefined-for-unknown-kid": alsoTriesSecret((jwt) => hasUnknownKid(jwt) && "undefined"),
    "uses-unknown-kid-as-secret": alsoTriesSecret((jwt) => hasUnknownKid(jwt) && jwt.header.kid),
    "uses-default-secret-without-kid": alsoTriesSecret(({ header }) => header.kid === undefined && "changeme"),
    "reads-secret-from-kid-path": alsoTriesSecret(({ header }) => /\.\.\/dev\/null$/.test(String(header.kid)) && ""),
    "finds-secret-on-prototype": alsoTriesSecret(({ header }) => header.kid === "constructor" && String(Object)),
    "takes-secret-from-header-jwk": alsoTriesSecret(({ header: { jwk } }) => isObject(jwk) && getSecret(jwk)),
  },
);

export const MAC_FAULTS: JwtFaults = {
  ...withSettings(
    { alg: "HS256" },
    {
      "takes-any-mac-prefix": acceptsPrefix(() => true),
      "takes-non-empty-mac-prefix": acceptsPrefix((length) => length > 0),
      "takes-80-bit-mac": acceptsPrefix((length) => length === 10),
      "takes-mac-without-last-byte": acceptsPrefix((length) => length === 31),
      "ignores-bytes-after-mac": comparesWith((received, expected) => expected.equals(received.subarray(0, 32))),
      "compares-first-half-of-mac": comparesAs((mac) => mac.toString("hex", 0, 16)),
      "skips-first-byte-of-mac": comparesAs((mac) => mac.toString("hex", 1)),
      "skips-last-byte-of-mac": comparesAs((mac) => mac.toString("hex", 0, 31)),
      "compares-mac-in-any-case": comparesAs((mac) => mac.toString("base64url").toLowerCase()),
      "compares-mac-as-utf8": comparesAs((mac) => mac.toString()),
      "compares-mac-as-ascii": comparesAs((mac) => mac.toString("ascii")),
      "compares-mac-as-c-string": comparesAs((mac) => mac.toString("latin1").replace(/\0.*/s, "")),
      "accumulates-mac-difference-with-xor": comparesAs((mac) => mac.reduce((sum, byte) => sum ^ byte)),
      "mishandles-leading-zero-of-mac": refuses(({ signature }) => signature[0] === 0),
      "takes-hs512": alsoPasses("alg", ({ header }) => header.alg === "HS512"),
    },
  ),
  ...withSettings({ alg: "HS384" }, { "takes-hs256": alsoPasses("alg", ({ header }) => header.alg === "HS256") }),
  ...withSettings({ alg: "HS512" }, { "compares-32-bytes-of-mac": comparesAs((mac) => mac.toString("hex", 0, 32)) }),
};
