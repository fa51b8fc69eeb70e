import type { StoredFinding } from "../corpus/finding.js";
import { toSafeJson } from "../corpus/safe-json.js";
import type { FindingGroup, SharedCause } from "../scorer/report/shared-causes.js";
import type { ShareableFinding } from "../scorer/shareable/shareable-finding.js";
import { toVector } from "../scorer/vectors.js";
import {
  describeDelivery,
  describeUnsignedPair,
  formatExtent,
  formatSharedCause,
  getDifferencesHeading,
  getInputNotice,
  listComparisonRows,
  listConditionFacts,
  listOverlappingCalls,
} from "./format-finding.js";
import { escapeMarkdown } from "./markdown-text.js";
import { escapeControlCharacters, toCopySafeText } from "./safe-text.js";

/** The fence is longer than any run of backticks inside it. */
function toCodeBlock(language: string, lines: readonly string[]): string {
  const maxRunLength = (lines.join("\n").match(/`+/g) ?? []).reduce((max, { length }) => Math.max(max, length), 2);
  const fence = "`".repeat(maxRunLength + 1);
  return [fence + language, ...lines, fence].join("\n");
}

function renderInput(label: string, { input, now }: { input: string; now?: string | null | undefined }): string[] {
  const { text, isJsonString } = toCopySafeText(input);
  const heading = `${label}${now ? `, at the clock ${escapeMarkdown(now)}` : ""}${isJsonString ? " (as a JSON string, to keep its exact bytes)" : ""}:`;
  return [heading, toCodeBlock(isJsonString ? "json" : "text", [text])];
}

function renderAnswerTable({ expected, observed }: StoredFinding): string {
  const rows = listComparisonRows(expected, observed.answer, observed.claims).map((row) =>
    [
      escapeMarkdown(row.name),
      escapeMarkdown(row.expected),
      row.wrong ? `**${escapeMarkdown(row.observed)}**` : escapeMarkdown(row.observed),
    ].join(" | "),
  );
  return ["Check | Expected | Observed", "--- | --- | ---", ...rows].map((row) => `| ${row} |`).join("\n");
}

type Exported = ShareableFinding & { sharedCause?: SharedCause };

function getReproductionSteps(finding: Exported): string[] {
  const vector = toVector(finding);
  const { policy, primer, control } = vector;
  return [
    ...(primer ? renderInput("First give the same instance of the verifier this input", primer) : []),
    ...renderInput(primer ? "Then give it this one" : "Give the verifier this input", vector),
    ...[describeDelivery(finding)].flatMap((words) => (words ? `The request: ${escapeMarkdown(words)}.` : [])),
    ...listOverlappingCalls(finding).flatMap((call) =>
      renderInput(`Have this input in flight at the same time, as ${call.label}`, call),
    ),
    "The keys and names that it must trust:",
    toCodeBlock("json", [toSafeJson(policy, 2)]),
    ...(control ? renderInput("As a control, it should accept this valid input", control) : []),
  ];
}

/** The Markdown blocks of one finding. `level` is the heading prefix, such as `##`. */
function renderFindingBody(finding: Exported, level: string): string[] {
  const { severity, kind, observed, explanations, differences, extent } = finding;
  const inputNotice = getInputNotice(finding);
  const pair = describeUnsignedPair(finding);
  const worst = extent?.worst && extent.variants.some(({ failing }) => failing.length > 1) ? extent.worst : undefined;
  return [
    `Severity: ${severity}.`,
    ...explanations.map(
      ({ what, clause, hint }) =>
        `- **Input:** ${escapeMarkdown(what)}\n- **Rule:** ${escapeMarkdown(clause)}\n- **Hint:** ${escapeMarkdown(hint)}`,
    ),
    `${level} Expected and observed`,
    pair ?? renderAnswerTable(finding),
    ...(observed.message
      ? ["The verifier said:", toCodeBlock("text", [escapeControlCharacters(observed.message)])]
      : []),
    ...(observed.problem ? ["The verifier:", toCodeBlock("text", [escapeControlCharacters(observed.problem)])] : []),
    ...(kind === "flaky" && extent
      ? [`It does not fail every time: ${escapeMarkdown(formatExtent(extent, kind))}.`]
      : []),
    ...listConditionFacts(finding).map(([, words]) => `With one thing varied at a time, ${escapeMarkdown(words)}.`),
    ...(worst ? [`Other inputs of this sort fail too. The worst: ${escapeMarkdown(worst.what)}.`] : []),
    ...(differences.length > 0
      ? [`${getDifferencesHeading(finding)}:`, toCodeBlock("diff", differences.map(escapeControlCharacters))]
      : []),
    `${level} To reproduce`,
    ...(inputNotice ? [escapeMarkdown(inputNotice)] : []),
    ...(finding.withheld ? [] : getReproductionSteps(finding)),
    `Found with trustfuzz, as finding \`${finding.id}\`.`,
  ];
}

/** A self-contained issue for the verifier's maintainer. */
const renderIssue = ([first, ...others]: FindingGroup<Exported>): string[] => [
  `# The verifier ${escapeMarkdown(first.title)}`,
  ...(others.length > 0 ? [escapeMarkdown(formatSharedCause(first, others.length))] : []),
  ...renderFindingBody(first, "##"),
  ...others.flatMap((other) => [`## It also ${escapeMarkdown(other.title)}`, ...renderFindingBody(other, "###")]),
];

export const renderMarkdownIssues = (issues: readonly FindingGroup<Exported>[]): string =>
  `${issues.map((joined) => renderIssue(joined).join("\n\n")).join("\n\n---\n\n")}\n`;
