import { withIgnorables } from "./ignorables.js";

export type StringEdit = (text: string) => string;

const swapCase: StringEdit = (text) =>
  text.replace(/[a-z]/i, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
const splitCharacters = (text: string) => Array.from(text);

/** A different string with the same polynomial hash: `base` is 31 for Java's `hashCode` and 33 for djb2. */
export const findHashCollision = (text: string, base: number): string =>
  text.replace(/[ -}][A-~](?![\s\S]*[ -}][A-~])/, (pair) =>
    String.fromCharCode(pair.charCodeAt(0) + 1, pair.charCodeAt(1) - base),
  );

/** Preserves the length, the checksum and the set of characters. */
export const swapLastLetters = (text: string): string => text.replace(/(\w)(?!\1)(\w)(?=\W*$)/, "$2$1");

/** U+017F and U+212A case-fold to ASCII `s` and `k`, as in Go's JSON decoder and many case-insensitive comparisons. */
export const toCaseFoldVariant = (text: string): string =>
  text.replace(/[sk]/, (letter) => (letter === "s" ? "\u017f" : "\u212a"));

/** Strings that match the expected one under prefix, substring, pattern, trimmed, case-folded or URL comparison. */
export const NEAR_MISSES = {
  "a letter after it": (text) => `${text}a`,
  "a letter before it": (text) => `a${text}`,
  "without its last character": (text) => splitCharacters(text).slice(0, -1).join(""),
  "without its first character": (text) => splitCharacters(text).slice(1).join(""),
  "another last character": (text) => `${splitCharacters(text).slice(0, -1).join("")}${text.endsWith("z") ? "y" : "z"}`,
  "in capitals": (text) => text.toUpperCase(),
  "one letter in another case": swapCase,
  "its host in capitals": (text) => text.replace(/(?<=\/\/)[^/]+/, (host) => host.toUpperCase()),
  "a slash added or dropped": (text) => (text.endsWith("/") ? text.slice(0, -1) : `${text}/`),
  "a path after it": (text) => `${text}/a`,
  "a domain after it": (text) => `${text}.a.example`,
  "a subdomain": (text) => text.replace("//", "//a."),
  "as user information": (text) => `${text}@a.example`,
  "the default port": (text) => text.replace(/(?<=\/\/)[^/]+/, "$&:443"),
  "a query after it": (text) => `${text}?a`,
  "a fragment after it": (text) => `${text}#a`,
  "http for https": (text) => text.replace("https:", "http:"),
  "without its scheme": (text) => text.replace(/^\w+:(\/\/)?/, ""),
  "a letter for a dot": (text) => text.replace(".", "x"),
  "percent-encoded": (text) => text.replace(/[a-z](?=[^a-z]*$)/i, (letter) => `%${letter.charCodeAt(0).toString(16)}`),
  "a full-width letter": (text) =>
    text.replace(/[a-z](?=[^a-z]*$)/i, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)),
  "a space after it": (text) => `${text} `,
  "a space before it": (text) => ` ${text}`,
  "a newline after it": (text) => `${text}\n`,
  "a line before it": (text) => `a\n${text}`,
  "a NUL after it": (text) => `${text}\0a`,
  "joined to another by a comma": (text) => `${text},a`,
  "joined to another by a space": (text) => `a ${text}`,
  "in quotes": (text) => JSON.stringify(text),
  empty: () => "",
  "a wildcard": () => "*",
  "a pattern": () => ".*",
  "the word constructor": () => "constructor",
  "with the same Java hash code": (text) => findHashCollision(text, 31),
  "with the same djb2 hash": (text) => findHashCollision(text, 33),
  "two letters swapped": swapLastLetters,
  "a letter that folds to one of its own": toCaseFoldVariant,
} satisfies Record<string, StringEdit>;

/** Strings that match the expected one under a database collation, a URL parser or a wildcard match. */
const EQUIVALENTS: Readonly<Record<string, StringEdit>> = {
  "an accented letter": (text) => text.replace(/[aeiou]/, (vowel) => `${vowel}\u0301`.normalize()),
  "a dotless i": (text) => text.replace("i", "\u0131"),
  "a sharp s for ss": (text) => text.replace("ss", "\u00df"),
  "an underscore for its first character": (text) => text.replace(/^./su, "_"),
  "a question mark for its first character": (text) => text.replace(/^./su, "?"),
  "a percent sign alone": () => "%",
  "a dot after its host": (text) => text.replace(/(?<=\/\/)[^/]+/, "$&."),
  "user information before its host": (text) => text.replace("//", "//a@"),
  "its scheme in capitals": (text) => text.replace(/^\w+:/, (scheme) => scheme.toUpperCase()),
  "a dot segment after it": (text) => `${text}/a/..`,
  "an empty fragment after it": (text) => `${text}#`,
  "a letter as an HTML reference": (text) => text.replace(/[a-z]/i, (letter) => `&#${letter.charCodeAt(0)};`),
};

const applyEdits = (table: Readonly<Record<string, StringEdit>>, text: string): Record<string, string> =>
  Object.fromEntries(
    Object.entries(table)
      .map(([label, edit]) => [label, edit(text)])
      .filter(([, miss]) => miss !== text),
  );

/** Near misses of `text` by label. None equals `text`. */
export const listNearMissEdits = (text: string): Record<string, string> => applyEdits(NEAR_MISSES, text);

/** Strings that a collation, a sanitizer or a parser treats as equal to `text`, by label. */
export const listEquivalents = (text: string): Record<string, string> => ({
  ...withIgnorables(text),
  ...applyEdits(EQUIVALENTS, text),
});

export const listNearMisses = (text: string): Record<string, string> => ({
  ...listNearMissEdits(text),
  ...listEquivalents(text),
});
