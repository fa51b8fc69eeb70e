// What one run has observed of a finding that another run may have made.

import { createStep } from "../../arbitraries/recipe.js";
import {
  COMBINED_PREFIX,
  countVariants,
  type FailingVariants,
  intersectVariants,
  mergeVariants,
  subtractVariants,
} from "../../corpus/extent.js";
import { getWorstSeverity, type Severity } from "../../corpus/kinds.js";
import { getScope } from "../../corpus/known-file.js";
import type { Contract } from "../../generators/contract.js";
import { hasCommonSymptom } from "../compare.js";
import { getFindingSteps, getSeverity } from "../severity.js";
import { listProbes } from "../triage/probes.js";
import { sumBy } from "./lists.js";
import { isOpen, type MergedRun } from "./merged-run.js";
import type { ReportedFinding } from "./reported-finding.js";
import { isEntryCovered } from "./stale.js";

export type Cell =
  /** `variants` counts the finding's variants that fail on this verifier, under any of its own findings. */
  | { status: "fails" | "known"; variants: number; severity: Severity }
  /** `other failure`: those variants fail in another way. `not seen`: the run sent enough of them to have met the fault. */
  | { status: "other failure" | "not seen" | "not tried" };

const getOwnVariants = ({ extent }: ReportedFinding) =>
  (extent?.variants ?? []).filter(({ feature }) => !feature.startsWith(COMBINED_PREFIX));

/** Every variant of the finding's features and of their special cases. */
const listMeasuredVariants = ({ catalog }: Contract, { features }: ReportedFinding) =>
  listProbes(catalog)
    .filter(({ traits }) => features.some((name) => traits.includes(name)))
    .map(({ feature, variant }) => ({ feature, failing: [`${variant}`] }));

const listSeverities = (contract: Contract, { kind, feature, failing }: FailingVariants): Severity[] =>
  failing
    .map((name) => createStep(feature, Number.parseInt(name, 10) - 1))
    .filter(contract.catalog.allows)
    .map((failingStep) => getSeverity(contract, kind, [failingStep]));

/** @param sightings The open findings of all runs that have the id of `finding`. */
export function buildCell(run: MergedRun, finding: ReportedFinding, sightings: readonly ReportedFinding[]): Cell {
  const { contract, states } = run;
  const open = run.findings.filter(isOpen);
  const createCell = (causes: ReportedFinding[], rows: FailingVariants[], severity: Severity): Cell => ({
    status: causes.every(({ known }) => known !== undefined) ? "known" : "fails",
    variants: sumBy(rows, countVariants),
    severity,
  });
  const runFinding = open.find(({ id }) => id === finding.id);
  if (runFinding) return createCell([runFinding], getOwnVariants(runFinding), runFinding.severity);

  // Only the extent of a finding with one feature lists variants that fail without any other step.
  const variants = mergeVariants(sightings.flatMap(getOwnVariants));
  const statedVariants = variants.filter(({ feature }) => finding.features.includes(feature));
  const candidates = finding.features.length === 1 ? open.filter(({ features }) => features.length <= 1) : [];
  // A failure on a special case alone does not show the more general fault that the title states.
  const overlaps = candidates
    .map((cause) => ({ cause, rows: intersectVariants(getOwnVariants(cause), statedVariants) }))
    .filter(({ rows }) => rows.length > 0);
  const isSameKind = ({ kind }: FailingVariants) => kind === finding.kind;
  const causes = overlaps
    .filter(
      ({ cause, rows }) =>
        rows.some(isSameKind) && (finding.kind !== "wrong-stage" || hasCommonSymptom(cause, finding)),
    )
    .map(({ cause }) => cause);
  if (causes.length > 0) {
    const failing = causes.flatMap(getOwnVariants).filter(isSameKind);
    const rows = mergeVariants(intersectVariants(failing, listMeasuredVariants(contract, finding)));
    return createCell(causes, rows, getWorstSeverity("low", ...rows.flatMap((row) => listSeverities(contract, row))));
  }
  if (overlaps.length > 0) return { status: "other failure" };

  // A failure on such a case would have been counted under a more general finding.
  const traits = getFindingSteps(contract, finding).flatMap((findingStep) => contract.catalog.traits(findingStep));
  const mayBeMasked = open.some(
    ({ features, extent, shrunk }) =>
      shrunk && features.every((name) => traits.includes(name)) && (!extent || finding.features.length !== 1),
  );
  const extent = {
    variants: subtractVariants(variants, candidates.flatMap(getOwnVariants)),
    rates: finding.extent?.rates ?? [],
  };
  const entry = {
    id: finding.id,
    reason: "",
    scope: states[0] && getScope(states[0]),
    features: finding.features,
    extent,
  };
  return { status: !mayBeMasked && isEntryCovered(entry, contract, states) ? "not seen" : "not tried" };
}
