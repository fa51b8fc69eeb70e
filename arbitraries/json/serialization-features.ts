import type { Json } from "../../oracles/json/value.js";
import { memoizeRecent } from "../../oracles/memoize-recent.js";
import { CLAUSES } from "../clauses.js";
import { combineLabelled, defineFeature, type Feature, type FeatureInfo, pickCyclic } from "../feature.js";
import type { Plan } from "../plan.js";
import { createExtensionStep, createStep } from "../recipe.js";
import {
  createEscapingQuoter,
  quoteString,
  type SerializationOptions,
  serializeNumber,
  sortNames,
  toUnicodeEscape,
} from "../serialization.js";

/** Serialization options, and a sample value to apply them to if the baseline credential has none. */
type Style = SerializationOptions & { sample?: Json };

const hashName = memoizeRecent((name: string) =>
  Array.from(name).reduce((sum, c) => (sum * 131 + c.charCodeAt(0)) % 8191, 7),
);
const escapeEverything = createEscapingQuoter(/[\s\S]/);
const toUpperCaseEscape = (char: string) => toUnicodeEscape(char).replace(/[a-f]/g, (digit) => digit.toUpperCase());

const LAYOUTS: Record<string, Style> = {
  "a space after each colon and comma": { layout: { colon: ": ", comma: ", " } },
  "two-space indent": { layout: { colon: ": ", newline: "\n", indent: "  ", after: "\n" } },
  "tabs and CRLF": { layout: { colon: ":\t", newline: "\r\n", indent: "\t", after: "\r\n" } },
  "spaces around every token": { layout: { colon: " : ", comma: " , ", newline: " ", empty: " " }, sample: [[], {}] },
  "white space before the text": { layout: { before: " \t\r\n" } },
  "white space after the text": { layout: { after: " \n\n" } },
};

const ORDERS: Record<string, Style> = {
  descending: { order: (names) => sortNames(names).reverse() },
  scrambled: { order: (names) => names.sort((a, b) => hashName(a) - hashName(b)) },
  rotated: { order: (names) => sortNames(names).map((_, index) => pickCyclic(names, index + 1)) },
  ascending: { order: sortNames },
};

const ESCAPES: Record<string, Style> = {
  "one letter as \\u": { quote: createEscapingQuoter(/e/) },
  "slash as \\/": { quote: createEscapingQuoter(/\//, () => "\\/"), sample: "/" },
  "non-ASCII as \\u": { quote: createEscapingQuoter(/[^\0-\x7f]/), sample: "é" },
  "a surrogate pair as \\u": { quote: createEscapingQuoter(/[^\0-\x7f]/), sample: { "\u{1f600}": "\u{1f600}" } },
  "punctuation and controls as \\u": { quote: createEscapingQuoter(/[^\w\x80-\uffff]/), sample: '"\\\n' },
  "every name as \\u": { quote: (text, isName) => (isName ? escapeEverything : quoteString)(text) },
  "every character as \\u": { quote: escapeEverything },
  "upper-case hex in \\u": { quote: createEscapingQuoter(/[^a-i\d]/, toUpperCaseEscape), sample: "\u001fé" },
};

const createExponentFormatter = (edit: (mantissa: string, exponent: number) => string) => (value: number) => {
  const [mantissa, exponent] = value.toExponential().split("e") as [string, string];
  return edit(mantissa, Number(exponent));
};
const withZeros = (zeros: string) => (value: number) =>
  serializeNumber(value).replace(/^(-?\d+)(\.\d+)?/, (_, whole, fraction = ".") => whole + fraction + zeros);
const formatShifted = createExponentFormatter((mantissa, exponent) => {
  const [whole, fraction = ""] = mantissa.split(".");
  return mantissa === "0" ? "0e-1" : `${whole}${fraction}0e${exponent - fraction.length - 1}`;
});

const NUMBERS: Record<string, Style> = {
  "1.0": { number: withZeros("0"), sample: 1 },
  "1e0": { number: createExponentFormatter((mantissa, exponent) => `${mantissa}e${exponent}`), sample: 100 },
  "10e-1": { number: formatShifted, sample: 1 },
  "1E+00": {
    number: createExponentFormatter(
      (mantissa, e) => `${mantissa}E${e < 0 ? "-" : "+"}${String(Math.abs(e)).padStart(2, "0")}`,
    ),
    sample: 1.5,
  },
  "many trailing zeros": { number: withZeros("0".repeat(20)), sample: 0.5 },
  "all 17 digits": { number: (value) => value.toExponential(16), sample: 0.1 },
};

/**
 * Valid serializations of each of `parts`. With `signedAsSent`, the signature covers the raw bytes, so a fault with
 * white space also explains a fault with any other serialization.
 */
export function createSerializationFeatures(parts: readonly string[], signedAsSent: boolean): Feature<Plan>[] {
  const createStyleFeature = (info: Omit<FeatureInfo, "clause">, styles: Record<string, Style>) =>
    defineFeature<Plan, [Style, string]>({
      ...info,
      clause: CLAUSES.serialization,
      variants: combineLabelled(styles, parts),
      specialCaseOf: ([{ sample }, part]) => [
        ...(signedAsSent && styles !== LAYOUTS ? [createStep("white-space", parts.indexOf(part))] : []),
        ...(sample === undefined ? [] : [createExtensionStep(sample)]),
      ],
      edit(plan, [{ sample, ...serialization }, part]) {
        Object.assign(plan.serializations[part] as SerializationOptions, serialization);
        if (sample !== undefined) plan.extend(sample, undefined, part);
      },
    });
  const hint = signedAsSent
    ? "Read values with a JSON parser, and take a time as any JSON number. Verify the bytes as they were sent."
    : "Parse the text, then canonicalise the parsed value. Keep nothing of the serialisation that was sent.";
  return [
    createStyleFeature({ name: "white-space", what: "whose JSON holds white space", hint }, LAYOUTS),
    createStyleFeature({ name: "member-order", what: "whose members are sent in another order", hint }, ORDERS),
    createStyleFeature({ name: "string-escapes", what: "whose strings are sent with optional escapes", hint }, ESCAPES),
    createStyleFeature(
      { name: "number-spelling", what: "whose numbers are sent in another serialisation", hint },
      NUMBERS,
    ),
  ];
}
