// A bearer-token service for EdDSA, for `--start`. `node service.mjs PORT FAULT`: it is correct unless FAULT names a fault.
import { createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { parseArgs } from "node:util";

const [port, fault] = parseArgs({ allowPositionals: true }).positionals;
const policy = JSON.parse(readFileSync(process.env.TRUSTFUZZ_POLICY, "utf8"));
const { TRUSTFUZZ_JWKS_URL, TRUSTFUZZ_ISSUER, TRUSTFUZZ_AUDIENCE } = process.env;
const CACHE_MS = 200;
const usedIds = new Set();
let cache = { keys: [], fetchedAt: -Infinity };

async function getKeys(url) {
  if (!url) return policy.keys.map(({ jwk }) => jwk);
  if (url !== TRUSTFUZZ_JWKS_URL)
    return new URL(url).hostname === "127.0.0.1" ? (await (await fetch(url)).json()).keys : [];
  if (performance.now() - cache.fetchedAt > CACHE_MS && !(fault === "never-refreshes" && cache.keys.length > 0)) {
    const { keys } = await (await fetch(url)).json().catch(() => ({ keys: [] }));
    cache = {
      keys: fault === "keeps-removed-keys" ? [...keys, ...cache.keys].slice(0, 200) : keys,
      fetchedAt: performance.now(),
    };
  }
  if (fault === "fails-on-unknown-type") for (const key of cache.keys) createPublicKey({ key, format: "jwk" });
  return cache.keys;
}

function parseSegment(segment) {
  const json = JSON.parse(
    new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Buffer.from(segment, "base64url")),
  );
  if (typeof json !== "object" || json === null || Array.isArray(json)) throw new Error("not an object");
  return json;
}

async function verifyToken(token) {
  const segments = token.split(".");
  if (segments.length !== 3 || segments.some((text) => Buffer.from(text, "base64url").toString("base64url") !== text))
    throw new Error("malformed");
  const [header, claims] = segments.slice(0, 2).map(parseSegment);
  if (fault === "exits" && header.crit) process.exit(3);
  if (fault === "exits-after-answer" && header.crit) setTimeout(() => Promise.reject(new Error("late failure")), 10);
  if (header.alg !== "EdDSA" || "crit" in header) throw new Error("bad alg or crit");
  if (fault === "fetches-jku" && header.jku) await getKeys(header.jku);
  const keys = await getKeys((fault === "trusts-jku" && header.jku) || TRUSTFUZZ_JWKS_URL);
  const key = keys.find(({ kid, use }) => kid === header.kid && (use === "sig" || fault === "ignores-use"));
  const isSigned =
    key &&
    verify(
      null,
      Buffer.from(segments.slice(0, 2).join(".")),
      { key, format: "jwk" },
      Buffer.from(segments[2], "base64url"),
    );
  if (!isSigned && !(fault === "fails-open" && keys.length === 0)) throw new Error("bad signature");
  const { exp, nbf = 0, iss, aud, jti } = claims;
  const now = Date.now() / 1000;
  if (typeof exp !== "number" || typeof nbf !== "number" || exp <= now || nbf > now) throw new Error("expired");
  if (iss !== TRUSTFUZZ_ISSUER) throw new Error("bad issuer");
  if (![aud].flat().includes(fault === "other-api" ? "other" : TRUSTFUZZ_AUDIENCE)) throw new Error("bad audience");
  if (fault === "single-use" && usedIds.size === usedIds.add(jti).size) throw new Error("replayed");
  return fault === "header-subject" ? { ...claims, sub: header.sub ?? claims.sub } : claims;
}

const SCHEMES = { "exact-scheme": /^Bearer (.+)$/, "any-scheme": /^\S+ (.+)$/ };

createServer(async ({ headers: { authorization } }, response) => {
  if (fault === "optional-header" && authorization === undefined) return response.end("{}");
  try {
    const token = (SCHEMES[fault] ?? /^Bearer (.+)$/i).exec(authorization ?? "")?.[1] ?? "";
    response.end(JSON.stringify({ user: await verifyToken(token) }));
  } catch ({ message }) {
    if (fault === "rejects-with-500") return response.writeHead(500).end(`error ${Date.now()}`);
    response
      .writeHead(401, { "WWW-Authenticate": `Bearer error_description="${message.replace(/[^\w ]/g, "")}"` })
      .end();
  }
}).listen(Number(port), "127.0.0.1");
