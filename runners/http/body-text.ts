import { decodeHTML } from "entities/decode";
import { SEARCHED_CHARS } from "../runner.js";

export const HTML_PREFIX = "an HTML page: ";

const STACK_TRACE = / at [^ ]+(?: [^ ]+)? \((?:file:|node:|\/).*/;

/** The readable text of a response body. An HTML page loses its head, its markup and any stack trace, which would fill a message. */
export function getBodyText(body: string): string {
  if (!/^\s*<(!doctype html|html)/i.test(body)) return body.trim();
  const text = body
    .slice(0, SEARCHED_CHARS)
    .replace(/<head>.*?<\/head>/is, "")
    .replace(/<[^<>]*>/g, " ");
  return HTML_PREFIX + decodeHTML(text).replace(/\s+/g, " ").replace(STACK_TRACE, "").trim();
}
