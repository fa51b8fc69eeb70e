import { join } from "node:path";
import type { StoredFinding } from "../corpus/finding.js";
import { findErrorLine, truncate } from "../runners/runner.js";
import type { ReportedFinding } from "../scorer/report/report.js";
import {
  type ComparisonRow,
  describeUnsignedPair,
  getCanonicalExcerpt,
  getDifferencesHeading,
  getInputNotice,
  listComparisonRows,
  listFindingFacts,
  listOverlappingCalls,
} from "./format-finding.js";
import { escapeControlCharacters } from "./safe-text.js";

const STDERR_LINES = 8;

/** Every line passes through here, so no text of a case or a verifier reaches the terminal as a control code. */
export const toTerminalText = (lines: readonly string[]): string =>
  lines.map((line) => `${escapeControlCharacters(line).trimEnd()}\n`).join("");

export const indentLines = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export function renderTable(rows: readonly (readonly string[])[]): string[] {
  const getColumnWidth = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => getColumnWidth(column));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
}

export const renderComparison = (rows: readonly ComparisonRow[]): string[] =>
  renderTable([
    ["", "expected", "observed", ""],
    ...rows.map(({ name, expected, observed, wrong }) => [name, expected, observed, wrong ? "<- wrong" : ""]),
  ]);

export function renderProblem(problem: string | undefined, stderr: string | undefined): string[] {
  const tail = (stderr?.trimEnd() || undefined)?.split(/\r?\n/).slice(-STDERR_LINES);
  // A long stack trace pushes the error's own line out of the tail.
  const errorLine = findErrorLine(stderr ?? "");
  const errorStart = errorLine.slice(0, 40);
  if (tail && ![problem, ...tail].some((line) => line?.includes(errorStart))) tail.unshift(errorLine, "…");
  return [
    ...(problem ? [`The verifier ${problem}`] : []),
    ...(tail ? ["The end of its stderr:", ...indentLines(tail)] : []),
  ];
}

function renderCanonical({ canonical }: StoredFinding): string[] {
  if (!canonical || canonical.start >= canonical.end) return [];
  const [before, marked, after] = getCanonicalExcerpt(canonical).map(escapeControlCharacters) as [
    string,
    string,
    string,
  ];
  const pointer = " ".repeat(Array.from(before).length) + "^".repeat(Array.from(marked).length);
  return [
    "The right canonical bytes (all of them are in canonical.txt):",
    ...indentLines([before + marked + after, pointer]),
  ];
}

export const renderMessage = (message: string | undefined): string[] =>
  message === undefined ? [] : [`The verifier said: ${message}`];

export const formatLabelled = ([label, text]: readonly [string, string]): string => `${`${label}:`.padEnd(7)} ${text}`;

const renderOverlap = (finding: StoredFinding): string[] => [
  ...listOverlappingCalls(finding).map(({ label, input }) =>
    formatLabelled(["With", `${truncate(input, 70)} (${label})`]),
  ),
  "Those inputs stand whole under `overlap` in finding.json.",
];

function renderInputPaths(finding: StoredFinding): string[] {
  const { path, now, primer, unsignedCheck } = finding;
  const input = `${join(path, "case.json")}${now ? `, at the clock ${now}` : ""}`;
  const pair = describeUnsignedPair(finding);
  if (finding.overlap) return [formatLabelled(["Input", input]), ...renderOverlap(finding)];
  if (!pair) return [formatLabelled(["Input", `${input}${primer ? ", sent after primer.json" : ""}`])];
  return [
    pair,
    formatLabelled(["First", join(path, "primer.json")]),
    formatLabelled(["Second", input]),
    ...(unsignedCheck?.signature ? [`The signature of both: ${unsignedCheck.signature}`] : []),
  ];
}

export function renderFinding(finding: StoredFinding & Partial<ReportedFinding>, more: readonly string[]): string[] {
  const { id, kind, title, severity, check, expected, observed, explanations, differences, status } = finding;
  const inputNotice = getInputNotice(finding);
  const body = [
    ...(severity ? [`Severity: ${severity}${check ? `, in the check ${check}` : ""}`] : []),
    ...(kind === "unsigned-check"
      ? []
      : renderComparison(listComparisonRows(expected, observed.answer, observed.claims))),
    ...renderMessage(observed.message),
    ...renderProblem(observed.problem, observed.stderr),
    ...(differences.length > 0 ? [`${getDifferencesHeading(finding)}:`, ...indentLines(differences)] : []),
    ...renderCanonical(finding),
    ...explanations.flatMap(({ feature, what, clause, hint }) => [
      `${feature ? `Feature ${feature}` : "Cause"}: ${what}`,
      `  Rule: ${clause}`,
      `  Hint: ${hint}`,
    ]),
    ...renderInputPaths(finding),
    ...(inputNotice ? [formatLabelled(["Note", inputNotice])] : []),
    ...listFindingFacts(finding).map(formatLabelled),
    ...more,
  ];
  return [`[${id}] ${kind}${status === "open" ? "" : ` (${status})`}: ${title}`, ...indentLines(body), ""];
}
