import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { Config } from "./config.js";
import { getMember, isObject } from "./json.js";
import { allowsOpenInput } from "./open-inputs.js";
import { rejectUnless } from "./rejection.js";

async function readValues({ options: { credential } }: Config, request: IncomingMessage): Promise<string[]> {
  if (credential === undefined) return request.headersDistinct.authorization ?? [];
  const { source, name } = credential;
  if (source === "header") return request.headersDistinct[name.toLowerCase()] ?? [];
  if (source === "cookie")
    return (request.headers.cookie ?? "")
      .split(/; */)
      .filter((cookie) => cookie.startsWith(`${name}=`))
      .map((cookie) => cookie.slice(name.length + 1));
  const body = await json(request).catch(() => undefined);
  const value = isObject(body) ? getMember(body, name) : undefined;
  return typeof value === "string" ? [value] : [];
}

/** Returns the value of each header, cookie or body member that carries a credential. */
export async function readCredentials(config: Config, request: IncomingMessage): Promise<string[]> {
  const values = await readValues(config, request);
  rejectUnless(
    values.length < 2 || allowsOpenInput(config, "two-headers"),
    "the request has several credentials",
    "invalid_request",
  );
  return values;
}

/** Returns the token in `credential`. The scheme is case-insensitive (RFC 9110 11.1). */
export function extractToken({ options }: Config, credential: string): string {
  if (options.credential !== undefined) return credential;
  const token = /^Bearer +(.+)$/i.exec(credential)?.[1];
  rejectUnless(token !== undefined, "the Authorization header has no bearer token", "invalid_request");
  return token;
}
