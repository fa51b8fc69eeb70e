import { existsSync } from "node:fs";
import { InputError } from "../contracts/input-error.js";
import { isTotalRejection } from "../corpus/finding.js";
import { getScope, readKnownFile, updateKnownFile } from "../corpus/known-file.js";
import { readRunDirectories } from "../corpus/run-directory.js";
import { findKnownEntry } from "./report/baseline-status.js";
import { buildReport, type ReportedFinding } from "./report/report.js";
import { getResponseDigest } from "./server-error.js";

export interface AcceptOptions {
  file: string;
  /** If absent, only findings that are listed as bare ids are accepted, each with its existing reason. */
  reason?: string | undefined;
  /** By default, every open finding. */
  ids?: readonly string[] | undefined;
}

export interface Acceptance {
  written: ReportedFinding[];
  /** Open findings that the file still does not accept. */
  left: ReportedFinding[];
}

function getRefusalReason(finding: ReportedFinding): string | undefined {
  if (isTotalRejection(finding)) return "the verifier rejects every valid credential, so nothing else can be tested";
  if (finding.extent) return undefined;
  return "its extent has not been measured; run fuzz again with that directory as --out, or choose others with --id";
}

/** Writes the open findings of the runs to a `--known` file. If any cannot be accepted, none is written. */
export function acceptFindings(directories: readonly string[], { file, reason, ids }: AcceptOptions): Acceptance {
  const entries = existsSync(file) ? readKnownFile(file) : [];
  const report = buildReport(readRunDirectories(directories), { known: { entries, file } });
  if (report.sideBySide) throw new InputError("these directories are not shards of one run; accept one run at a time");
  const missing = ids?.find((id) => !report.findings.some((finding) => finding.id === id));
  if (missing !== undefined) throw new InputError(`${directories.join(", ")} has no open finding ${missing}`);
  if (report.findings.length === 0) throw new InputError(`${directories.join(", ")} has no open finding to accept`);

  const unaccepted = report.findings.filter(({ known }) => known === undefined);
  const chosen = ids ? report.findings.filter(({ id }) => ids.includes(id)) : unaccepted;
  const written = chosen.filter(({ listedBare }) => listedBare || reason !== undefined);
  if (written.length < chosen.length && (ids || written.length === 0))
    throw new InputError("--reason is needed, to say why these findings are accepted");
  const added = written.map((finding) => {
    const { id, title, features, extent, listedBare } = finding;
    const cause = getRefusalReason(finding);
    if (cause) throw new InputError(`${id} cannot be accepted: ${cause}`);
    const kept = listedBare ? findKnownEntry(finding, entries)?.reason : undefined;
    const own = finding.shrunk ? features : [];
    return {
      id,
      title,
      features: own,
      extent,
      scope: getScope(finding),
      response: getResponseDigest(finding),
      reason: kept ?? reason ?? "",
    };
  });
  if (added.length > 0) updateKnownFile(file, added);
  return { written, left: unaccepted.filter((finding) => !written.includes(finding)) };
}
