import { hash } from "node:crypto";
import type { Finding } from "../corpus/finding.js";
import { HTML_PREFIX } from "../runners/http/body-text.js";
import { normalizeMessage } from "./server-state.js";

/** The message is truncated, so only the first names of a JSON body are always in it. */
const COMPARED_NAME_COUNT = 2;

/**
 * The status of a 5xx response and the form of its body: any HTML page, the member names of JSON, or a text less its
 * numbers, ids and quoted strings. Undefined for any other problem.
 */
export function parseServerError(problem = ""): { status: string; pattern: string } | undefined {
  const [, status, body = ""] = /^sent status (5\d\d) with (.*)/s.exec(problem) ?? [];
  if (!status) return undefined;
  const names = body.startsWith("{") ? body.match(/"[\w.-]+"(?=\s*:)/g) : undefined;
  const form = body.startsWith(HTML_PREFIX)
    ? HTML_PREFIX
    : (names?.slice(0, COMPARED_NAME_COUNT).join() ?? normalizeMessage(body).replace(/".*"|'.*'/s, ""));
  return { status, pattern: `${status} ${form}` };
}

/** The shrunk finding whose 5xx response has the same pattern as that of `problem`, if there is one. */
export function findSameServerError(findings: readonly Finding[], problem: string | undefined): Finding | undefined {
  const pattern = parseServerError(problem)?.pattern;
  if (pattern === undefined) return undefined;
  return findings.find(({ shrunk, observed }) => shrunk && parseServerError(observed.problem)?.pattern === pattern);
}

/** Identifies a finding's 5xx response. Its id cannot, since that depends on which input a seed tries first. */
export function getResponseDigest({ kind, observed }: Pick<Finding, "kind" | "observed">): string | undefined {
  const pattern = kind === "crash" ? parseServerError(observed.problem)?.pattern : undefined;
  return pattern && hash("sha256", pattern).slice(0, 12);
}
