import type { Recipe } from "../../arbitraries/recipe.js";
import type { Finding, StoredFinding } from "../../corpus/finding.js";
import { Schedule } from "../../generators/schedule.js";
import { buildCase, createRecipe } from "../../generators/test-case.js";
import type { Runner } from "../../runners/runner.js";
import { type Comparison, type Failure, isSameFailure, runTestCase } from "../compare.js";
import type { Run } from "../fuzz/run.js";
import type { ScheduledCase } from "../fuzz/scheduled-cases.js";
import { isKeySetProbe } from "../key-set-cases.js";
import { findSameServerError } from "../server-error.js";
import { getStoredRecipe } from "../stored-case.js";
import { isExpiryProbe, refreshCase } from "../system-clock.js";
import { getFlakyId } from "./build-finding.js";
import { Diagnoser } from "./diagnosis.js";
import type { Failing } from "./minimize.js";
import type { Pattern } from "./patterns.js";
import { reseedRecipe } from "./reseed.js";

/** A case that was sent, and its result. */
export interface Attempt extends Comparison {
  index: number;
  mode?: string | undefined;
  /** The recipe that was sent. */
  recipe: Recipe;
  /** The case, unless its recipe was sent without the features of a known hang or crash. */
  scheduled?: ScheduledCase | undefined;
  /** The finding that explained the failure on arrival, and the `Patterns.version` at that time. */
  explained?: { id: string; version: number } | undefined;
  /** The runner reported the failure after it had settled the request. */
  isLate?: boolean;
}

/** After this many hits of a finding that costs a timeout or a restart, most cases run without its features. */
const HITS_BEFORE_REDUCING = { wait: 2, restart: 40 };
/** One case in this many still keeps them. */
const KEEP_ONE_IN = { wait: 997, restart: 23 };
/** The number of tries that distinguish another flaky answer from a new fault. */
const FLAKY_RECHECKS = 12;

/** Runs cases, and attributes each failure to a finding. */
export class Triage {
  /** The number of unexplained failures that are not resolved yet. */
  unexplained = 0;
  private readonly diagnoser: Diagnoser;
  /** A sequential instance for retries, used when calls to the pool overlap. */
  private serial: Runner | undefined;

  constructor(
    private readonly run: Run,
    private readonly pool: Runner,
  ) {
    this.diagnoser = new Diagnoser(run);
  }

  /**
   * Runs concurrently. A failure that an existing finding explains is matched here, so that it does not block the loop.
   */
  async attempt(scheduled: ScheduledCase): Promise<Attempt> {
    const { runCase, patterns, progress, verifier } = this.run;
    const { contract } = verifier;
    const { index, mode } = scheduled;
    const shouldAvoid = ({ id, cost = "restart" }: Pattern) =>
      progress.getHitCount(id) >= HITS_BEFORE_REDUCING[cost] && index % KEEP_ONE_IN[cost] !== 0;
    const reduced =
      this.omitSuspectFeatures(scheduled.recipe) ?? patterns.omitCostlyFeatures(scheduled.recipe, shouldAvoid);
    // Signing such a case again would repeat its search for a rare signature.
    const isCostly =
      contract.usesSystemClock &&
      scheduled.recipe.steps.some((step) => contract.catalog.get(step.feature).isCostly(step));
    const first = await (reduced
      ? this.sendRequest(reduced)
      : runTestCase(contract, progress.plan.flags, this.pool, refreshCase(contract, scheduled, isCostly)));
    const isolated = first.overlap && (await runCase(this.serialRunner(), scheduled));
    const { failure, observed, level, leftOut, overlap, sent } = isolated?.failure ? isolated : first;
    const recipe = sent?.recipe ?? reduced ?? scheduled.recipe;
    const attempt: Attempt = {
      index,
      mode,
      recipe,
      scheduled: reduced ? undefined : scheduled,
      failure,
      observed,
      level,
      leftOut,
      overlap,
      explained: undefined,
    };
    if (!failure) return attempt;

    const { version } = patterns;
    const id = overlap ? undefined : await this.explain({ recipe, failure });
    if (typeof id === "string") attempt.explained = { id, version };
    else this.unexplained++;
    return attempt;
  }

  /**
   * Returns the id of the failure's finding, or undefined if it is not a fault. Called in case order, so that findings
   * do not depend on the number of jobs. `idle` resolves when no other case is in flight.
   */
  async resolve(attempt: Attempt, failure: Failure, idle: () => Promise<void>): Promise<string | undefined> {
    const { recipe, explained, observed, isLate } = attempt;
    if (explained?.version === this.run.patterns.version) return explained.id;
    const origin = this.origin(attempt);
    const failing = { recipe, failure, observed };
    const race = attempt.overlap && (await this.diagnoser.diagnoseRace(failing, attempt.overlap, origin));
    const rest = race ?? (await this.explainProbe(failing, origin));
    const id = typeof rest === "object" ? await this.diagnose(rest, origin, idle) : rest;
    if (!explained && !isLate) this.unexplained--;
    return id;
  }

  /** For a verifier that accepted no baseline credential, so that the run can stop before its first case. */
  async diagnoseBaseline(index: number): Promise<void> {
    const recipe = createRecipe([]);
    const { failure, observed } = await this.sendRequest(recipe);
    if (failure) await this.diagnoser.diagnose({ recipe, failure, observed }, this.origin({ index }));
  }

  /** Shrinks the failures that an earlier run saved but had no time to shrink. They may be known faults. */
  async finishDrafts(): Promise<void> {
    const { findings } = this.run;
    for (const draft of findings.open.filter((finding) => finding.draft)) {
      const recipe = this.getDraftRecipe(draft);
      const { failure, observed } = recipe ? await this.sendRequest(recipe) : {};
      if (!recipe || !failure) continue;
      const rest = await this.explain({ recipe, failure, observed });
      const id = typeof rest === "string" ? rest : await this.diagnoser.diagnose(rest, draft.first);
      if (id !== undefined && id !== draft.id && findings.get(draft.id)?.draft) findings.discard(draft);
    }
  }

  /** The recipe without the features that were in flight when the server went down. Undefined if it has none. */
  private omitSuspectFeatures(recipe: Recipe): Recipe | undefined {
    const { progress, verifier } = this.run;
    if (progress.inFlight.length === 0) return undefined;
    const suspects = progress.inFlight.flatMap(({ features }) => features);
    const steps = recipe.steps.filter(
      (step) => !verifier.contract.catalog.traits(step).some((name) => suspects.includes(name)),
    );
    return steps.length < recipe.steps.length ? { ...recipe, steps } : undefined;
  }

  /** Format 1 stored no recipe, so the case is drawn again from its seed. */
  private getDraftRecipe(draft: StoredFinding): Recipe | undefined {
    const { verifier, progress } = this.run;
    const { contract } = verifier;
    if (draft.recipe) return getStoredRecipe(contract, draft);
    const { seed, index } = draft.first;
    const { recipe } = new Schedule(contract, { modes: progress.plan.modes, seed }).at(index);
    const steps = recipe.steps.filter(({ feature }) => draft.features.includes(feature));
    return new Set(steps.map(({ feature }) => feature)).size === draft.features.length
      ? { ...recipe, steps }
      : undefined;
  }

  private async diagnose(failing: Failing, origin: Finding["first"], idle: () => Promise<void>) {
    const { findings, verifier } = this.run;
    const flaky = getFlakyId(verifier.contract);
    if (findings.get(flaky) && !failing.failure.cost) {
      const tries = await Promise.all(Array.from({ length: FLAKY_RECHECKS }, () => this.sendRequest(failing.recipe)));
      if (tries.some((comparison) => !comparison.failure)) return this.diagnoser.countUnrepeated(flaky, failing);
    }
    await idle();
    return this.diagnoser.diagnose(failing, origin);
  }

  private origin({ index, mode }: Pick<Attempt, "index" | "mode">): Finding["first"] {
    const { plan, seconds } = this.run.progress;
    return { seed: plan.seed, mode: mode ?? plan.contract, index, seconds, at: new Date().toISOString() };
  }

  /**
   * Like `explain`. A probe is minimal and takes too long to repeat. For an expiry probe, a control tells its two causes
   * apart: the verifier accepts any credential that has just expired, or it remembers this one.
   */
  private async explainProbe(failing: Failing, origin: Finding["first"]): Promise<string | Failing | undefined> {
    const { contract } = this.run.verifier;
    if (isKeySetProbe(contract, failing.recipe)) return this.diagnoser.saveMinimal(failing, origin);
    if (!contract.expiryProbe || !isExpiryProbe(contract, failing.recipe)) return this.explain(failing);
    const recipe = createRecipe([contract.expiryProbe.control]);
    const { failure, observed } = await this.sendRequest(recipe);
    return isSameFailure(failing.failure, failure)
      ? this.explain({ recipe, failure, observed })
      : this.diagnoser.saveMinimal(failing, origin);
  }

  /**
   * Removes the features of existing findings one at a time. Returns a finding's id once the case passes, or else the
   * remaining failure.
   */
  private async explain(failing: Failing, tried: Pattern[] = []): Promise<string | Failing> {
    const sameError = findSameServerError(this.run.findings.open, failing.failure.problem);
    if (sameError) return sameError.id;
    const match = this.run.patterns.explain(failing.recipe, failing.failure, tried);
    if (!match) return failing;
    const { id, rest, patterns } = match;
    if (!rest) return id;
    const needsNewSignature = patterns.some(({ byChance }) => byChance);
    const recipe = needsNewSignature ? reseedRecipe(this.run.verifier.contract, rest, rest.serial) : rest;
    // A flaky failure would also pass with another serial, so a serial-dependent failure must first reproduce.
    const isByChance = !failing.failure.cost && needsNewSignature;
    if (isByChance && !(await this.sendRequest(failing.recipe)).failure) return failing;
    const { failure, observed, leftOut } = await this.sendRequest(recipe);
    if (leftOut) return failing;
    return failure ? this.explain({ recipe, failure, observed }, [...tried, ...patterns]) : id;
  }

  private sendRequest(recipe: Recipe): Promise<Comparison> {
    return this.run.runCase(this.serialRunner(), buildCase(this.run.verifier.contract, recipe).testCase);
  }

  private serialRunner(): Runner {
    const { verifier } = this.run;
    this.serial ??= verifier.overlap > 1 ? verifier.start() : this.pool;
    return this.serial;
  }
}
