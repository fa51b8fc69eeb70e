import type { Catalog } from "../../arbitraries/catalog.js";
import type { Recipe, Step } from "../../arbitraries/recipe.js";
import { listSearchKeys, omitSearchKey, type SearchKey } from "../../arbitraries/search/search-steps.js";
import type { Finding } from "../../corpus/finding.js";
import { deriveSerial } from "../../generators/test-case.js";
import { type Failure, hasCommonSymptom, isSameKind } from "../compare.js";

/** The features that a failing case must have for a finding to explain it. */
export interface Pattern extends Pick<Finding, "id" | "kind" | "symptoms" | "features" | "byChance"> {
  cost?: Failure["cost"];
  extent?: Finding["extent"];
  /** If there are any, a case must have these in place of `features`. */
  searchKeys: readonly SearchKey[];
}

/** The findings whose features a case has. `id` is that of the first. */
export interface Match {
  id: string;
  patterns: Pattern[];
  /** The case without the findings' features, which must pass. Undefined if no step can be removed. */
  rest?: Recipe;
}

/** After this many shrinks from the same features reach one known finding, those features become an alias for it. */
const SHRINKS_BEFORE_ALIAS = 4;

/**
 * The features that identify a finding. Any rejection can reveal a wrong stage, so minimal violations are ignored for
 * those.
 */
export const getIdentifyingFeatures = (catalog: Catalog<never>, { kind, features }: Finding): string[] =>
  kind === "wrong-stage" ? features.filter((name) => !catalog.isMinimalViolation(name)) : features;

/** The patterns of the current findings, which attribute a failure to an existing finding without shrinking. */
export class Patterns {
  private readonly patterns: Pattern[] = [];
  private readonly duplicates = new Map<string, number>();

  constructor(private readonly catalog: Catalog<never>) {}

  /** Incremented whenever a match result could change. */
  get version(): number {
    return this.patterns.length;
  }

  add(finding: Finding, cost?: Failure["cost"]): void {
    const { id, kind, symptoms, byChance, extent } = finding;
    this.patterns.push({
      id,
      kind,
      symptoms,
      features: getIdentifyingFeatures(this.catalog, finding),
      byChance,
      cost,
      extent,
      searchKeys: listSearchKeys(this.catalog, finding.steps),
    });
  }

  recordDuplicate(id: string, steps: readonly Step[], { kind, symptoms, cost }: Failure): void {
    const features = steps.map(({ feature }) => feature);
    const searchKeys = listSearchKeys(this.catalog, steps);
    const key = JSON.stringify([id, kind, features, searchKeys]);
    const count = (this.duplicates.get(key) ?? 0) + 1;
    this.duplicates.set(key, count);
    if (searchKeys.length > 0 || count % SHRINKS_BEFORE_ALIAS === 0)
      this.patterns.push({ id, kind, symptoms, features, byChance: false, cost, searchKeys });
  }

  explain(recipe: Recipe, failure: Failure, tried: readonly Pattern[]): Match | undefined {
    return this.match(
      recipe,
      this.patterns.filter((pattern) => !tried.includes(pattern) && canCause(pattern, failure)),
    );
  }

  /** The recipe without the features of findings that cost a timeout or a restart per hit. Undefined if it has none. */
  omitCostlyFeatures(recipe: Recipe, shouldAvoid: (pattern: Pattern) => boolean): Recipe | undefined {
    const costly = this.patterns.filter(
      (pattern) => pattern.cost && pattern.features.length > 0 && shouldAvoid(pattern),
    );
    if (costly.length === 0) return undefined;
    const likely = costly.filter((pattern) => recipe.steps.some((step) => canFail(step, pattern)));
    return this.match(recipe, likely)?.rest;
  }

  private match(recipe: Recipe, candidates: Pattern[]): Match | undefined {
    const tablePatterns = candidates.filter(({ searchKeys }) => searchKeys.length === 0);
    return this.matchSearchKeys(recipe, candidates) ?? this.matchFeatures(recipe, tablePatterns);
  }

  /** Removes only the findings' own keys, so that the case's other words can still reveal another fault. */
  private matchSearchKeys(recipe: Recipe, candidates: Pattern[]): Match | undefined {
    const patterns = candidates.filter(
      ({ searchKeys }) =>
        searchKeys.length > 0 && searchKeys.every((key) => omitSearchKey(this.catalog, recipe.steps, key)),
    );
    const [first] = patterns;
    if (!first) return undefined;
    const steps = patterns
      .flatMap(({ searchKeys }) => searchKeys)
      .reduce((rest, key) => omitSearchKey(this.catalog, rest, key) ?? rest, recipe.steps);
    return { id: first.id, patterns, rest: { ...recipe, serial: deriveSerial(recipe.serial), steps } };
  }

  private matchFeatures(recipe: Recipe, candidates: Pattern[]): Match | undefined {
    if (candidates.length === 0) return undefined;
    const traits = recipe.steps.map((step) => this.catalog.traits(step));
    const patterns = candidates.filter(({ features }) =>
      features.every((name) => traits.some((stepTraits) => stepTraits.includes(name))),
    );
    const [first] = patterns;
    if (!first) return undefined;
    const total = patterns.find(({ features, byChance }) => features.length === 0 && !byChance);
    if (total) return { id: total.id, patterns };
    const steps = recipe.steps.filter(
      (_, index) => !patterns.some(({ features }) => features.some((name) => traits[index]?.includes(name))),
    );
    return { id: first.id, patterns, rest: { ...recipe, serial: deriveSerial(recipe.serial), steps } };
  }
}

/** A fault that causes a wrong verdict appears as a wrong stage when another violation determines the verdict. */
export function canCause(pattern: Pick<Pattern, "kind" | "symptoms">, failure: Failure): boolean {
  return failure.kind === "wrong-stage" ? hasCommonSymptom(pattern, failure) : isSameKind(pattern, failure);
}

/** False for a variant that was measured and passed. It is still sent, so that it cannot mask another fault. */
function canFail({ feature, variant, value }: Step, { extent }: Pattern): boolean {
  // A step with a free-form value does not keep the number of its variant.
  if (!extent || value !== undefined) return true;
  const isThis = (name: string) => Number.parseInt(name, 10) === variant + 1;
  return extent.variants.some((row) => row.feature === feature && row.failing.some(isThis));
}
