import { type Node, parseTree } from "jsonc-parser";
import { DECIDED_BYTES, DECIDED_NESTING, MAX_INPUT_BYTES, MAX_NESTING, TOO_DEEP, TOO_LARGE } from "../limits.js";
import { type NumberToken, scanJson } from "./scan.js";
import type { Json } from "./value.js";

export interface ReadJson {
  /** The text without a byte-order mark. */
  text: string;
  hasByteOrderMark: boolean;
  /** With duplicate members, the last one wins here, and the first in `firstWins`. */
  value: Json;
  firstWins: Json | undefined;
  nonInteroperableNumbers: NumberToken[];
  /** The constructs in the text on which correct parsers disagree. */
  open: string[];
  beyondDecidedLimits: boolean;
}

export interface Unreadable {
  /** Completes the sentence "The text …". */
  problem: string;
  pastLimit: boolean;
}

// Two patterns, because V8 rejects the first immediately for a Latin-1 string.
const SUSPECT_CODE_UNIT = /[\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]/;
const SUSPECT_ESCAPE = /\\u[dDfF]/;
const NON_INTEROPERABLE_CHARACTER = /[\p{Surrogate}\p{Noncharacter_Code_Point}]/u;

export function readJson(input: string): ReadJson | Unreadable {
  const bytes = Buffer.byteLength(input);
  return bytes > MAX_INPUT_BYTES ? { problem: TOO_LARGE, pastLimit: true } : readJsonOfAnySize(input, bytes);
}

/** For a caller that enforces its own size limit. */
export function readJsonOfAnySize(input: string, bytes = Buffer.byteLength(input)): ReadJson | Unreadable {
  const text = input.startsWith("\ufeff") ? input.slice(1) : input;
  const { nesting, members, nonInteroperableNumbers } = scanJson(text);
  if (nesting > MAX_NESTING) return { problem: TOO_DEEP, pastLimit: true };
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { problem: `is not JSON (${(error as SyntaxError).message})`, pastLimit: false };
  }

  const hasDuplicates = countMembers(value) !== members;
  const beyondDecidedLimits = bytes > DECIDED_BYTES || nesting > DECIDED_NESTING;
  const open: string[] = [];
  const hasByteOrderMark = text !== input;
  if (hasByteOrderMark) open.push("a byte-order mark");
  if (hasDuplicates) open.push("duplicate members");
  if (nonInteroperableNumbers[0]) open.push(`the number ${nonInteroperableNumbers[0].text.slice(0, 40)}`);
  const mayBeNonInteroperable = SUSPECT_CODE_UNIT.test(text) || (text.includes("\\u") && SUSPECT_ESCAPE.test(text));
  if (mayBeNonInteroperable && containsCharacter(value, NON_INTEROPERABLE_CHARACTER))
    open.push("a noncharacter or lone surrogate");
  if (beyondDecidedLimits) open.push(`more than ${DECIDED_BYTES / 1024} KiB or ${DECIDED_NESTING} levels`);
  const firstWins = hasDuplicates ? keepFirstMembers(parseTree(text) as Node) : undefined;
  return { text, hasByteOrderMark, value, firstWins, nonInteroperableNumbers, open, beyondDecidedLimits };
}

function countMembers(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countMembers(item);
  else for (const name in value) count += 1 + countMembers(value[name] as Json);
  return count;
}

/** Whether a string or a member name in `value` matches `pattern`. */
export function containsCharacter(value: Json, pattern: RegExp): boolean {
  if (typeof value === "string") return pattern.test(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([name, child]) => pattern.test(name) || containsCharacter(child, pattern));
}

function keepFirstMembers({ type, value, children = [] }: Node): Json {
  if (type === "array") return children.map(keepFirstMembers);
  if (type !== "object") return value;
  const members = children.map((member) => member.children as [Node, Node]).reverse();
  return Object.fromEntries(members.map(([name, child]) => [name.value, keepFirstMembers(child)]));
}
