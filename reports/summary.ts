import type { Severity } from "../corpus/kinds.js";
import { formatNumber } from "../scorer/format-number.js";
import { classifyOpenAnswer } from "../scorer/report/open-answers.js";
import { type Coverage, listFindingGroups, type Report } from "../scorer/report/report.js";
import type { SideBySide } from "../scorer/report/side-by-side.js";
import type { Cell } from "../scorer/report/side-by-side-cell.js";
import { formatCount, formatDuration, formatLevel, isKnown } from "./format-finding.js";

/** The run's verdict. Unfinished work is mentioned first. */
export function formatHeadline(report: Report): string {
  const { cases, seconds, unfinished, leftOut } = report;
  const findings = listFindingGroups(report);
  const known = findings.filter(isKnown).length;
  const mild = findings.filter(([{ fails }]) => !fails).length - known;
  const tolerated = [known > 0 ? `${known} known` : [], mild > 0 ? `${mild} below --fail-on` : []].flat().join(", ");
  const found =
    findings.length === 0 ? "No finding" : formatCount(findings.length, "finding") + (tolerated && ` (${tolerated})`);
  const unsent = leftOut.reduce((total, row) => total + row.cases, 0);
  const tried = formatCount(cases, "case") + (unsent > 0 ? ` (${formatNumber(unsent)} not sent)` : "");
  return `${unfinished.length > 0 ? "Unfinished. " : ""}${found} in ${tried}, ${formatDuration(seconds)}`;
}

/** How much of each contract was tried, and what was skipped. */
export function formatTriedFeatures({ coverage }: Report): string {
  const words = ({ contract, features, skipped }: Coverage) =>
    `tried ${features.filter(({ tried }) => tried > 0).length} of ${features.length} ${contract} features` +
    (skipped.length > 0 ? `, and skipped ${skipped.join(", ")}` : "");
  return coverage.map(words).join("; ");
}

export const formatVerdictLine = (report: Report): string =>
  `${formatHeadline(report)}; ${formatTriedFeatures(report)}; seed ${report.seed}`;

export const listVerifierNames = ({ runs }: Report): string[] => [...new Set(runs.flatMap(({ name }) => name ?? []))];

/** The open inputs that the verifier accepts, the most consequential first. A stricter verifier would reject them. */
export const listAcceptedOpenInputs = ({ noun, openInputs }: Coverage): { id: string; description: string }[] =>
  openInputs
    .filter((row) => classifyOpenAnswer(row) !== "rejects")
    .map(({ id, what, rejected }) => ({
      id,
      description: `a ${noun} ${what} (${id}${rejected > 0 ? ", in some variants" : ""})`,
    }));

export const ACCEPTED_OPEN_INPUTS_HEADING = "Where either answer passes, it accepts:";
export const EXPECT_HINT = "--expect ID=reject decides one, so that accepting it is a finding.";

/**
 * Observations about a single verifier other than findings. With several verifiers, the side-by-side table replaces
 * them.
 */
export function listObservations(report: Report): string[] {
  if (report.sideBySide) return [];
  return [
    ...(report.coverage.some(({ hasDetail }) => hasDetail) ? [`Level: ${formatLevel(report.level)}`] : []),
    ...report.coverage.flatMap(({ notes }) => notes),
  ];
}

/** Notes about the run other than findings. Similar items share a line. */
export function listRemarks(report: Report): string[] {
  const { fixed, unconfirmed, staleKnown, migrations, otherFindings, sidestepped, leftOut, stalls } = report;
  const formatList = (label: string, items: readonly { id: string; words: string }[]) => {
    if (items.length > 1) return `${label}: ${items.map(({ id }) => id).join(", ")}`;
    return items.map(({ id, words }) => `${label}: ${id} (${words})`);
  };
  const toTitledItem = ({ id, title }: { id: string; title: string }) => ({ id, words: title });
  return [
    formatList("Fixed", fixed.map(toTitledItem)),
    formatList("Did not fail again, but is not shown to be fixed", unconfirmed.map(toTitledItem)),
    formatList(
      "Known, but no longer occurs",
      staleKnown.map(({ id, reason }) => ({ id, words: reason })),
    ),
    leftOut.length > 0
      ? `Not sent: ${leftOut.map(({ reason, cases }) => `${formatNumber(cases)}, as ${reason}`).join("; ")}.`
      : [],
    otherFindings > 0
      ? `Left out: ${formatCount(otherFindings, "finding")} of another verifier or contract, or of other settings or flags.`
      : [],
    [...new Set(report.coverage.map(({ leeway }) => leeway))]
      .filter((leeway) => leeway > 0)
      .map((leeway) => `Leeway: either answer passes for up to ${leeway} s past a bound. --leeway 0s allows none.`),
    report.expiryProbeUntried
      ? "No credential was sent again after its expiry. That takes a run of the leeway plus 18 s, or --leeway 0s."
      : [],
    sidestepped > 0
      ? `${formatCount(sidestepped, "case")} ran without the features of a hang or crash that was found already.`
      : [],
    stalls > 0
      ? `${formatCount(stalls, "stall")} (a timeout or a lost connection) did not recur, so no finding was made.`
      : [],
    report.racesUntried ? "The module is async, and races were not tried. --overlap 8 tries them." : [],
    report.throttledSeconds >= 1
      ? `The server's rate limit held the run up for ${formatDuration(report.throttledSeconds)}.`
      : [],
    migrations.map(
      (command) => `A bare id accepts nothing. To give each its extent and keep its reason, run: ${command}`,
    ),
  ].flat();
}

/** A cell names its severity if that differs from the row's. */
export function formatCell(cell: Cell | null, rowSeverity: Severity): string {
  if (!cell) return "";
  if (!("variants" in cell)) return cell.status === "not seen" ? "-" : cell.status;
  const severity = cell.severity === rowSeverity ? [] : `(${cell.severity})`;
  return [cell.status, cell.variants || [], severity].flat().join(" ");
}

export const SIDE_BY_SIDE_KEY =
  "A number counts the variants that fail. A dash means that the run sent such cases, and did not show the finding.";

export const describeAgreement = ({ comparedOpenInputs }: SideBySide): string =>
  comparedOpenInputs > 0
    ? `They agree on the ${formatCount(comparedOpenInputs, "open input")} that they were both sent.`
    : "No open input could be compared.";
