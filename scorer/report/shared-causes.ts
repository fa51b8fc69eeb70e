import { dirname, resolve } from "node:path";
import type { Cause, Finding, StoredFinding } from "../../corpus/finding.js";
import { groupByKey } from "./lists.js";
import { getCrashSignature } from "./same-crash.js";
import { getEditSignature } from "./same-edit.js";

/** One mistake that explains several findings, or a general one that explains at least one. */
export interface SharedCause {
  /** Completes "the verifier …". */
  words: string;
  ids: string[];
  summary?: Cause["summary"];
}

/** A finding paired with one of its possible causes. */
interface Link extends Cause {
  finding: Finding;
  key: string;
}

function listCauseLinks(finding: Finding, all: readonly Finding[]): Link[] {
  const crash = getCrashSignature(finding);
  // The general cause of a crash also explains every other finding with that crash.
  const sameCrash = crash ? all.filter((other) => getCrashSignature(other)?.key === crash.key) : [];
  const causes = [finding, ...sameCrash].find((other) => other.causes)?.causes ?? [];
  if (crash && causes.length === 0) return [{ finding, ...crash }];
  const edit = getEditSignature(finding);
  const links = causes.flatMap((cause): Link[] => {
    const { words, summary, rejects = [] } = cause;
    const rejections = all.filter(
      ({ kind, features }) =>
        kind === "wrong-reject" && features.length > 0 && features.every((name) => rejects.includes(name)),
    );
    // If several findings have the features of the rejected credential, the cause cannot be attributed to one.
    const members = [finding, ...(rejections.length === 1 ? rejections : [])];
    return members.map((member) => ({ ...cause, finding: member, key: summary?.title ?? words }));
  });
  return edit ? [...links, { finding, ...edit }] : links;
}

/** Groups the open findings of one verifier by their causes. General causes take their findings first, then the largest. */
function findSharedCauses(findings: readonly Finding[]): SharedCause[] {
  const open = findings.filter(({ status, shrunk }) => status === "open" && shrunk);
  const links = open.flatMap((finding) => listCauseLinks(finding, open));
  const causes: SharedCause[] = [];
  const groups = groupByKey(links, ({ key }) => key).sort(
    (a, b) => Number(!a[0].summary) - Number(!b[0].summary) || b.length - a.length,
  );
  for (const group of groups) {
    if (group.every(({ unproven }) => unproven)) continue;
    const [{ words, summary, needs = [] }] = group;
    const members = group.map(({ finding }) => finding).filter(({ id }) => !causes.some(({ ids }) => ids.includes(id)));
    const ids = [...new Set(members.map(({ id }) => id))].sort();
    if (ids.length > (summary ? 0 : 1) && needs.every((needed) => members.some(({ kind }) => kind === needed)))
      causes.push({ words, ids, ...(summary && { summary }) });
  }
  return causes;
}

export function withSharedCauses<F extends Finding>(findings: readonly F[]): (F & { sharedCause?: SharedCause })[] {
  const causes = findSharedCauses(findings);
  return findings.map((finding) => {
    const sharedCause = causes.find(({ ids }) => ids.includes(finding.id));
    return sharedCause ? { ...finding, sharedCause } : finding;
  });
}

/** Findings that are counted and listed as one. The first represents the group. */
export type FindingGroup<F> = [F, ...F[]];

type JoinableFinding = Finding & { sharedCause?: SharedCause | undefined; fails?: boolean };

/** Lists the findings of a general cause under its title, with its best example first if that is as severe as any. */
function applySummary<F extends JoinableFinding>(group: FindingGroup<F>): FindingGroup<F> {
  const [first] = group;
  const { words, summary } = first.sharedCause ?? {};
  if (!summary) return group;
  const { title, clause, hint, example } = summary;
  const lead =
    group.find(
      ({ features, severity, fails }) =>
        features.includes(example) && severity === first.severity && fails === first.fails,
    ) ?? first;
  const explanations = [{ feature: "", what: `the verifier ${words}`, clause, hint }, ...lead.explanations];
  return [{ ...lead, title, explanations }, ...group.filter((finding) => finding !== lead)];
}

/** Preserves the order of the findings. Within a group, those that fail the run come first. */
export function groupByCause<F extends JoinableFinding>(findings: readonly F[]): FindingGroup<F>[] {
  const groups = groupByKey(findings, (item) => JSON.stringify([item.description, item.sharedCause?.ids ?? item.id]));
  return groups
    .map((group) => group.sort((a, b) => Number(b.fails ?? false) - Number(a.fails ?? false)))
    .sort(([a], [b]) => findings.indexOf(a) - findings.indexOf(b))
    .map(applySummary);
}

/** Findings from different directories or settings may come from different verifiers, so they are never grouped. */
export function groupByRunAndCause<F extends StoredFinding>(findings: readonly F[]) {
  const getPosition = ([{ path }]: FindingGroup<F>) => findings.findIndex((finding) => finding.path === path);
  return groupByKey(findings, ({ path, description }) => JSON.stringify([dirname(resolve(path)), description]))
    .flatMap((run) => groupByCause(withSharedCauses(run)))
    .sort((a, b) => getPosition(a) - getPosition(b));
}
