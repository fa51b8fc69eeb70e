import type { JsonObject } from "../json/value.js";
import type { ValidationContext } from "../validation-context.js";

export interface Jws {
  header: JsonObject;
  payload: Buffer;
  signature: Buffer;
  signingInput: Buffer;
}

const BASE64URL = /^[\w-]*$/;
/** RFC 4648 3.5: the last digits whose spare bits are zero, by the length modulo 4. */
const LAST_DIGITS: Partial<Record<number, string>> = { 2: "AQgw", 3: "AEIMQUYcgkosw048" };

/** RFC 7515 2: base64url without padding or any other character. */
export const isBase64url = (part: string): boolean => BASE64URL.test(part) && part.length % 4 !== 1;

export function decodeSegment(context: ValidationContext, check: string, part: string): Buffer {
  if (LAST_DIGITS[part.length % 4]?.includes(part.slice(-1)) === false) {
    context.addOptionalRejection(check, "a part of the token has non-zero spare bits", "spare-bits");
  }
  return Buffer.from(part, "base64url");
}

/** RFC 7515 7.1. Fails `check` if the token is not three parts of base64url with a JSON object as its header. */
export function readCompactJws(context: ValidationContext, check: string, token: string): Jws | undefined {
  const parts = token.split(".");
  if (parts.length !== 3) return context.fail(check, `the token has ${parts.length} parts, not three`);
  if (!parts.every(isBase64url)) return context.fail(check, "a part of the token is not unpadded base64url");
  const [headerBytes, payload, signature] = parts.map((part) => decodeSegment(context, check, part)) as [
    Buffer,
    Buffer,
    Buffer,
  ];
  const header = context.object(headerBytes, "the header", check);
  return header && { header, payload, signature, signingInput: Buffer.from(token.slice(0, token.lastIndexOf("."))) };
}

/** Decodes the header and the payload leniently, even for a malformed token. */
export function decodeSegments(token: string): { header: string; payload: string } {
  const [header = "", payload = ""] = token.split(".").map((part) => Buffer.from(part, "base64url").toString());
  return { header, payload };
}

/** For the second witness: extracts the signature and the signing input independently of `readCompactJws`. */
export function splitSignature(token: string): { signature: Buffer; message: Buffer } {
  const [header, payload, signature = ""] = token.split(".");
  return { signature: Buffer.from(signature, "base64url"), message: Buffer.from(`${header}.${payload}`) };
}
