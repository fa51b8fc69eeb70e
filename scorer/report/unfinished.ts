import { join } from "node:path";
import { getRequestedCaseCount, type RunState, type StopReason } from "../../corpus/run-state.js";
import type { Contract } from "../../generators/contract.js";
import { describeUnsentCases } from "../unsent-cases.js";
import { sumBy } from "./lists.js";
import type { RunRecord } from "./run-groups.js";

const RESUME = "To go on, run the same command with --resume.";

function describeStopReason(state: RunState, hasFailingFinding: boolean): string | undefined {
  const { ending, cases, error } = state;
  const requestedCount = getRequestedCaseCount(state);
  const after = `after ${cases}${requestedCount === Infinity ? "" : ` of ${requestedCount}`} cases`;
  const sentences: Record<StopReason, string | undefined> = {
    complete: undefined,
    running: `The run is still going, or was killed, ${after}. If it was killed, run the same command with --resume.`,
    interrupted: `The run was stopped ${after}, before its limit. ${RESUME}`,
    unexamined: `The run was stopped ${after}, while a wrong answer was being examined. ${RESUME}`,
    // The limit requested this stop. If those findings are all accepted, the remaining cases are untested.
    "max-findings": hasFailingFinding ? undefined : `The run stopped at --max-findings ${after}. ${RESUME}`,
    "rejects-all": "The verifier rejects even a plain valid credential, so the run stopped at once.",
    error: `The run could not go on ${after}: ${error}. ${RESUME}`,
  };
  if (cases >= requestedCount && ending !== "error") return undefined;
  return sentences[ending] ?? (cases === 0 && !hasFailingFinding ? "No case was run." : undefined);
}

function describeInFlight({ inFlight }: RunState, directory = "."): string | undefined {
  if (inFlight.length === 0) return undefined;
  const requests = inFlight.map(
    ({ file, features }) =>
      `${file === undefined ? "one" : join(directory, file)} (${features.join(", ") || "no feature"})`,
  );
  return `The server went down, and its last requests were ${requests.join("; ")}. --resume leaves those features out. With --start, it finds the one that ends the service.`;
}

/** Why the work that one run was asked for is not all done, in sentences. */
export function listUnfinishedWork({ state, findings, directory }: RunRecord, hasFailingFinding: boolean): string[] {
  const { superseded, disputed } = state;
  const lost = Object.keys(state.hits).filter((id) => !findings.some((finding) => finding.id === id));
  return [
    superseded
      ? "A later run in this directory did not reach its first case. This is the report of the run before it."
      : [],
    describeStopReason(state, hasFailingFinding) ?? [],
    lost.length > 0 ? `The run made findings that are no longer in its directory: ${lost.join(", ")}.` : [],
    describeInFlight(state, directory) ?? [],
    disputed > 0
      ? `${disputed} of the failures could not be judged: the second witness disagreed with the oracle, which is a bug in trustfuzz.`
      : [],
  ].flat();
}

/** Why the cases that the runner could not send leave the work unfinished. `states` are the shards of one run. */
export function listUnsentWork({ catalog }: Contract, states: readonly RunState[]): string[] {
  const caseCount = sumBy(states, ({ cases }) => cases);
  const unsentCount = sumBy(
    states.flatMap(({ leftOut }) => Object.values(leftOut)),
    Number,
  );
  const isTested = (check: string) =>
    catalog.features.some(
      (feature) =>
        feature.violatedCheck && feature.check === check && states.some(({ features }) => features[feature.name]?.led),
    );
  const untested = [...new Set(states.flatMap(({ leftOutChecks }) => leftOutChecks))].filter(
    (check) => !isTested(check),
  );
  return describeUnsentCases(caseCount, unsentCount, untested);
}

/** Why the shards of one seed do not add up to a whole run. They must be in order. */
export function listMissingShards(shards: readonly RunRecord[]): string[] {
  const [{ state: first }] = shards as [RunRecord];
  const subject = `shards of ${first.contract} at seed ${first.seed}`;
  const indexes = shards.map(({ state }) => state.shard.index);
  const limits = shards.map(({ state }) => state.limit ?? "none");
  return [
    indexes.length < first.shard.count
      ? `Only ${indexes.length} of ${first.shard.count} ${subject} are here (${indexes.join(", ")}), so the others' cases are missing.`
      : [],
    new Set(limits).size > 1
      ? `The ${subject} were given different --cases (${limits.join(", ")}), so cases are missing from the shorter ones. Resume them with the same --cases.`
      : [],
  ].flat();
}
