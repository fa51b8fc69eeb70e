import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import verifyStrictly from "../fixtures/correct/jwt-strict.mjs";

const encodePart = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** An unsigned token, for a profile's `sample`. */
export const createSampleToken = (claims, header = {}) =>
  `${encodePart({ alg: "ES256", typ: "JWT", ...header })}.${encodePart(claims)}.`;

export function decodeToken(token) {
  const [header, claims] = token
    .split(".", 2)
    .map((part) => JSON.parse(Buffer.from(part, "base64url").toString().trim()));
  return { header, claims };
}

export const getSystemTime = (offsetSeconds = 0) => new Date(Date.now() + offsetSeconds * 1000).toISOString();

/** A correct resource server on the system clock. As RFC 6750 3.1 asks, a malformed token gets status 400. */
export async function startBearerServer(policy) {
  const server = createServer(({ headers }, response) => {
    const [, token] = /^Bearer ([\w.~+/-]+=*)$/i.exec(headers.authorization) ?? [];
    const isValid = token && verifyStrictly(token, { policy, now: getSystemTime() }).verify;
    response.writeHead(token ? (isValid ? 200 : 401) : 400).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}
