import { formatNumber } from "../scorer/format-number.js";
import { classifyOpenAnswer } from "../scorer/report/open-answers.js";
import {
  type Coverage,
  type FindingGroup,
  listFindingGroups,
  type Report,
  type ReportedFinding,
} from "../scorer/report/report.js";
import type { SideBySide } from "../scorer/report/side-by-side.js";
import {
  formatCount,
  formatFrequency,
  formatListedTitle,
  formatSharedCause,
  isKnown,
  listFindingFacts,
} from "./format-finding.js";
import {
  ACCEPTED_OPEN_INPUTS_HEADING,
  describeAgreement,
  EXPECT_HINT,
  formatCell,
  formatVerdictLine,
  listAcceptedOpenInputs,
  listObservations,
  listRemarks,
  listVerifierNames,
  SIDE_BY_SIDE_KEY,
} from "./summary.js";
import { formatLabelled, indentLines, renderFinding, renderTable, toTerminalText } from "./terminal.js";

/** The labels of the facts that come from `--known` and `--fail-on`. */
const BASELINE_LABELS = ["Known", "New", "Mild"];

const renderBriefFinding = (finding: ReportedFinding): string[] => [
  `[${finding.id}] ${finding.kind} (${finding.severity}): ${finding.title}`,
  ...indentLines([
    ...listFindingFacts(finding)
      .filter(([label]) => BASELINE_LABELS.includes(label))
      .map(formatLabelled),
    formatLabelled(["Replay", finding.replay]),
  ]),
];

/** The first finding of a group in full, and the others in brief. */
export const renderFindingGroup = ([finding, ...others]: FindingGroup<ReportedFinding>): string[] =>
  renderFinding(finding, [
    formatLabelled(["Seen", formatFrequency(finding)]),
    formatLabelled(["Replay", finding.replay]),
    ...(others.length > 0
      ? [formatSharedCause(finding, others.length), ...indentLines(others.flatMap(renderBriefFinding))]
      : []),
  ]);

function renderCounts({ contract, noun, features, answers, openInputs }: Coverage): string[] {
  const tables = [
    [
      [`Feature of ${contract}`, "Cases tried", "Cases failed", "Variants failing"],
      ...features.map(({ name, tried, failed, failingVariants }) => [
        name,
        ...[tried, failed, failingVariants].map(formatNumber),
      ]),
    ],
    [["Expected answer", "Cases"], ...answers.map(({ answer, cases }) => [answer, formatNumber(cases)])],
    [
      ["Open input", "The verifier", "Cases accepted", "Cases rejected", `A ${noun}`],
      ...openInputs.map((row) => [
        row.id,
        classifyOpenAnswer(row),
        formatNumber(row.accepted),
        formatNumber(row.rejected),
        row.what,
      ]),
    ],
  ];
  return tables.filter((rows) => rows.length > 1).flatMap((rows) => [...renderTable(rows), ""]);
}

/** Keeps a clean summary within ten lines. The rest are listed by id. */
const MAX_DESCRIBED_OPEN_INPUTS = 4;

function renderAcceptedOpenInputs(coverage: Coverage): string[] {
  const accepted = listAcceptedOpenInputs(coverage);
  if (accepted.length === 0) return [];
  const otherIds = accepted.slice(MAX_DESCRIBED_OPEN_INPUTS).map(({ id }) => id);
  return [
    ACCEPTED_OPEN_INPUTS_HEADING,
    ...indentLines([
      ...accepted.slice(0, MAX_DESCRIBED_OPEN_INPUTS).map(({ description }) => description),
      ...(otherIds.length > 0 ? [`and, as --verbose describes: ${otherIds.join(", ")}`] : []),
      EXPECT_HINT,
    ]),
  ];
}

function renderFindingList(findings: readonly FindingGroup<ReportedFinding>[]): string[] {
  if (findings.length < 2) return [];
  const rows = findings.map((joined) => {
    const [{ severity, check = "-", id }] = joined;
    return [severity, check, id, `${isKnown(joined) ? "(known) " : ""}${formatListedTitle(joined)}`];
  });
  return [...renderTable([["Severity", "Check", "Finding", "The verifier"], ...rows]), ""];
}

/** The columns are numbered, so that a dozen verifiers fit. */
function renderSideBySide(sideBySide: SideBySide): string[] {
  const { verifiers, findings, disagreements } = sideBySide;
  const columns = verifiers.map((_, index) => `(${index + 1})`);
  const key = verifiers.map(({ name, contract, cases, findings: count }, index) => [
    ...[columns[index] ?? "", name, contract],
    `${formatCount(count, "finding")} in ${formatCount(cases, "case")}`,
  ]);
  const findingRows = findings.map(({ id, severity, title, cells }) => [
    ...cells.map((cell) => formatCell(cell, severity)),
    severity,
    id,
    title,
  ]);
  const openRows = disagreements.map(({ id, what, cells }) => [...cells.map((cell) => cell ?? ""), id, what]);
  return [
    "Side by side",
    ...indentLines(renderTable(key)),
    "",
    ...(findings.length > 0
      ? [
          ...indentLines([
            ...renderTable([[...columns, "Severity", "Finding", "The verifier"], ...findingRows]),
            SIDE_BY_SIDE_KEY,
          ]),
          "",
        ]
      : []),
    ...indentLines(
      disagreements.length > 0
        ? renderTable([[...columns, "Open input", "On which they disagree"], ...openRows])
        : [describeAgreement(sideBySide)],
    ),
    "",
  ];
}

/** The summary is last, so that it stays visible. `verbose` adds the counts. */
export function renderTerminalReport(report: Report, verbose = false): string {
  const names = listVerifierNames(report);
  const findings = listFindingGroups(report);
  return toTerminalText([
    ...(verbose ? report.coverage.flatMap(renderCounts) : []),
    ...findings.flatMap(renderFindingGroup),
    ...(report.sideBySide ? renderSideBySide(report.sideBySide) : renderFindingList(findings)),
    ...(names.length > 0 && !report.sideBySide ? [`Verifier: ${names.join(", ")}`] : []),
    ...listObservations(report),
    ...(report.sideBySide ? [] : report.coverage.flatMap(renderAcceptedOpenInputs)),
    ...listRemarks(report),
    ...report.unfinished,
    formatVerdictLine(report),
  ]);
}
