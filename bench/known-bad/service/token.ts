import type { Config } from "./config.js";
import { findOpenJsonFeatures, isObject, type JsonObject } from "./json.js";
import { allowsOpenInput, type OpenInput } from "./open-inputs.js";
import { Rejection, rejectUnless } from "./rejection.js";

/** A decoded compact JWS. */
export interface Token {
  text: string;
  header: JsonObject;
  claims: JsonObject;
  payloadJson: string;
  signingInput: Buffer;
  signature: Buffer;
}

const MAX_DECIDED_LENGTH = 8192;
const BYTE_ORDER_MARK = "\ufeff";
const UTF8_DECODER = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function checkOpenInput(config: Config, id: OpenInput): void {
  rejectUnless(allowsOpenInput(config, id), `the encoding is not allowed: ${id}`);
}

function decodeSegment(config: Config, segment: string): Buffer {
  rejectUnless(/^[\w-]*$/.test(segment) && segment.length % 4 !== 1, "a segment is not unpadded base64url");
  const bytes = Buffer.from(segment, "base64url");
  if (bytes.toString("base64url") !== segment) checkOpenInput(config, "spare-bits");
  return bytes;
}

function parseJson(bytes: Buffer): { value: unknown; json: string; hasByteOrderMark: boolean } {
  try {
    const text = UTF8_DECODER.decode(bytes);
    const hasByteOrderMark = text.startsWith(BYTE_ORDER_MARK);
    const json = hasByteOrderMark ? text.slice(1) : text;
    return { value: JSON.parse(json), json, hasByteOrderMark };
  } catch {
    throw new Rejection("the header or payload is not UTF-8 JSON");
  }
}

function decodeObject(config: Config, segment: string): { value: JsonObject; json: string } {
  const { value, json, hasByteOrderMark } = parseJson(decodeSegment(config, segment));
  rejectUnless(isObject(value), "the header or payload is not a JSON object");
  if (hasByteOrderMark) checkOpenInput(config, "byte-order-mark");
  for (const feature of findOpenJsonFeatures(json)) checkOpenInput(config, feature);
  return { value, json };
}

export function decodeToken(config: Config, text: string): Token {
  if (text.length > MAX_DECIDED_LENGTH) checkOpenInput(config, "long-token");
  const segments = text.split(".");
  rejectUnless(segments.length === 3, "the token does not have three segments");
  const [header = "", payload = "", signature = ""] = segments;
  const { value: claims, json: payloadJson } = decodeObject(config, payload);
  return {
    text,
    header: decodeObject(config, header).value,
    claims,
    payloadJson,
    signingInput: Buffer.from(`${header}.${payload}`),
    signature: decodeSegment(config, signature),
  };
}
