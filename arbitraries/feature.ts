import { nat, type Random, tuple } from "fast-check";
import { OPEN_HINT } from "./clauses.js";
import { createStep, type Step } from "./recipe.js";

/** The severity of wrongly accepting a credential. */
export type Severity = "critical" | "high" | "low";

/** 5,000 cases span at least this many rounds in every contract. */
export const MAX_ROUNDS = 7;

export type MessageOverride = Pick<FeatureInfo, "what" | "hint">;

/** How triage identifies the steps of a search feature, which no table enumerates. */
export interface SearchBehavior {
  /** What tells this step's fault from others of the same feature, such as the members that it edits. */
  listKeys(step: Step): string[];
  /** `step` without `key`: `step` itself if it lacks the key, and undefined if nothing is left. */
  omitKey(step: Step, key: string): Step | undefined;
  /** The shrunk step depends on no particular word, so a feature of the tables may show the same fault. */
  isGeneric(step: Step): boolean;
  /** Steps whose failure would explain that of `step`. */
  getGeneralSteps?: ((step: Step) => Step[]) | undefined;
}

export interface FeatureInfo {
  name: string;
  /** Completes the phrase "a credential …". */
  what: string;
  /** The rule that determines the expected verdict. */
  clause: string;
  /** A one-line fix suggestion for the verifier's author. */
  hint: string;
  /** Overrides the description and the hint for a minimized step. */
  getMessageOverride?: ((step: Step) => MessageOverride | undefined) | undefined;
  /** For a size feature: `step` with its size changed by `by`, or undefined if that is out of range. */
  resizeStep?: ((step: Step, by: number) => Step | undefined) | undefined;
  /** The check that the feature concerns. Defaults to the check that variant 0 violates. */
  check?: string | undefined;
  /** Either verdict is correct. */
  open?: boolean | undefined;
  /** The setting `expect` decides the feature. */
  isOwnerDecided?: boolean | undefined;
  /** Violating features that the shrinker tries as single-step replacements, so that both shrink to one finding. */
  shrinkTargets?: readonly string[] | undefined;
  /** The answer depends on the exact clock. */
  dependsOnClock?: boolean | undefined;
  /** The feature sets the clock, so it cannot be sent to a verifier that reads the system clock. */
  movesClock?: boolean | undefined;
  /** The feature is near a size or depth limit, or slow to generate, so it is never combined with others. */
  isExpensive?: boolean | undefined;
  /** A valid feature that is not added to other cases, whose edits it could disturb. */
  isStandalone?: boolean | undefined;
  /** The number of schedule rounds to spread the variants over, if the default would be too slow. */
  rounds?: number | undefined;
  /** The recipe is built twice, and the first result is sent before the case as its primer. */
  hasPrimer?: boolean | undefined;
  /** A feature whose case the verifier must have accepted before this one is sent. */
  precededBy?: string | undefined;
  /** The primer and the case differ only in unsigned members. */
  unsignedCheck?: { primerAccepted: boolean } | undefined;
  /** Either verdict is right, but a verifier that accepts the primer must accept the case too. */
  mustMatchPrimer?: boolean | undefined;
  /** Only the search draws the feature, and a case with it is decided only as a rejection. */
  search?: SearchBehavior | undefined;
  /** Overrides the severity that the violated check implies. */
  severity?: Severity | undefined;
  /**
   * Variants that are no longer generated. They keep their indexes, because stored extents refer to later variants by
   * index.
   */
  retiredVariants?: readonly number[] | undefined;
  /** Variants that only change the encoding of validly signed content, so that accepting them is `low`. */
  lowVariants?: readonly number[] | undefined;
}

export interface Feature<P> extends FeatureInfo {
  variants: number;
  /** The check that a variant violates. Undefined for a valid or open feature. */
  violatedCheck: ((step: Pick<Step, "variant">) => string) | undefined;
  /** The variant's signature would reveal the private key. */
  exposesKey(step: Step): boolean;
  /** A case with this step takes many times longer to generate than others. */
  isCostly(step: Step): boolean;
  draw(variant: number, random: Random): Step;
  apply(plan: P, step: Step): void;
  /** A label for the step's variant, if the input does not make it obvious. */
  label(step: Step): string | undefined;
  /** Steps of more general features. A fault that they reveal explains this step too. */
  specialCaseOf(step: Step): readonly Step[];
  /** The names of the content traits that the step's value has. */
  traits(step: Step): readonly string[];
  /** Shrink candidates of the same kind, simplest first. */
  shrink(step: Step): Iterable<Step>;
}

/** An open feature needs no `hint` of its own. */
export type FeatureDescription = Omit<FeatureInfo, "hint"> & ({ hint: string } | { open: true; hint?: string });

export interface VariantSpec<V> {
  /** False if the contract lacks what the feature edits. It then has no variants. */
  isApplicable?: boolean;
  /** Simplest first. The keys of a record are labels. */
  variants?: readonly V[] | Readonly<Record<string, V>>;
  violatedCheck?: string | ((variant: V) => string) | undefined;
  exposesKey?: (variant: V) => boolean;
  /** The variant needs a search through a few hundred signatures. */
  needsSearch?: (variant: V) => boolean;
  /** The maximum of each additional integer to draw. */
  picks?: readonly number[];
  specialCaseOf?: string | ((variant: V, ...picks: number[]) => readonly Step[]) | undefined;
}

export type FeatureSpec<P, V> = FeatureDescription &
  VariantSpec<V> & { edit(plan: P, variant: V, ...picks: number[]): void };

type FeatureBehavior<P> = Omit<Feature<P>, keyof FeatureInfo | "isCostly"> & { needsSearch?(step: Step): boolean };

/** Assigns every member explicitly, so that all features share one V8 hidden class. */
export function createFeature<P>(info: FeatureDescription, behavior: FeatureBehavior<P>): Feature<P> {
  const {
    name,
    what,
    clause,
    hint = OPEN_HINT,
    unsignedCheck,
    severity,
    lowVariants,
    rounds,
    shrinkTargets = [],
  } = info;
  const {
    open = false,
    movesClock = false,
    dependsOnClock = movesClock,
    isExpensive = false,
    hasPrimer = false,
  } = info;
  const { variants, violatedCheck, exposesKey, draw, apply, label, specialCaseOf, traits, shrink } = behavior;
  const check = info.check ?? (variants > 0 ? violatedCheck?.({ variant: 0 }) : undefined);
  return {
    name,
    what,
    clause,
    hint,
    getMessageOverride: info.getMessageOverride,
    resizeStep: info.resizeStep,
    check,
    shrinkTargets,
    open,
    isOwnerDecided: info.isOwnerDecided,
    dependsOnClock,
    movesClock,
    isExpensive,
    isStandalone: info.isStandalone,
    rounds,
    hasPrimer,
    unsignedCheck,
    precededBy: info.precededBy,
    mustMatchPrimer: info.mustMatchPrimer,
    search: info.search,
    severity,
    lowVariants,
    retiredVariants: info.retiredVariants,
    variants,
    violatedCheck,
    exposesKey,
    isCostly: (step) => isExpensive || (behavior.needsSearch?.(step) ?? false),
    draw,
    apply,
    label,
    specialCaseOf,
    traits,
    shrink,
  };
}

export function defineFeature<P, V = undefined>(spec: FeatureSpec<P, V>): Feature<P> {
  const { name, variants = [undefined as V], picks: maxPicks = [], violatedCheck, exposesKey, edit } = spec;
  const { specialCaseOf = () => [] } = spec;
  const rows: readonly V[] = spec.isApplicable === false ? [] : Object.values(variants);
  const labels = Array.isArray(variants) ? [] : Object.keys(variants);
  const getPicks = ({ picks }: Step) => maxPicks.map((_, index) => picks[index] ?? 0);
  return createFeature<P>(spec, {
    variants: rows.length,
    violatedCheck:
      typeof violatedCheck === "string"
        ? () => violatedCheck
        : violatedCheck && (({ variant }) => violatedCheck(rows[variant] as V)),
    exposesKey: ({ variant }) => exposesKey?.(rows[variant] as V) ?? false,
    needsSearch: ({ variant }) => spec.needsSearch?.(rows[variant] as V) ?? false,
    draw: (variant, random) => ({ feature: name, variant, picks: maxPicks.map((max) => random.nextInt(0, max)) }),
    apply: (plan, step) => edit(plan, rows[step.variant] as V, ...getPicks(step)),
    label: ({ variant }) => labels[variant],
    specialCaseOf: (step) =>
      typeof specialCaseOf === "string"
        ? [createStep(specialCaseOf)]
        : specialCaseOf(rows[step.variant] as V, ...getPicks(step)),
    traits: () => [],
    *shrink(step) {
      const drawn = step.picks.some((pick) => pick > 0);
      if (drawn) yield { ...step, picks: [] };
      for (let variant = 0; variant < step.variant; variant++) yield { ...step, variant };
      if (!drawn) return;
      const arbitrary = tuple(...maxPicks.map((max) => nat(max)));
      for (const { value } of arbitrary.shrink(getPicks(step), undefined)) yield { ...step, picks: value };
    },
  });
}

/** A feature whose variants are edits of the plan. `prepare` applies before each of them. */
export const defineEditFeature = <P>(
  spec: FeatureDescription & VariantSpec<(plan: P) => void> & { prepare?(plan: P): void },
): Feature<P> =>
  defineFeature<P, (plan: P) => void>({
    ...spec,
    edit(plan, edit) {
      spec.prepare?.(plan);
      edit(plan);
    },
  });

/** For a violation of the check `signature`, which a verifier that checks no signature accepts too. */
export const BAD_SIGNATURE = { violatedCheck: "signature", specialCaseOf: "wrong-signer" } as const;

/** The Cartesian product, with `first` varying fastest. */
export const combinePairs = <A, B>(first: readonly A[], second: readonly B[]): [A, B][] =>
  second.flatMap((b) => first.map((a): [A, B] => [a, b]));

/** The Cartesian product of a labelled table and `labels`, keyed by both labels. */
export const combineLabelled = <A, B extends string>(
  table: Readonly<Record<string, A>>,
  insertionPoints: readonly B[],
) =>
  Object.fromEntries(
    combinePairs(insertionPoints, Object.entries(table)).map(([suffix, [label, row]]): [string, [A, B]] => [
      `${suffix.replace(/^\//, "")}: ${label}`,
      [row, suffix],
    ]),
  );

export const pickCyclic = <T>(list: readonly T[], index: number): T => list[index % list.length] as T;

/** The rows of `table` that satisfy `test`. */
export const filterRows = <V>(table: Readonly<Record<string, V>>, test: (row: V, label: string) => boolean) =>
  Object.fromEntries(Object.entries(table).filter(([label, row]) => test(row, label)));

/** The rows of `table` with these `labels`, in the order of `labels`. */
export const selectRows = <T extends object, Label extends keyof T & string>(table: T, ...labels: Label[]) =>
  Object.fromEntries(labels.map((label) => [label, table[label]])) as Pick<T, Label>;
