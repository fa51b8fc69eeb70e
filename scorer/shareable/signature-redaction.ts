import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";

const MARKER = "[withheld]";

/** Hex, base58 or base64, also with URL or JSON escapes. The shortest signature has 43 characters. */
const ENCODED_RUN = /[\w+/%\\-]{32,}/g;
/** Bytes in separate groups: a hex dump, a decimal array, or the `\x` escapes of a Python or Go string. */
const BYTE_LIST = /\b(?:(?:0x)?[\da-f]{1,8}[\s,:;]+){12,}(?:(?:0x)?[\da-f]{1,8}\b)?|(?:\\x[\da-f]{2}[ -~]{0,8}?){8,}/gi;
/**
 * A MAC is short enough to look like words by chance, and a few bytes of one suffice to test guesses of the secret. This
 * matches a 32-byte MAC in base64, and the last part of a token whatever its length.
 */
const SHORT_MAC = /(?<![\w+/-])[\w+/-]{43}(?![\w+/-])|(?<=[\w-]{32}={0,2}\.)[\w+/%\\-]+/g;
/** Words cover about an eighth of random base64, and most of a file path or an identifier. */
const WORD = /[A-Z]?[a-z]{4,}|[A-Z]{5,}/g;
const MIN_WORD_SHARE = 0.6;

const isMostlyWords = (text: string) => (text.match(WORD) ?? []).join("").length >= MIN_WORD_SHARE * text.length;

/**
 * If `contract` has a user's key, replaces whatever could encode a signature in `text`. It matches by shape, because a
 * verifier's log can echo any case of the run, and only the failing case is stored.
 */
export function redactSignatures(contract: Contract, text: string): string {
  if (!contract.keys.hasUserKey) return text;
  const withoutMacs = contract.keys.hasUserSecret ? text.replace(SHORT_MAC, MARKER) : text;
  return withoutMacs.replace(BYTE_LIST, MARKER).replace(ENCODED_RUN, (run) => (isMostlyWords(run) ? run : MARKER));
}

/** Applies `redactSignatures` to every string in a JSON-like `value`. */
export function redactValue<T>(contract: Contract, value: T): T {
  if (!contract.keys.hasUserKey || value === undefined) return value;
  return JSON.parse(JSON.stringify(value), (_, member: unknown) =>
    typeof member === "string" ? redactSignatures(contract, member) : member,
  );
}

/** An `InputError` can quote a request or the verifier's output. */
export const redactError = (contract: Contract, error: unknown): unknown =>
  error instanceof InputError && contract.keys.hasUserKey
    ? new InputError(redactSignatures(contract, error.message))
    : error;
