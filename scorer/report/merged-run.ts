// Merges the shards of one run.

import type { Severity } from "../../corpus/kinds.js";
import type { KnownEntry } from "../../corpus/known-file.js";
import type { RunState } from "../../corpus/run-state.js";
import { getStoredContract } from "../../corpus/stored-contract.js";
import type { Contract } from "../../generators/contract.js";
import { hasSameResponse } from "./baseline-status.js";
import { formatAcceptCommand, formatReplayCommand } from "./commands.js";
import { isRunFinding } from "./is-run-finding.js";
import { groupByKey, sumBy } from "./lists.js";
import { buildReportedFinding, type ReportedFinding } from "./reported-finding.js";
import type { RunRecord } from "./run-groups.js";
import { withSharedCauses } from "./shared-causes.js";
import { isEntryCovered } from "./stale.js";
import { listMissingShards, listUnfinishedWork, listUnsentWork } from "./unfinished.js";

export interface ReportOptions {
  /** `known` and `failOn` override the options of the runs. */
  known?: { entries: KnownEntry[]; file: string } | undefined;
  failOn?: Severity | undefined;
  /** The report covers one shard, so the other shards are not reported as missing. */
  isOneShard?: boolean;
}

/** One run of one verifier, with all its shards. */
export interface MergedRun {
  shards: readonly RunRecord[];
  states: RunState[];
  contract: Contract;
  /** Open and closed. */
  findings: ReportedFinding[];
  unfinished: string[];
  stale: KnownEntry[];
  migration: string | undefined;
  otherFindings: number;
}

export const isOpen = ({ status }: ReportedFinding) => status === "open";

export function mergeShards(records: readonly RunRecord[], options: ReportOptions): MergedRun {
  const shards = records.toSorted((a, b) => a.state.shard.index - b.state.shard.index);
  const [{ state: first, contract = getStoredContract(first) }] = shards as [RunRecord];
  const states = shards.map(({ state }) => state);
  const tolerances = states.map((state) => ({
    known: options.known?.entries ?? state.known,
    failOn: options.failOn ?? state.failOn,
  }));
  const known = tolerances.flatMap((tolerance) => tolerance.known);
  const sightings = shards.flatMap((shard) =>
    shard.findings
      .filter((finding) => isRunFinding(finding, shard.state, contract))
      .map((finding) => ({ finding, replay: formatReplayCommand(finding.path, shard) })),
  );
  const apart = groupByKey(sightings, ({ finding }) => finding.id).map((same) =>
    buildReportedFinding(contract, same, states, tolerances),
  );
  const findings = withSharedCauses(apart);
  const hasFailingFinding = findings.some(({ fails }) => fails);
  const isStale = (entry: KnownEntry) => {
    if (findings.some((finding) => isOpen(finding) && hasSameResponse(finding, entry))) return false;
    const finding = findings.find(({ id }) => id === entry.id);
    return finding?.status === "fixed" || (finding?.status !== "open" && isEntryCovered(entry, contract, states));
  };
  return {
    ...{ shards, states, contract, findings, stale: known.filter(isStale) },
    otherFindings: sumBy(
      shards,
      ({ state, findings: all }) =>
        all.filter((finding) => finding.status === "open" && !isRunFinding(finding, state, contract)).length,
    ),
    unfinished: [
      ...shards.flatMap((shard) => listUnfinishedWork(shard, hasFailingFinding)),
      ...listUnsentWork(contract, states),
      ...(options.isOneShard ? [] : listMissingShards(shards)),
    ],
    migration: findings.some(({ listedBare }) => listedBare)
      ? formatAcceptCommand(shards, options.known?.file ?? first.knownFile)
      : undefined,
  };
}
