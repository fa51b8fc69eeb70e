import type { Step } from "../arbitraries/recipe.js";
import {
  BASELINE_FEATURE,
  COMBINED_PREFIX,
  countVariants,
  type Extent,
  formatVariantRanges,
  STORED_CASE,
} from "../corpus/extent.js";
import type { Finding } from "../corpus/finding.js";
import { type Expectation, formatVerdict, toDetailRows, type Verdict } from "../oracles/judgement.js";
import type { Level } from "../oracles/response-format.js";
import { formatNumber } from "../scorer/format-number.js";
import type { FindingGroup, ReportedFinding } from "../scorer/report/report.js";
import type { ShareableFinding } from "../scorer/shareable/shareable-finding.js";

export const formatCount = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const LEVEL_MEANINGS: Record<Level, string> = {
  full: "every stage or reason was reported and checked",
  "first-failure": "the verifier stops at its first failure, so later stages went unchecked",
  verdict: "only verdicts were checked, since the verifier gave no stages or reason",
};

export const formatLevel = (level: Level | null): string =>
  level ? `${level} (${LEVEL_MEANINGS[level]})` : "none (no case with decided stages or reason was answered)";

export interface ComparisonRow {
  name: string;
  expected: string;
  observed: string;
  wrong: boolean;
}

/** Expected beside observed: the verdict, each stage or the reason, and each returned claim that differs. */
export function listComparisonRows(
  expected: Expectation,
  observed: Verdict | undefined,
  claims: Finding["observed"]["claims"] = [],
): ComparisonRow[] {
  const seen = observed?.detail ? toDetailRows(observed.detail) : {};
  const verdict = {
    name: "verdict",
    expected: expected.accept === null ? "either" : formatVerdict(expected.accept),
    observed: observed ? formatVerdict(observed.accept) : "no answer",
    wrong: !observed || (expected.accept !== null && expected.accept !== observed.accept),
  };
  const details = Object.entries(expected.detail ? toDetailRows(expected.detail) : {}).map(([name, value]) => ({
    name,
    expected: value,
    observed: seen[name] ?? "-",
    wrong: seen[name] !== undefined && seen[name] !== value,
  }));
  const claimRows = claims.map(({ name, signed, returned }) => ({
    name: `claim ${name}`,
    expected: signed,
    observed: returned,
    wrong: true,
  }));
  return [verdict, ...details, ...claimRows];
}

const CONTEXT = 36;
const MAX_MARK_LENGTH = 120;

/** The expected canonical text around the differing range. */
export function getCanonicalExcerpt({
  text,
  start,
  end,
}: NonNullable<Finding["canonical"]>): [before: string, marked: string, after: string] {
  const stop = Math.min(end, start + MAX_MARK_LENGTH);
  const before = (start > CONTEXT ? "…" : "") + text.slice(Math.max(0, start - CONTEXT), start);
  return [
    before,
    text.slice(start, stop),
    text.slice(stop, stop + CONTEXT) + (text.length > stop + CONTEXT ? "…" : ""),
  ];
}

export function formatFrequency({ hits, first, rate, repeats }: ReportedFinding): string {
  const share = rate === undefined ? "" : `, a rate of ${Number((100 * rate).toPrecision(2))}%`;
  const again = repeats ? `; its own case failed ${repeats.failures} of ${repeats.tries} tries` : "";
  return `${formatCount(hits, "failing case")}${share}${again}; first at case ${formatNumber(first.index)} of seed ${first.seed}, after ${formatDuration(first.seconds)}`;
}

/** The first few items, and how many more there are. */
export const formatFirstItems = (items: readonly string[], max: number): string =>
  items.slice(0, max).join(", ") + (items.length > max ? `, and ${items.length - max} more` : "");

const FEATURES_NAMED = 4;

/** Formats an extent on one line. A failure kind is shown only if it differs from the finding's. */
export function formatExtent({ variants, rates, cutShort }: Extent, ownKind: Finding["kind"]): string {
  const rows = variants.map((row) => {
    const as = row.kind === ownKind ? "" : ` as ${row.kind}`;
    if (row.feature === STORED_CASE) return `its own case${as}`;
    if (row.feature === BASELINE_FEATURE) return `${formatCount(countVariants(row), "fixed plain credential")}${as}`;
    const name = row.feature.startsWith(COMBINED_PREFIX)
      ? `its case with ${row.feature.slice(COMBINED_PREFIX.length)}`
      : row.feature;
    const ranges = formatVariantRanges(row.failing);
    return `${name} (${ranges.length > 24 ? formatCount(countVariants(row), "variant") : `${row.failing.length > 1 ? "variants" : "variant"} ${ranges}`}${as})`;
  });
  const random = rates.map(
    ({ kind, failures, cases }) => `${kind} at random, ${formatNumber(failures)} in ${formatCount(cases, "case")}`,
  );
  const words = [...(rows.length > 0 ? [formatFirstItems(rows, FEATURES_NAMED)] : []), ...random].join("; ");
  return (
    (words || "its own case alone") +
    (cutShort ? "; the later variants were too costly to try, and count as failing" : "")
  );
}

/** The finding's conditions as label-value pairs. */
export function listConditionFacts({ conditions = [] }: Finding): [label: string, text: string][] {
  const listDescriptions = (matters: boolean) =>
    conditions.filter((condition) => condition.matters === matters).map(({ words }) => words);
  const others = listDescriptions(false).join(", and with ");
  const texts = [...listDescriptions(true), ...(others ? [`it also fails with ${others}`] : [])];
  return texts.length > 0 ? [["Varied", texts.join("; ")]] : [];
}

/** How the input is sent, if it is not sent as a baseline credential is. */
export function describeDelivery({ delivery }: Pick<Finding, "delivery">): string | undefined {
  const { fields } = delivery ?? {};
  if (fields?.length === 0) return "the header, cookie or member for the credential is left out";
  return fields?.map((field) => `Authorization: ${field}`).join(", and then ");
}

/** The label-value pairs that every view shows for a finding. */
export function listFindingFacts(finding: Finding & Partial<ReportedFinding>): [label: string, text: string][] {
  const { kind, extent, beyond, known, listedBare, fails, skip, setting, draft, status } = finding;
  const variants = (extent?.variants ?? []).reduce((total, row) => total + countVariants(row), 0);
  const isShown = ({ feature, variant }: Step) =>
    feature === extent?.worst?.feature && `${variant + 1}` === extent.worst.variant;
  const worst = variants > 1 && !finding.steps?.some(isShown) ? extent?.worst : undefined;
  const facts: Record<string, string | false | undefined> = {
    Verifier: finding.runName,
    Request: describeDelivery(finding),
    Extent: extent ? formatExtent(extent, kind) : draft && "not known, since the run ended before the case was shrunk",
    Worst:
      worst &&
      (worst.feature.startsWith(COMBINED_PREFIX)
        ? worst.what
        : `${worst.feature}, variant ${worst.variant}: ${worst.what}`),
    Known: known ?? (listedBare && "listed as a bare id, which accepts nothing"),
    New: beyond && `beyond what was accepted: ${formatExtent(beyond, kind)}`,
    Mild: status === "open" && fails === false && known === undefined && "below --fail-on, so it does not fail the run",
    Skip: skip && `if the verifier leaves this to others, run with --skip ${skip}`,
    Setting: setting,
  };
  const stated = Object.entries(facts).filter((fact): fact is [string, string] => !!fact[1]);
  return [...listConditionFacts(finding), ...stated];
}

/** How the inputs that a view shows relate to those that the verifier failed on. Undefined if they are the same. */
export function getInputNotice({ edited, testKeyDescription, withheld }: ShareableFinding): string | undefined {
  const original = "The exact input is in the finding's case.json.";
  if (withheld) return `The input is withheld: ${withheld}.${edited ? "" : ` ${original}`}`;
  if (testKeyDescription)
    return `A user's key signed the case that failed, so it is shown signed again with the test key. ${original}`;
  return edited ? "The stored input has been edited since it was sent, and may no longer show the fault." : undefined;
}

export const isKnown = (joined: FindingGroup<ReportedFinding>): boolean =>
  joined.every(({ known }) => known !== undefined);

/** Introduces the other findings in the group. */
export const formatSharedCause = ({ sharedCause }: Pick<ReportedFinding, "sharedCause">, others: number): string =>
  `One fault would explain this and ${formatCount(others, "more wrong answer")}: the verifier ${sharedCause?.words}.`;

/** A finding's title in a list. */
export const formatListedTitle = ([{ title }, ...others]: FindingGroup<ReportedFinding>): string =>
  others.length > 0 ? `${title} (and ${others.length} more with the same cause)` : title;

/** For an `unsigned-check`: describes what the primer and the input demonstrate. */
export function describeUnsignedPair({ kind, unsignedCheck }: Finding): string | undefined {
  if (kind !== "unsigned-check" || !unsignedCheck) return undefined;
  return unsignedCheck.primerAccepted
    ? "The verifier accepts both inputs. They have one signature, so anyone can turn the first into the second."
    : "The verifier rejects the first input and accepts the second. They have one signature, so anyone can turn the first into the second.";
}

export const getDifferencesHeading = ({ kind }: Finding): string =>
  kind === "unsigned-check" ? "What differs from the first input" : "What differs from a valid credential";

/** The concurrent requests that a race needs, in start order. */
export const listOverlappingCalls = ({ overlap }: Pick<Finding, "overlap">) => [
  ...(overlap?.before ?? []).map((call) => ({ ...call, label: "a call that begins before it" })),
  ...(overlap?.after ?? []).map((call) => ({ ...call, label: "a call that begins after it" })),
];
