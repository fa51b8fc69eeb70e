// What verifiers answered on open inputs, and where they differ.
import { getOpenInput, type OpenInput } from "../../arbitraries/open-inputs.js";
import { createStep } from "../../arbitraries/recipe.js";
import { parseOpenAnswerKey } from "../../corpus/open-answer-key.js";
import type { RunState } from "../../corpus/run-state.js";
import type { Contract } from "../../generators/contract.js";
import { groupByKey, sumBy } from "./lists.js";

export interface VerdictCounts {
  accepted: number;
  rejected: number;
}

/** The verdicts under one key of the `open` table. */
export interface OpenAnswerRow extends VerdictCounts, OpenInput, ReturnType<typeof parseOpenAnswerKey> {
  key: string;
  label: string | undefined;
}

export type OpenAnswer = "accepts" | "accepts some" | "rejects";

export function classifyOpenAnswer({ accepted, rejected }: VerdictCounts): OpenAnswer {
  if (accepted === 0) return "rejects";
  return rejected === 0 ? "accepts" : "accepts some";
}

export const sumVerdicts = (rows: readonly VerdictCounts[]): VerdictCounts => ({
  accepted: sumBy(rows, ({ accepted }) => accepted),
  rejected: sumBy(rows, ({ rejected }) => rejected),
});

/** The most consequential input comes first. */
export function listOpenAnswers({ catalog, context }: Contract, states: readonly RunState[]): OpenAnswerRow[] {
  const entries = states.flatMap((state) => Object.entries(state.open));
  return groupByKey(entries, ([key]) => key)
    .flatMap((same) => {
      const [[key]] = same;
      const parsed = parseOpenAnswerKey(key);
      const { feature: name, variant } = parsed;
      if (!catalog.has(name) || (variant !== undefined && !(variant < catalog.get(name).variants))) return [];
      const feature = catalog.get(name);
      const label = variant === undefined ? undefined : feature.label(createStep(name, variant));
      return { key, label, ...parsed, ...getOpenInput(feature, variant), ...sumVerdicts(same.map(([, row]) => row)) };
    })
    .filter(({ id }) => !Object.hasOwn(context.policy.expect ?? {}, id))
    .sort((a, b) => a.rank - b.rank || a.key.localeCompare(b.key, "en", { numeric: true }));
}

/** Cases with inexact keys differ from run to run, so only this many equal verdicts on each side show a difference. */
const MIN_POOLED_CASES = 8;

export interface Disagreement extends OpenInput {
  feature: string;
  /** Null for a run that was not sent the input. */
  cells: (OpenAnswer | null)[];
}

/**
 * Compares the verdicts of several runs on the variants that at least two of them were sent.
 * @param columns The answers of each run. Empty for a run of another contract.
 */
export function compareOpenAnswers(columns: readonly (readonly OpenAnswerRow[])[], noun: string) {
  const rows = columns.flatMap((columnRows, column) => columnRows.map((row) => ({ ...row, column })));
  const shared = groupByKey(rows, ({ key }) => key).filter((same) => same.length > 1 && same[0].variant !== undefined);
  const samples = groupByKey(shared.flat(), ({ isExact, key, id }) => (isExact ? key : id)).map((sample) => {
    const cells = columns.map((_, column) => {
      const counts = sumVerdicts(sample.filter((row) => row.column === column));
      return counts.accepted + counts.rejected < (sample[0].isExact ? 1 : MIN_POOLED_CASES)
        ? null
        : classifyOpenAnswer(counts);
    });
    return { ...sample[0], label: sample[0].isExact ? sample[0].label : undefined, cells };
  });
  const compared = samples.filter(({ cells }) => cells.filter(Boolean).length > 1);
  const differing = compared.filter(({ cells }) => cells.includes("accepts") && cells.includes("rejects"));
  const disagreements = groupByKey(differing, ({ id, cells }) => `${id} ${cells}`).map((same): Disagreement => {
    const [{ id, feature, what, cells }] = same;
    const isWholeInput = same.length === compared.filter((sample) => sample.id === id).length;
    const variants = [...new Set(same.map(({ label, variant = 0 }) => label ?? `variant ${variant + 1}`))];
    return { id, feature, what: `a ${noun} ${what}${isWholeInput ? "" : ` (${variants.join("; ")})`}`, cells };
  });
  return { comparedCount: new Set(compared.map(({ id }) => id)).size, disagreements };
}
