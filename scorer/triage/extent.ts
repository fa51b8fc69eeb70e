import type { Recipe } from "../../arbitraries/recipe.js";
import { COMBINED_PREFIX, type Extent, type FailingVariants, mergeVariants, STORED_CASE } from "../../corpus/extent.js";
import { type Finding, type Flags, isTotalRejection } from "../../corpus/finding.js";
import { compareSeverity, type FailureKind, getWorstSeverity, SERVICE_EXIT } from "../../corpus/kinds.js";
import type { Contract } from "../../generators/contract.js";
import { buildCase } from "../../generators/test-case.js";
import type { Runner } from "../../runners/runner.js";
import type { Verifier } from "../../runners/verifier.js";
import { createCaseRunner, type Failure } from "../compare.js";
import { getFailedCheck, getFailureKind, getFindingSteps, getSeverity } from "../severity.js";
import { findCauses } from "./causes/causes.js";
import { listDifferences } from "./differences.js";
import { canCause } from "./patterns.js";
import { listTrials, type Trial } from "./trials.js";

/** Measuring stops after this many failures that each cost a timeout or a new process. */
const AFFORDABLE_FAILURES = { wait: 4, restart: 24 };
/** Each failure is retried once. If any retry passes, the verifier is flaky, and each is retried this often. */
const REPEATS_IF_FLAKY = 12;
const PROBES_IN_FLIGHT = 32;

interface Failed extends Trial {
  kind: FailureKind;
}

async function findFailingTrials(
  trials: readonly Trial[],
  finding: Finding,
  sendRequest: (recipe: Recipe) => Promise<Failure | undefined>,
): Promise<{ failed: Failed[]; untried: Trial[] }> {
  const costs = { wait: 0, restart: 0 };
  const isAffordable = () => costs.wait < AFFORDABLE_FAILURES.wait && costs.restart < AFFORDABLE_FAILURES.restart;
  const found: (Failed & Pick<Failure, "cost">)[] = [];
  // With several requests in flight, each crash or hang would need to be isolated again.
  const atOnce = finding.observed.problem === undefined ? PROBES_IN_FLIGHT : 1;
  let next = 0;
  for (; next < trials.length && isAffordable(); next += atOnce) {
    const some = trials.slice(next, next + atOnce);
    for (const [n, failure] of (await Promise.all(some.map(({ recipe }) => sendRequest(recipe)))).entries()) {
      if (failure?.cost) costs[failure.cost]++;
      const trial = some[n] as Trial;
      if (!failure || !canCause(finding, failure)) continue;
      if (!trial.unless || (failure.kind === finding.kind && !(await sendRequest(trial.unless))))
        found.push({ ...trial, kind: failure.kind, cost: failure.cost });
    }
  }

  const repeats = async ({ recipe, kind, cost }: (typeof found)[number]) =>
    !!cost || (await sendRequest(recipe))?.kind === kind;
  let failed = found;
  for (let round = 0; round < (failed.length < found.length ? REPEATS_IF_FLAKY : 1); round++) {
    const results = await Promise.all(failed.map(repeats));
    failed = failed.filter((_, n) => results[n]);
  }
  return { failed, untried: trials.slice(next) };
}

/** A variant is named by its number alone if every draw of it failed. */
function toExtentRows(failed: readonly Failed[], trials: readonly Trial[]): FailingVariants[] {
  const countByKey = <T>(list: readonly T[], getKey: (item: T) => string) => {
    const groups = Map.groupBy(list, getKey);
    return (item: T) => groups.get(getKey(item))?.length;
  };
  const draws = countByKey(trials, ({ feature, variant }) => `${feature} ${variant}`);
  const failures = countByKey(failed, ({ kind, feature, variant }) => `${kind} ${feature} ${variant}`);
  return mergeVariants(
    failed.map((trial) => {
      const name = failures(trial) === draws(trial) ? `${trial.variant}` : `${trial.variant}${trial.draw}`;
      return { kind: trial.kind, feature: trial.feature, failing: [name] };
    }),
  );
}

/** The most severe failure. Ties go to the last, most unusual variant of the finding's own features and check. */
function findWorstFailure(contract: Contract, finding: Finding, failed: readonly Failed[]) {
  const rated = failed.map((trial) => ({
    ...trial,
    severity: getSeverity(contract, trial.kind, trial.recipe.steps),
  }));
  const isOwn = ({ feature, kind }: Failed) => Number(finding.features.includes(feature) && kind === finding.kind);
  const isOfCheck = ({ recipe }: Failed) => Number(getFailedCheck(contract, recipe.steps, []) === finding.check);
  const [worst] = rated
    .filter(({ step }) => step)
    .sort(
      (a, b) =>
        compareSeverity(a.severity, b.severity) ||
        isOwn(b) - isOwn(a) ||
        isOfCheck(b) - isOfCheck(a) ||
        b.variant - a.variant,
    );
  if (!worst?.step) return undefined;
  const { feature, variant, step, recipe, severity } = worst;
  const others = recipe.steps.filter((other) => other !== step);
  const now = contract.usesSystemClock ? finding.now : undefined;
  const [without, input] = [others, recipe.steps].map(
    (steps) => buildCase(contract, { ...recipe, steps, now }).testCase.request.input,
  );
  const lines = listDifferences(contract, without ?? "", input ?? "");
  const added = lines.filter((line) => line.startsWith("+")).map((line) => line.slice(1).trim());
  const shown = (added.length > 0 ? added : lines).join(" ");
  const own = contract.catalog.get(feature.startsWith(COMBINED_PREFIX) ? step.feature : feature);
  if (feature.startsWith(COMBINED_PREFIX))
    return { severity, named: { feature, variant: "1", what: `also a ${contract.noun} ${own.what}` } };
  const what = own.label(step) ?? (shown.length > 0 && shown.length <= 100 ? shown : own.what);
  return { severity, named: { feature, variant: `${variant}`, what } };
}

/**
 * Measures which variants of a finding's features fail on a new instance, sets the severity to the worst, and tests the
 * likely causes. `also` lists variants already known to fail.
 */
export async function measureExtent<F extends Finding>(
  verifier: Verifier,
  finding: F,
  flags: Flags,
  also: readonly FailingVariants[] = [],
): Promise<F> {
  const { contract } = verifier;
  const trials = finding.shrunk && !isTotalRejection(finding) ? listTrials(contract, finding) : [];
  const runCase = createCaseRunner(contract, { requireStages: flags.requireStages || finding.flags.requireStages });
  let runner: Runner | undefined;
  const sendRequest = (recipe: Recipe) => {
    runner ??= verifier.start({ sequential: finding.kind === "bad-answer" || finding.symptoms.includes(SERVICE_EXIT) });
    return runCase(runner, buildCase(contract, recipe).testCase);
  };
  const measure = async () => {
    const { failed, untried } = await findFailingTrials(
      trials,
      finding,
      async (recipe) => (await sendRequest(recipe)).failure,
    );
    const kindByRecipe = new Map(failed.map(({ recipe, kind }) => [recipe, kind]));
    const results = trials.flatMap(({ recipe, unless }) => (unless ? [] : { recipe, kind: kindByRecipe.get(recipe) }));
    return {
      failed,
      untried,
      causes: await findCauses(verifier, finding, untried.length > 0 ? [] : results, sendRequest),
    };
  };
  const { failed, untried, causes } = await measure().finally(() => runner?.close());

  const kind = getFailureKind(finding);
  const worst = findWorstFailure(contract, finding, failed);
  const extent: Extent = {
    variants: mergeVariants([
      ...toExtentRows([...failed, ...untried.map((trial) => ({ ...trial, kind }))], trials),
      ...also,
    ]),
    rates: finding.extent?.rates ?? [],
    cutShort: untried.length > 0 || undefined,
    worst: worst?.named,
  };
  const kinds = [kind, ...also.filter(({ feature }) => feature === STORED_CASE).map((row) => row.kind)];
  const severity = getWorstSeverity(
    worst?.severity ?? "low",
    ...kinds.map((kind) => getSeverity(contract, kind, getFindingSteps(contract, finding), finding.symptoms)),
  );
  return { ...finding, extent, severity, causes: causes.length > 0 ? causes : undefined };
}
