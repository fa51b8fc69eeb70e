import * as v from "valibot";
import { FAILURE_KINDS } from "./kinds.js";
import { count } from "./schema.js";

const kind = v.picklist(FAILURE_KINDS);

/**
 * `3` is the third variant of a feature. `3b` is its second random draw, for a variant that fails only with some draws.
 */
const variantName = v.pipe(v.string(), v.regex(/^[1-9]\d{0,4}[a-z]?$/));

/** `1-3` is every draw of the first three variants. Only an accepted extent has ranges. */
const variantRange = v.pipe(
  v.string(),
  v.regex(/^[1-9]\d{0,4}-[1-9]\d{0,4}$/),
  v.check((range) => parseInterval(range).first <= parseInterval(range).last),
);
const variantNameOrRange = v.union([variantName, variantRange]);

/** The variant numbers that a name or a range covers. */
function parseInterval(nameOrRange: string): { first: number; last: number } {
  const first = Number.parseInt(nameOrRange, 10);
  return { first, last: Number.parseInt(nameOrRange.slice(nameOrRange.indexOf("-") + 1), 10) };
}

const isSingleDraw = (name: string) => /[a-z]$/.test(name);

const variantsSchema = v.object({
  kind,
  feature: v.pipe(v.string(), v.regex(/^[!-~]+$/)),
  failing: v.array(variantName),
});
export type FailingVariants = v.InferOutput<typeof variantsSchema>;

const rateSchema = v.object({ kind, failures: count, cases: count });
export type FailureRate = v.InferOutput<typeof rateSchema>;

/** The set of inputs on which a finding fails. A `--known` entry accepts exactly this set. */
export const extentSchema = v.object({
  /** The failing variants of the finding's features and of their special cases. */
  variants: v.array(variantsSchema),
  /** Failures that did not reproduce on a new verifier instance. */
  rates: v.array(rateSchema),
  /** Each failure cost a timeout or a restart, so the remaining variants were skipped. They count as failing. */
  cutShort: v.optional(v.boolean()),
  worst: v.optional(v.object({ feature: v.string(), variant: v.string(), what: v.string() })),
});
export type Extent = v.InferOutput<typeof extentSchema>;

/** The extent of a `--known` entry. Its ranges are never expanded, so that its size is proportional to the file's. */
export const acceptedExtentSchema = v.object({
  ...extentSchema.entries,
  variants: v.array(v.object({ ...variantsSchema.entries, failing: v.array(variantNameOrRange) })),
});

/** The pseudo-feature of a finding without features. Its variants are baseline credentials. */
export const BASELINE_FEATURE = "(plain)";
/** Prefixed to a feature name, it denotes the finding's case combined with that feature. */
export const COMBINED_PREFIX = "+";
/** The pseudo-feature for a stored case that now fails with a different kind. */
export const STORED_CASE = "(stored-case)";

const getKey = ({ kind, feature }: FailingVariants) => `${kind} ${feature}`;

/** Sorted, disjoint intervals that cover the same variant numbers. */
function mergeIntervals(namesOrRanges: readonly string[]): { first: number; last: number }[] {
  const merged: { first: number; last: number }[] = [];
  for (const interval of namesOrRanges.map(parseInterval).sort((a, b) => a.first - b.first)) {
    const previous = merged.at(-1);
    if (previous && interval.first <= previous.last + 1) previous.last = Math.max(previous.last, interval.last);
    else merged.push(interval);
  }
  return merged;
}

/** The variants of `rows` that `others` does not have. Only `others` may have ranges. */
export function subtractVariants(
  rows: readonly FailingVariants[],
  others: readonly FailingVariants[],
): FailingVariants[] {
  const othersByKey = Map.groupBy(others, getKey);
  return rows
    .map((row) => {
      const names = othersByKey.get(getKey(row))?.flatMap(({ failing }) => failing) ?? [];
      const draws = new Set(names.filter(isSingleDraw));
      const intervals = mergeIntervals(names.filter((name) => !isSingleDraw(name)));
      const isCovered = (variant: number) => intervals.some(({ first, last }) => first <= variant && variant <= last);
      return {
        ...row,
        failing: row.failing.filter((name) => !draws.has(name) && !isCovered(Number.parseInt(name, 10))),
      };
    })
    .filter(({ failing }) => failing.length > 0);
}

/** The variants of `rows` that `others` also has, with any kind of failure and any draw. */
export function intersectVariants(
  rows: readonly FailingVariants[],
  others: readonly Omit<FailingVariants, "kind">[],
): FailingVariants[] {
  const getVariantKey = (feature: string, name: string) => `${feature} ${Number.parseInt(name, 10)}`;
  const keys = new Set(others.flatMap(({ feature, failing }) => failing.map((name) => getVariantKey(feature, name))));
  return rows
    .map((row) => ({ ...row, failing: row.failing.filter((name) => keys.has(getVariantKey(row.feature, name))) }))
    .filter(({ failing }) => failing.length > 0);
}

export function mergeVariants(rows: readonly FailingVariants[]): FailingVariants[] {
  return Array.from(Map.groupBy(rows, getKey).values(), (group) => {
    const names = new Set(group.flatMap(({ failing }) => failing));
    const failing = [...names]
      .filter((name) => !isSingleDraw(name) || !names.has(name.slice(0, -1)))
      .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10) || (a < b ? -1 : 1));
    return { ...(group.at(-1) as FailingVariants), failing };
  });
}

export const countVariants = ({ failing }: Pick<FailingVariants, "failing">): number =>
  mergeIntervals(failing).reduce((total, { first, last }) => total + last - first + 1, 0);

/** Writes consecutive variants as a range: `1-3 5a 7`. */
export function formatVariantRanges(names: readonly string[]): string {
  const isConsecutive = (index: number) => Number(names[index]) === Number(names[index - 1]) + 1;
  return names
    .map((name, index) => (isConsecutive(index) ? (isConsecutive(index + 1) ? "" : `-${name}`) : ` ${name}`))
    .join("")
    .trim();
}

/** Splits `1-3 5a 7` into names and ranges, without expanding them. Undefined if `text` has any other word. */
export function splitVariantRanges(text: string): string[] | undefined {
  const words = text.trim().split(/\s+/);
  return words.every((word) => v.is(variantNameOrRange, word)) ? words : undefined;
}

/** The inverse of `formatVariantRanges`. It expands every range, so it is not for untrusted text. */
export const parseVariantRanges = (text: string): string[] | undefined =>
  splitVariantRanges(text)?.flatMap((word) => {
    const { first, last } = parseInterval(word);
    return word.includes("-") ? Array.from({ length: last - first + 1 }, (_, offset) => `${first + offset}`) : word;
  });
