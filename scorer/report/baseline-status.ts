import { type Extent, subtractVariants } from "../../corpus/extent.js";
import { type Finding, isTotalRejection } from "../../corpus/finding.js";
import { compareSeverity, type Severity } from "../../corpus/kinds.js";
import { getScope, type KnownEntry } from "../../corpus/known-file.js";
import { isClearlyAbove } from "../rates.js";
import { getResponseDigest } from "../server-error.js";

/** The `--known` entries and the `--fail-on` threshold. */
export interface Tolerance {
  known: readonly KnownEntry[];
  failOn?: Severity | undefined;
}

/** The status of an open finding under `--known` and `--fail-on`. */
export interface BaselineStatus {
  /** It fails the run. */
  fails: boolean;
  /** The reason why it is accepted. */
  known?: string | undefined;
  /** It is listed, but this part of its extent is not accepted. */
  beyond?: Extent | undefined;
  /** It is listed as a bare id, which accepts nothing. */
  listedBare?: boolean | undefined;
}

/** Prefers an entry with the finding's settings, then any with an extent, then a bare id. */
export function findKnownEntry(finding: Finding, known: readonly KnownEntry[]): KnownEntry | undefined {
  const entries = known.filter(({ id }) => id === finding.id);
  const findingScope = getScope(finding);
  return entries.find(({ scope }) => scope === findingScope) ?? entries.find(({ extent }) => extent) ?? entries[0];
}

export const hasSameResponse = (finding: Finding, { response, scope }: KnownEntry): boolean =>
  response !== undefined && response === getResponseDigest(finding) && scope === getScope(finding);

function subtractExtent({ kind: findingKind }: Finding, extent: Extent, accepted: Extent): Extent | undefined {
  const variants = subtractVariants(extent.variants, accepted.variants);
  const rates = extent.rates.filter((rate) => {
    const allowed = accepted.rates.find(({ kind }) => kind === rate.kind);
    // A cache fault also corrupts a few other cases at some seeds, so only a flaky finding must list every failure
    // kind.
    if (!allowed && findingKind === "flaky") return true;
    return isClearlyAbove(rate, allowed ?? { failures: 0, cases: rate.cases });
  });
  return variants.length + rates.length > 0 ? { variants, rates } : undefined;
}

export function getBaselineStatus(finding: Finding, { known, failOn }: Tolerance): BaselineStatus {
  // Nothing else was tested, so accepting this finding cannot make the run pass.
  if (isTotalRejection(finding)) return { fails: true };
  const { severity = "critical", extent } = finding;
  const fails = failOn === undefined || compareSeverity(severity, failOn) <= 0;
  const sameResponse = known.find((candidate) => hasSameResponse(finding, candidate));
  if (sameResponse) return { fails: false, known: sameResponse.reason };
  const entry = findKnownEntry(finding, known);
  if (entry && !entry.extent) return { fails, listedBare: true };
  if (!entry?.extent || !extent) return { fails };
  const beyond = subtractExtent(finding, extent, entry.extent);
  return beyond ? { fails, beyond } : { fails: false, known: entry.reason };
}
