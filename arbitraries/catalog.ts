import type { Feature } from "./feature.js";
import { createStep, type Step } from "./recipe.js";

/** A contract's features, in the order in which their edits apply. */
export class Catalog<P> {
  /** The features of the tables that have at least one allowed variant. */
  readonly features: readonly Feature<P>[];
  /** The allowed features that only the search draws. */
  readonly searchFeatures: readonly Feature<P>[];
  /** One minimal violation per check, in check order. */
  readonly minimalViolations: readonly Step[];
  /** Steps that remove optional members and preserve validity. */
  readonly removals: readonly Step[];
  private readonly indexByName: ReadonlyMap<string, number>;

  constructor(
    private readonly all: readonly Feature<P>[],
    minimalViolations: readonly string[],
    removals: readonly string[] = [],
    private readonly excludes: (step: Step) => boolean = () => false,
  ) {
    this.indexByName = new Map(all.map(({ name }, index) => [name, index]));
    const allowed = all.filter(({ name, variants }) => {
      for (let variant = 0; variant < variants; variant++) if (!excludes(createStep(name, variant))) return true;
      return false;
    });
    this.features = allowed.filter(({ search }) => !search);
    this.searchFeatures = allowed.filter(({ search }) => search);
    this.minimalViolations = minimalViolations.map((name) => createStep(name)).filter(this.allows);
    this.removals = removals.map((name) => createStep(name)).filter(this.allows);
  }

  /**
   * Whether the step can be generated. False for a feature that this contract lacks, which a shared feature may
   * reference.
   */
  readonly allows = (step: Step): boolean => {
    if (!this.has(step.feature)) return false;
    const { variants, retiredVariants } = this.get(step.feature);
    return step.variant < variants && !retiredVariants?.includes(step.variant) && !this.excludes(step);
  };

  /** A copy of the catalog that also excludes the steps matching `excludes`. */
  without(excludes: (step: Step) => boolean): Catalog<P> {
    const names = (steps: readonly Step[]) => steps.map(({ feature }) => feature);
    return new Catalog(
      this.all,
      names(this.minimalViolations),
      names(this.removals),
      (step) => this.excludes(step) || excludes(step),
    );
  }

  has(name: string): boolean {
    return this.indexByName.has(name);
  }

  get(name: string): Feature<P> {
    return this.all[this.getIndex(name)] as Feature<P>;
  }

  /** The variants of a feature that may be generated. */
  listVariants({ name, variants }: Feature<P>): number[] {
    return Array.from({ length: variants }, (_, variant) => variant).filter((variant) =>
      this.allows(createStep(name, variant)),
    );
  }

  isMinimalViolation(name: string): boolean {
    return this.minimalViolations.some(({ feature }) => feature === name);
  }

  sortSteps(steps: readonly Step[]): Step[] {
    return steps.toSorted((a, b) => this.getIndex(a.feature) - this.getIndex(b.feature));
  }

  /** Applies `steps` in catalog order. Excluded steps are ignored. */
  apply(plan: P, steps: readonly Step[]): void {
    for (const step of steps.length > 1 ? this.sortSteps(steps) : steps) {
      if (!this.excludes(step)) this.get(step.feature).apply(plan, step);
    }
  }

  /** The names of the step's feature, of its content traits, and of every feature that it is a special case of. */
  traits(step: Step): string[] {
    const names: string[] = [];
    for (const steps = [step]; steps.length > 0;) {
      const next = steps.pop() as Step;
      const feature = this.get(next.feature);
      names.push(feature.name, ...feature.traits(next));
      for (const general of feature.specialCaseOf(next)) {
        if (this.has(general.feature) && general.variant < this.get(general.feature).variants) steps.push(general);
      }
    }
    return names;
  }

  private getIndex(name: string): number {
    const index = this.indexByName.get(name);
    if (index === undefined) throw new Error(`unknown feature: ${name}`);
    return index;
  }
}
