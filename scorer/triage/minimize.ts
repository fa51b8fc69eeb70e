import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "../../arbitraries/catalog.js";
import type { Recipe, Step } from "../../arbitraries/recipe.js";
import { isSearchStep, listViolationsForgeryFirst } from "../../arbitraries/search/search-steps.js";
import type { Contract } from "../../generators/contract.js";
import { Shrinker } from "../../generators/shrink.js";
import { buildCase, createRecipe, deriveSerial } from "../../generators/test-case.js";
import { type Comparison, type Failure, isSameFailure } from "../compare.js";
import { listProbes } from "./probes.js";
import { reseedRecipe } from "./reseed.js";

export interface Failing extends Comparison {
  recipe: Recipe;
  failure: Failure;
}

export interface Minimal extends Failing {
  /** The steps that the failure needs. The recipe may also have steps that remove optional members. */
  needed: readonly Step[];
  /** The original steps that remained when none could be dropped. */
  core: readonly Step[];
  byChance: boolean;
  calls: number;
}

const MAX_CALLS = 4000;
/** The number of other serials that test whether a failure depends on the signature or the id. */
const SERIALS_TO_CHECK = 8;
/** If it does, these many serials are searched with no step, and with each single step. */
const SERIALS_TO_SEARCH = 1500;
const SERIALS_FOR_EACH_STEP = 200;

/** Steps, signed with their default serial or with the nth alternative. */
type Candidate = [steps: readonly Step[], nthSerial?: number];

/** The smallest failing case so far, and the budget that is left for finding a smaller one. */
class Search {
  readonly catalog: Catalog<never>;
  readonly result: Minimal;
  shrinker: Shrinker;
  /** Every remaining step is an original one. */
  hasOnlyDropped = true;
  private readonly stopAt: number;

  constructor(
    readonly contract: Contract,
    readonly start: Failing,
    private readonly sendRequest: (recipe: Recipe) => Promise<Comparison>,
    budgetMs: number,
  ) {
    const { steps } = start.recipe;
    this.catalog = contract.catalog;
    this.shrinker = new Shrinker(this.catalog);
    this.result = { ...start, needed: steps, core: steps, byChance: false, calls: 0 };
    this.stopAt = performance.now() + budgetMs;
  }

  get isBudgetExhausted(): boolean {
    return this.result.calls >= MAX_CALLS || performance.now() >= this.stopAt;
  }

  /** The first candidate that fails in the same way, if the budget reaches one. */
  async findFirstFailing(candidates: Iterable<Candidate>, isSame = isSameFailure): Promise<Failing | undefined> {
    for (const [steps, nthSerial = 0] of candidates) {
      if (this.isBudgetExhausted) break;
      // Under the system clock, candidates share a clock, so that sending one again gives the same signature.
      const originalRecipe = { ...createRecipe(steps), now: this.start.recipe.now };
      const recipe =
        nthSerial === 0
          ? originalRecipe
          : reseedRecipe(this.contract, originalRecipe, deriveSerial(originalRecipe.serial + nthSerial));
      this.result.calls++;
      const { failure, observed } = await this.sendRequest(recipe);
      if (isSame(this.result.failure, failure)) return { recipe, failure, observed };
    }
    return undefined;
  }

  keep(failing: Failing | undefined): void {
    Object.assign(this.result, failing);
  }

  /** Restarts shrinking from `failing`. */
  startOver(failing: Failing): void {
    this.keep(failing);
    this.shrinker = new Shrinker(this.catalog);
    this.hasOnlyDropped = false;
  }

  /** The current steps, with `replaced` swapped for each probe of the feature `name`. */
  *withProbes(replaced: Step, name: string): Generator<Candidate> {
    const others = this.result.recipe.steps.filter((step) => step !== replaced);
    const { isExpensive, dependsOnClock } = this.catalog.get(name);
    if (isExpensive || (dependsOnClock && !this.catalog.get(replaced.feature).dependsOnClock)) return;
    const originalRecipe = this.catalog.traits(replaced);
    for (const { feature, step, traits } of listProbes(this.catalog)) {
      if (feature !== name || has(others, step)) continue;
      // A free-form value with a new trait could trigger a different fault.
      if (
        step.value !== undefined &&
        !(step.feature === name && traits.every((trait) => originalRecipe.includes(trait)))
      )
        continue;
      yield [this.shrinker.normalize([...others, step])];
    }
  }
}

const hasSameSymptoms = (first: Failure, later: Failure | undefined): later is Failure =>
  later?.kind === first.kind && isDeepStrictEqual(first.symptoms, later.symptoms);

/** Takes the shrinker's first failing candidate, until none fails. */
async function simplifySteps(search: Search, isSame = isSameFailure): Promise<void> {
  const { result, shrinker } = search;
  for (;;) {
    const { steps } = result.recipe;
    const { kind, symptoms } = result.failure;
    // These two kinds are reporting faults, which any rejected input can trigger.
    const isReporting = kind === "wrong-stage" || kind === "bad-answer";
    const wrongChecks = isReporting ? symptoms.map((symptom) => symptom.replace(/^\w+:/, "")) : undefined;
    const smaller = await search.findFirstFailing(
      withOwnSerial(shrinker.generateCandidates(steps, wrongChecks)),
      isSame,
    );
    if (!smaller) return;
    const left = smaller.recipe.steps;
    search.hasOnlyDropped &&= left.length < steps.length && left.every((step) => has(steps, step));
    if (search.hasOnlyDropped) result.core = left;
    search.keep(smaller);
  }
}

/**
 * The shrinker tries one variant per general feature, but a fault may need another. A finding of that feature would
 * explain this case if it came first, so the case must shrink to it too, or ids would depend on the seed.
 */
async function generalizeSteps(search: Search): Promise<void> {
  const { result, catalog } = search;
  const tried = new Set<string>();
  function* generateCandidates(): Generator<Candidate> {
    for (const step of result.recipe.steps) {
      tried.add(step.feature);
      for (const name of catalog.traits(step)) {
        if (tried.has(name) || !catalog.has(name)) continue;
        tried.add(name);
        yield* search.withProbes(step, name);
      }
    }
  }
  for (;;) {
    const general = await search.findFirstFailing(generateCandidates());
    if (!general) return;
    search.startOver(general);
    await simplifySteps(search);
  }
}

/** Shrinks again from the first of `candidates` that fails, unless that is the current case. */
async function restartFromFirstFailing(search: Search, candidates: Step[][]): Promise<void> {
  const first = await search.findFirstFailing(withOwnSerial(candidates));
  if (!first || isDeepStrictEqual(first.recipe.steps, search.result.recipe.steps)) return;
  search.startOver(first);
  await simplifySteps(search);
}

async function generalizeSearchStep(search: Search): Promise<void> {
  const { result, catalog, shrinker } = search;
  const [step, another] = result.recipe.steps;
  const general = step && !another ? catalog.get(step.feature).search?.getGeneralSteps?.(step) : undefined;
  if (general?.every(catalog.allows)) await restartFromFirstFailing(search, [shrinker.normalize(general)]);
}

/**
 * Beside a search step, takes the first minimal violation that also fails, the forged signature before all others, so
 * that the finding does not depend on which violation was drawn.
 */
async function settleViolation(search: Search): Promise<void> {
  const { result, catalog, shrinker } = search;
  const { steps } = result.recipe;
  const searchSteps = steps.filter((step) => isSearchStep(catalog, step));
  if (searchSteps.length === 0 || searchSteps.length === steps.length) return;
  const candidates = listViolationsForgeryFirst(catalog).map((violation) =>
    shrinker.normalize([violation, ...searchSteps]),
  );
  await restartFromFirstFailing(search, candidates);
}

/** A search step that is itself the violation, and that needs no particular word, may be a fault that the tables show. */
async function replaceGenericSearchStep(search: Search): Promise<void> {
  const { result, catalog, contract } = search;
  const [step, another] = result.recipe.steps;
  if (!step || another || !catalog.get(step.feature).search?.isGeneric(step)) return;
  const { failedChecks } = buildCase(contract, result.recipe).judgement;
  const candidates = listProbes(catalog)
    .filter(({ step: probe, draw }) => {
      const { violatedCheck, hasPrimer, isCostly } = catalog.get(probe.feature);
      return draw === "a" && !hasPrimer && !isCostly(probe) && failedChecks.includes(violatedCheck?.(probe) ?? "");
    })
    .map((probe) => [probe.step]);
  await restartFromFirstFailing(search, candidates);
}

/**
 * A feature's variants can fail with different symptoms, which are part of the id. The first failing probe determines
 * them.
 */
async function settleSymptoms(search: Search): Promise<void> {
  const { failure, recipe } = search.result;
  const [step, another] = recipe.steps;
  // Each wrong stage is a separate finding.
  if (!step || another || step.value !== undefined || failure.symptoms.length === 0 || failure.kind === "wrong-stage")
    return;
  const first = await search.findFirstFailing(search.withProbes(step, step.feature));
  if (!first || isDeepStrictEqual(first.failure.symptoms, failure.symptoms)) return;
  search.startOver(first);
  await simplifySteps(search, hasSameSymptoms);
}

/** Tests whether the same steps pass with another serial. Skipped for a hang, which is too slow. */
async function detectChance(search: Search): Promise<void> {
  const { result } = search;
  const serials = result.failure.cost === "wait" ? 0 : SERIALS_TO_CHECK;
  for (let attempt = 1; attempt <= serials && !result.byChance && !search.isBudgetExhausted; attempt++)
    result.byChance = !(await search.findFirstFailing([[result.recipe.steps, attempt]]));
}

/**
 * Reseeding cannot change the signature if the steps overwrite everything that varies, so a dependence on it is not
 * detected. Several such steps are treated as serial-dependent if some baseline credential is also rejected.
 */
async function detectUnseenChance(search: Search): Promise<void> {
  const { result, contract } = search;
  const { recipe, failure, byChance } = result;
  if (byChance || failure.kind !== "wrong-reject" || recipe.steps.length < 2) return;
  const buildInput = (recipe: Recipe) => buildCase(contract, recipe).testCase.request.input;
  if (buildInput(reseedRecipe(contract, recipe, deriveSerial(recipe.serial))) !== buildInput(recipe)) return;
  const baseline = await search.findFirstFailing(withSerials([], SERIALS_TO_SEARCH));
  search.keep(baseline);
  result.byChance = baseline !== undefined;
}

/** Each candidate was tried with one serial, so the remaining steps of a serial-dependent failure may be irrelevant. */
async function searchSerials(search: Search): Promise<void> {
  const { result } = search;
  if (!result.byChance) return;
  // A credential with no steps is valid, and so cannot be wrongly accepted.
  const baseline = result.failure.kind === "wrong-accept" ? [] : withSerials([], SERIALS_TO_SEARCH);
  const singleSteps = result.recipe.steps.flatMap((step) => withSerials([step], SERIALS_FOR_EACH_STEP));
  search.keep(await search.findFirstFailing([...baseline, ...singleSteps]));
  result.core = result.recipe.steps;
}

/** Replaces the seed's serial in an unshrinkable recipe, so that the same fault always gives the same bytes. */
async function normalizeSteps(search: Search): Promise<void> {
  const { result, shrinker, start } = search;
  result.needed = shrinker.normalize(result.recipe.steps);
  if (result.recipe === start.recipe) search.keep(await search.findFirstFailing([[result.needed]]));
}

/** Removes optional members, all at once or else one at a time. */
async function removeOptionalMembers(search: Search): Promise<void> {
  const { result, shrinker, catalog } = search;
  const removals = catalog.removals.filter((removal) => !has(result.needed, removal));
  if (result.byChance || removals.length === 0) return;
  for (const some of [removals, ...removals.map((removal) => [removal])]) {
    const smaller = await search.findFirstFailing([[shrinker.normalize([...result.recipe.steps, ...some])]]);
    if (smaller?.failure.kind !== result.failure.kind) continue;
    search.keep(smaller);
    if (some === removals) return;
  }
}

const PASSES = [
  simplifySteps,
  generalizeSearchStep,
  settleViolation,
  replaceGenericSearchStep,
  generalizeSteps,
  settleSymptoms,
  detectChance,
  detectUnseenChance,
  searchSerials,
  normalizeSteps,
  removeOptionalMembers,
];

/** Shrinks a failing recipe, signing every candidate. Stops early after `budgetMs`. */
export async function minimize(
  contract: Contract,
  start: Failing,
  sendRequest: (recipe: Recipe) => Promise<Comparison>,
  budgetMs: number,
): Promise<Minimal> {
  const search = new Search(contract, start, sendRequest, budgetMs);
  for (const pass of PASSES) await pass(search);
  return search.result;
}

/** Runs only the first pass of `minimize`, which drops and simplifies steps. */
export async function reduceSteps(...parameters: Parameters<typeof minimize>): Promise<Failing> {
  const search = new Search(...parameters);
  await simplifySteps(search);
  const { recipe, failure, observed } = search.result;
  return { recipe, failure, observed };
}

const has = (steps: readonly Step[], { feature }: Step) => steps.some((step) => step.feature === feature);

function* withOwnSerial(candidates: Iterable<Step[]>): Generator<Candidate> {
  for (const steps of candidates) yield [steps];
}

const withSerials = (steps: Step[], count: number) =>
  Array.from({ length: count }, (_, attempt): Candidate => [steps, attempt]);
