import { defineFamily } from "../fault.js";
import { isObject } from "../json.js";
import { createKeyLoader, fetchJwks, importPublicJwk, importSigningJwks, type TrustedKey } from "../keys.js";
import { fetchLoopbackJson, fetchLoopbackText } from "../loopback.js";
import { Rejection, rejectUnless } from "../rejection.js";

async function discoverKeys(issuer: unknown): Promise<TrustedKey[]> {
  rejectUnless(typeof issuer === "string", "iss is not a string");
  const metadata = await fetchLoopbackJson(`${issuer}/.well-known/openid-configuration`);
  rejectUnless(isObject(metadata), "the issuer's metadata is not an object");
  return importSigningJwks(await fetchJwks(metadata.jwks_uri));
}

const getHostname = (url: unknown): string | undefined =>
  typeof url === "string" ? URL.parse(url)?.hostname : undefined;

const KEY_SOURCE_FAULTS = defineFamily("issuer", {}, [
  {
    name: "issuer-encryption-key",
    description: "Verifies with keys whose use is enc",
    override: (_, config) => ({ loadKeys: createKeyLoader(config, (jwks) => jwks.flatMap(importPublicJwk)) }),
  },
  {
    name: "issuer-any-discovered",
    description: "Trusts any iss that serves discovery metadata",
    alternativeKind: "untrusted-fetch",
    override: (correct) => ({
      isValidIssuer: () => true,
      loadKeys: (token) =>
        correct.isValidIssuer(token.claims.iss) ? correct.loadKeys(token) : discoverKeys(token.claims.iss),
    }),
  },
  {
    name: "issuer-jku-same-host",
    description: "Takes keys from jku if it has the issuer's host name, whatever its port",
    alternativeKind: "untrusted-fetch",
    override: (correct, { policy }) => ({
      loadKeys: async (token) =>
        getHostname(token.header.jku) === getHostname(policy.issuer)
          ? importSigningJwks(await fetchJwks(token.header.jku))
          : correct.loadKeys(token),
    }),
  },
  {
    name: "issuer-discovery-before-check",
    description: "Fetches the keys of iss before it compares iss",
    kind: "untrusted-fetch",
    override: (correct) => ({
      loadKeys: (token) =>
        correct.isValidIssuer(token.claims.iss) ? correct.loadKeys(token) : discoverKeys(token.claims.iss),
    }),
  },
  {
    name: "issuer-x5u-fetched",
    description: "Downloads x5u, though it verifies with trusted keys only",
    kind: "untrusted-fetch",
    settings: { extraFlags: ["--issuer-tls"] },
    override: (correct) => ({
      loadKeys: async (token) => {
        if (token.header.x5u !== undefined) await fetchLoopbackText(token.header.x5u);
        return correct.loadKeys(token);
      },
    }),
  },
]);

const KEY_CACHE_FAULTS = defineFamily("key-cache", { jwksMaxAgeMs: 1000 }, [
  {
    name: "jwks-error-fails-open",
    description: "Skips the signature if the key set cannot be fetched",
    override: (correct) => ({
      hasTrustedSignature: (token, parts) =>
        correct.hasTrustedSignature(token, parts).catch((error) => error instanceof Rejection),
    }),
  },
  {
    name: "jwks-empty-fails-open",
    description: "Skips the signature if the key set is empty",
    override: (correct) => ({
      hasTrustedSignature: async (token, parts) =>
        (await parts.loadKeys(token)).length === 0 || correct.hasTrustedSignature(token, parts),
    }),
  },
  {
    name: "jwks-never-refreshed",
    description: "Fetches the key set once",
    kind: "wrong-reject",
    alternativeKind: "wrong-accept",
    override: (_, config) => ({
      loadKeys: createKeyLoader({ ...config, options: { jwksMaxAgeMs: Number.POSITIVE_INFINITY } }),
    }),
  },
  {
    name: "jwks-used-key-retained",
    description: "Caches each key by kid on its first use, and never evicts it",
    override: (correct) => {
      const keysById = new Map<unknown, TrustedKey>();
      return {
        loadKeys: async (token) => {
          const cachedKey = keysById.get(token.header.kid);
          if (cachedKey) return [cachedKey];
          const keys = await correct.loadKeys(token);
          const namedKey = keys.find(({ kid }) => kid === token.header.kid);
          if (namedKey) keysById.set(namedKey.kid, namedKey);
          return keys;
        },
      };
    },
  },
  {
    name: "jwks-unknown-type-fails",
    description: "Discards the whole key set if one key cannot be imported",
    kind: "wrong-reject",
    override: (_, config) => ({
      loadKeys: createKeyLoader(config, (jwks) =>
        jwks.every((jwk) => importPublicJwk(jwk).length > 0) ? importSigningJwks(jwks) : [],
      ),
    }),
  },
]);

export const ISSUER_FAULTS = [...KEY_SOURCE_FAULTS, ...KEY_CACHE_FAULTS];
