import { createStep, type Recipe } from "../../arbitraries/recipe.js";
import { isSearchStep } from "../../arbitraries/search/search-steps.js";
import type { Finding, StoredFinding } from "../../corpus/finding.js";
import { isIntermittent, SERVICE_EXIT } from "../../corpus/kinds.js";
import { hasNoWait } from "../../generators/request.js";
import { buildCase, createRecipe, type TestCase } from "../../generators/test-case.js";
import { findErrorLine, type Overlap, type Runner } from "../../runners/runner.js";
import { type Comparison, type Failure, isSameFailure } from "../compare.js";
import type { Run } from "../fuzz/run.js";
import { retryCase } from "../retry.js";
import { getRunnerAdvice } from "../runner-advice.js";
import { findSameServerError } from "../server-error.js";
import { findStateConditions } from "../server-state.js";
import { getSeverity } from "../severity.js";
import { buildFinding, type Diagnosis, getFindingId, getFlakyId, getRaceId } from "./build-finding.js";
import { findConditions } from "./conditions/conditions.js";
import { measureExtent } from "./extent.js";
import { type Failing, type Minimal, minimize, reduceSteps } from "./minimize.js";
import { confirmRace } from "./race.js";

/** The number of reproductions required on a new instance, by the cost of each try. */
const REPEATS = { wait: 2, restart: 5, none: 15 };
/** The extra tries for a hang that did not reproduce. */
const TRIES_AFTER_A_STALL = 6;
/** A flaky case is repeated until it has failed this often, so that a replay can estimate its rate. */
const FAILURES_FOR_A_RATE = { wait: 3, restart: 5, none: 8 };
const TRIES_FOR_A_RATE = 8000;
const RATE_BUDGET_MS = 10_000;
/** Every flaky answer initially looks like a race, so only this many are tested for one. */
const SEARCHES_BESIDE_A_FLAKY_FINDING = 2;
const SHRINK_BUDGET_MS = 120_000;
const HANG_BUDGET_IN_TIMEOUTS = 6;

type Origin = Finding["first"];

/** Two new verifier instances, started concurrently to save time. */
interface Instances {
  /** Confirms the failure, and answers the shrinker's candidates. */
  shrinking: Runner;
  /** Confirms the shrunk case. */
  confirming: Runner;
}

const isCacheFinding = ({ primer, kind, mustMatchPrimer }: Finding) =>
  primer && !mustMatchPrimer && !isIntermittent(kind) && kind !== "unsigned-check";

const isSameExit = ({ symptoms, observed }: Finding, failure: Failure) =>
  [symptoms, failure.symptoms].every((list) => list.includes(SERVICE_EXIT)) &&
  findErrorLine(observed.stderr ?? "") === findErrorLine(failure.stderr ?? "");

/** Turns an unexplained failure into a finding: confirms, saves, shrinks and measures it. */
export class Diagnoser {
  private hasLookedForCache = false;
  private searchesForARace = 0;

  constructor(private readonly run: Run) {}

  /** Returns the finding's id, or undefined if the failure is not a fault. */
  diagnose(seen: Failing, first: Origin): Promise<string | undefined> {
    const { verifier } = this.run;
    if (seen.failure.symptoms.includes(SERVICE_EXIT))
      verifier.onNotice("the service has exited; shrinking the request, with a restart for each exit");
    return verifier.withFreshInstance((shrinking) =>
      verifier.withFreshInstance(async (confirming) => {
        const tries = await this.repeat(shrinking, seen);
        const confirmed = getConsistentFailure(seen.recipe, tries);
        if (confirmed) return this.diagnoseConfirmed(confirmed, first, { shrinking, confirming });
        return this.diagnoseUnrepeated(seen, tries, first);
      }),
    );
  }

  /** For a case that failed with overlapping calls and passed in isolation. Undefined if no race is confirmed. */
  async diagnoseRace(seen: Failing, calls: Overlap, first: Origin): Promise<string | undefined> {
    const { contract } = this.run.verifier;
    if (this.run.findings.get(getRaceId(contract))) return this.countUnrepeated(getRaceId(contract), seen);
    if (this.run.findings.get(getFlakyId(contract)) && ++this.searchesForARace > SEARCHES_BESIDE_A_FLAKY_FINDING)
      return undefined;
    const race = await confirmRace(this.run, buildCase(contract, seen.recipe).testCase, calls);
    const finding = race && (await this.save({ ...race, recipe: seen.recipe, race: race.overlap }, first));
    if (finding) this.run.onFinding(finding);
    return finding && this.countUnrepeated(finding.id, seen);
  }

  /** Saves a failure whose recipe is minimal already, without sending it again. */
  async saveMinimal(failing: Failing, first: Origin): Promise<string | undefined> {
    const { verifier, findings, progress } = this.run;
    const diagnosis = { ...failing, needed: failing.recipe.steps };
    const existing = findings.get(getFindingId(verifier.contract, diagnosis));
    const finding = existing ?? (await this.save(diagnosis, first));
    if (finding && !existing)
      this.run.onFinding(findings.update(await measureExtent(verifier, finding, progress.plan.flags)));
    return finding?.id;
  }

  /** Adds a failure that did not repeat to the rate of its finding. */
  countUnrepeated(id: string, { failure: { kind, symptoms }, recipe }: Failing): string {
    this.run.progress.countUnrepeated(id, kind, getSeverity(this.run.verifier.contract, kind, recipe.steps, symptoms));
    return id;
  }

  /** A word from the dictionary may be a secret, so those that the failure does not need are dropped before it is saved. */
  private async dropUnneededDictionaryEntries(failing: Failing, runner: Runner): Promise<Failing> {
    const { contract } = this.run.verifier;
    if (!failing.recipe.steps.some((step) => step.value !== undefined && isSearchStep(contract.catalog, step)))
      return failing;
    return reduceSteps(contract, failing, (recipe) => this.sendRequest(runner, recipe), SHRINK_BUDGET_MS);
  }

  private async diagnoseConfirmed(
    confirmed: Failing,
    first: Origin,
    instances: Instances,
  ): Promise<string | undefined> {
    const { verifier, findings, patterns, progress } = this.run;
    const failing = await this.dropUnneededDictionaryEntries(confirmed, instances.shrinking);
    const draft = await this.save({ ...failing, isDraft: true }, first);
    if (!draft) return undefined;
    const minimal = await this.shrink(failing, instances);
    const id =
      minimal &&
      (findSameServerError(findings.open, minimal.failure.problem)?.id ?? getFindingId(verifier.contract, minimal));
    if (id && findings.get(id)) {
      findings.discard(draft);
      patterns.recordDuplicate(id, minimal.core, failing.failure);
      return id;
    }
    const sendRequest = (testCase: TestCase) => this.run.runCase(instances.confirming, testCase);
    const conditions = minimal && (await findConditions(verifier.contract, minimal, sendRequest));
    if (minimal) conditions?.push(...(await findStateConditions(verifier, minimal.failure)));
    const shrunk = minimal && (await this.save({ ...minimal, conditions }, first));
    if (shrunk) findings.discard(draft);
    const finding = findings.update(
      await measureExtent(verifier, shrunk ?? { ...draft, draft: false }, progress.plan.flags),
    );
    patterns.add(finding, failing.failure.cost);
    this.run.onFinding(finding);
    return finding.id;
  }

  /** Undefined if no shrunk case reproduces on a new instance. */
  private async shrink(failing: Failing, { shrinking, confirming }: Instances): Promise<Minimal | undefined> {
    const { verifier, findings } = this.run;
    const { contract, timeoutMs } = verifier;
    const hangs = failing.failure.cost === "wait";
    const runShrinker = (sendRequest: (recipe: Recipe) => Promise<Comparison>) =>
      minimize(contract, failing, sendRequest, hangs ? HANG_BUDGET_IN_TIMEOUTS * timeoutMs : SHRINK_BUDGET_MS);
    const isReproducible = async (minimal: Minimal, runner: Runner) =>
      hangs ||
      findings.get(getFindingId(contract, minimal)) ||
      getConsistentFailure(minimal.recipe, await this.repeat(runner, minimal));

    const quick = await runShrinker((recipe) => this.sendRequest(shrinking, recipe));
    if (await isReproducible(quick, confirming)) return quick;
    // Earlier candidates have changed the state of that instance, so each candidate now gets its own.
    const isolated = await runShrinker((recipe) =>
      verifier.withFreshInstance((runner) => this.sendRequest(runner, recipe)),
    );
    return (await verifier.withFreshInstance(async (runner) => isReproducible(isolated, runner)))
      ? isolated
      : undefined;
  }

  private async diagnoseUnrepeated(seen: Failing, tries: Comparison[], first: Origin) {
    const { verifier, findings } = this.run;
    const isUnreproduced = () => tries.every(({ failure }) => !failure);
    if (isUnreproduced() && seen.failure.cost === "wait") {
      tries.push(...(await verifier.withFreshInstance((runner) => this.repeat(runner, seen, TRIES_AFTER_A_STALL))));
      const { testCase } = buildCase(verifier.contract, seen.recipe);
      if (isUnreproduced() && !(hasNoWait(testCase) && (await verifier.isStallRecurring(testCase)))) return undefined;
    }
    // A process can end later than its cause is watched for, and another request is then blamed.
    const sameExit = isUnreproduced() && findings.open.find((finding) => isSameExit(finding, seen.failure));
    if (sameExit) return sameExit.id;
    const cache = isUnreproduced() && !seen.failure.problem ? await this.findCacheFault(first) : undefined;
    const finding = cache ?? findings.get(getFlakyId(verifier.contract)) ?? (await this.saveFlaky(seen, tries, first));
    return finding && this.countUnrepeated(finding.id, seen);
  }

  private async saveFlaky(seen: Failing, tries: Comparison[], first: Origin): Promise<StoredFinding | undefined> {
    const { verifier, runCase, findings } = this.run;
    const repeats = { failures: tries.filter(({ failure }) => failure).length + 1, tries: tries.length + 1 };
    let finding = await this.save({ ...seen, repeats }, first);
    if (!finding) return undefined;
    const failures = FAILURES_FOR_A_RATE[seen.failure.cost ?? "none"] - (repeats.failures - 1);
    if (failures > 0) {
      const { testCase } = buildCase(verifier.contract, seen.recipe);
      const more = await retryCase(verifier, runCase, testCase, {
        failures,
        tries: TRIES_FOR_A_RATE,
        ms: RATE_BUDGET_MS,
      });
      const total = { failures: repeats.failures + more.failed.length, tries: repeats.tries + more.tries };
      finding = findings.update({ ...finding, repeats: total });
    }
    this.run.onFinding(finding);
    return finding;
  }

  /** A wrong answer that a new instance gets right may come from a cache filled by an earlier case. */
  private async findCacheFault(first: Origin): Promise<StoredFinding | undefined> {
    const { verifier, findings } = this.run;
    const found = findings.open.find(isCacheFinding);
    if (found || this.hasLookedForCache) return found;
    this.hasLookedForCache = true;

    const recipes = verifier.contract.catalog.features
      .filter(({ hasPrimer, mustMatchPrimer }) => hasPrimer && !mustMatchPrimer)
      .flatMap(({ name, variants }) => Array.from({ length: variants }, (_, n) => createRecipe([createStep(name, n)])));
    const results = await verifier.withFreshInstance((runner) =>
      Promise.all(recipes.map(async (recipe) => ({ recipe, ...(await this.sendRequest(runner, recipe)) }))),
    );
    const failing = results.find(
      (result): result is Failing => !!result.failure && result.failure.kind !== "unsigned-check",
    );
    const id = failing && (await this.diagnose(failing, first));
    return findings.open.find((finding) => finding.id === id && isCacheFinding(finding));
  }

  private sendRequest(runner: Runner, recipe: Recipe): Promise<Comparison> {
    return this.run.runCase(runner, buildCase(this.run.verifier.contract, recipe).testCase);
  }

  private repeat(runner: Runner, { recipe, failure }: Failing, times = REPEATS[failure.cost ?? "none"]) {
    const { testCase } = buildCase(this.run.verifier.contract, recipe);
    return Promise.all(Array.from({ length: times }, () => this.run.runCase(runner, testCase)));
  }

  /** Undefined if the second witness disputes the oracle. */
  private async save(diagnosis: Diagnosis, first: Origin): Promise<StoredFinding | undefined> {
    const { verifier, findings, progress, control } = this.run;
    const finding = await buildFinding(verifier.contract, diagnosis, { flags: progress.plan.flags, first, control });
    if (!finding) {
      progress.countDisputed();
      return undefined;
    }
    return findings.save({ ...finding, ...getRunnerAdvice(verifier, finding), verifier: progress.plan.verifier });
  }
}

/** The failure that every try produced, or undefined if they differ. */
function getConsistentFailure(recipe: Recipe, tries: Comparison[]): Failing | undefined {
  const [{ failure, observed } = {}] = tries;
  const isConsistent = (other: Failure | undefined) => failure && isSameFailure(failure, other);
  return failure && tries.every((comparison) => isConsistent(comparison.failure))
    ? { recipe, failure, observed }
    : undefined;
}
