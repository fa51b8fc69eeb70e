import type { Catalog } from "../arbitraries/catalog.js";
import { pickCyclic } from "../arbitraries/feature.js";
import type { Step } from "../arbitraries/recipe.js";
import { MAX_PART_STEPS } from "../arbitraries/sizes/size-steps.js";
import {
  type AnyFeature,
  appendExtraSteps,
  createSwarmGenerator,
  drawRandomStep,
  includeWithProbability,
  type Mode,
  pickRandom,
  preservesValidity,
  type WeightedGenerator,
} from "./mode.js";

/** The number of rounds over which a feature's variants are spread. */
const ROUNDS_PER_TABLE = 4;
/** The same, for free-form values that nothing canonicalises. */
const ROUNDS_PER_OPAQUE_TABLE = 12;

export interface SlotOptions {
  /** The features of free-form values. */
  content: readonly AnyFeature[];
  /** Valid features that are added to many cases, with their probability in percent. */
  inclusionPercentByFeature: Readonly<Record<string, number>>;
  /** Free-form values are not canonicalized, so they get fewer cases. */
  contentIsOpaque: boolean;
}

export type GeneratorFactory = ReturnType<typeof createGeneratorFactory>;

/** The kinds of case from which every contract's modes are made. */
export function createGeneratorFactory(
  catalog: Catalog<never>,
  { content, inclusionPercentByFeature, contentIsOpaque }: SlotOptions,
) {
  const { features, minimalViolations } = catalog;
  const contentFeatures = features.filter((feature) => content.includes(feature));
  const others = features.filter((feature) => !content.includes(feature));
  const drawExtraSteps = includeWithProbability(
    features.flatMap((feature): [AnyFeature, number][] =>
      inclusionPercentByFeature[feature.name] ? [[feature, inclusionPercentByFeature[feature.name] ?? 0]] : [],
    ),
    createSwarmGenerator(contentFeatures, others, contentIsOpaque ? others : contentFeatures),
  );
  /** For each check, its plainest violation and then the others. */
  const violationGroups = minimalViolations.map(({ feature: name }) => {
    const minimalStep = catalog.get(name);
    return [
      minimalStep,
      ...features.filter(
        ({ violatedCheck, check, hasPrimer, isExpensive }) =>
          violatedCheck && check === minimalStep.check && !hasPrimer && !isExpensive,
      ),
    ];
  });

  /** For each feature, cases that take its variants in turn. `predicate` selects among those that are not skipped. */
  const createFeatureGenerators = (
    chosen: readonly AnyFeature[],
    drawExtras = drawExtraSteps,
    predicate = (_feature: AnyFeature, _variant: number) => true,
  ) =>
    chosen.flatMap((feature): WeightedGenerator[] => {
      const variants = catalog.listVariants(feature).filter((variant) => predicate(feature, variant));
      const rounds = contentIsOpaque && content.includes(feature) ? ROUNDS_PER_OPAQUE_TABLE : feature.rounds;
      const draw: WeightedGenerator["draw"] = (iteration, random) =>
        appendExtraSteps(
          [feature.draw(pickCyclic(variants, iteration), random)],
          feature.isExpensive ? [] : drawExtras(random),
        );
      return variants.length > 0 ? [{ weight: Math.ceil(variants.length / (rounds ?? ROUNDS_PER_TABLE)), draw }] : [];
    });

  /** Cases with a violation from each group. Every other one uses the first feature of each, in its plainest form. */
  const createGroupGenerators = (groups: readonly (readonly AnyFeature[])[], weight = 1): WeightedGenerator[] => {
    const draw: WeightedGenerator["draw"] = (iteration, random) =>
      appendExtraSteps(
        groups.map((group) =>
          iteration % 2 === 0
            ? pickCyclic(group, 0).draw(0, random)
            : drawRandomStep(pickRandom(group, random), random),
        ),
        drawExtraSteps(random),
      );
    return groups.every((group) => group.length > 0) ? [{ weight, draw }] : [];
  };

  /** Cases with each of `violations` in a large credential, and beside each open feature. Neither may rescue it. */
  function createMaskedViolationGenerators(
    violations: readonly Step[] = minimalViolations,
    candidates = features,
  ): WeightedGenerator[] {
    const createSlot = (drawOther: WeightedGenerator["draw"]): WeightedGenerator => ({
      weight: Math.ceil(violations.length / ROUNDS_PER_TABLE),
      draw: (iteration, random) => [
        ...drawOther(iteration, random),
        catalog.get(pickCyclic(violations, iteration).feature).draw(0, random),
      ],
    });
    if (violations.length === 0) return [];
    return [
      ...MAX_PART_STEPS.filter(catalog.allows)
        .slice(0, 1)
        .map((size) => createSlot(() => [size])),
      ...candidates
        .filter(({ open, isOwnerDecided, violatedCheck }) => open || (isOwnerDecided && !violatedCheck))
        .map((open) => createSlot((_, random) => [drawRandomStep(open, random)])),
    ];
  }

  /** Cases that fail two checks, for each pair of checks. */
  const createPairGenerators = () =>
    violationGroups.flatMap((first, index) =>
      violationGroups.slice(index + 1).flatMap((second) => createGroupGenerators([first, second])),
    );

  return {
    catalog,
    drawExtraSteps,
    violationGroups,
    createFeatureGenerators,
    createGroupGenerators,
    createPairGenerators,
    createMaskedViolationGenerators,
  };
}

/** The promise of a mode that has no valid case. Some of its cases may be open. */
export const NEVER_ACCEPTED: Pick<Mode, "wellFormed" | "permits"> = {
  wellFormed: false,
  permits: ({ accept }) => accept !== true,
};
const NEVER_REJECTED: typeof NEVER_ACCEPTED = { wellFormed: false, permits: ({ accept }) => accept !== false };

export function createCheckMode(generators: GeneratorFactory, check: string): Mode {
  const {
    catalog: { features },
    drawExtraSteps,
    createFeatureGenerators,
  } = generators;
  const violations = createFeatureGenerators(
    features,
    drawExtraSteps,
    ({ violatedCheck }, variant) => violatedCheck?.({ variant }) === check,
  );
  if (violations.length > 0)
    return {
      ...NEVER_ACCEPTED,
      name: check,
      check,
      summary: `Credentials that fail ${check}`,
      generators: violations,
    };
  // No credential violates such a check. With a single key, the baseline may be its only case.
  const own = createFeatureGenerators(
    features.filter((feature) => preservesValidity(feature) && feature.check === check),
  );
  const minimalStep: WeightedGenerator = {
    weight: 1,
    draw: (_, random) => appendExtraSteps([], drawExtraSteps(random)),
  };
  const summary = `Valid credentials that depend on ${check}`;
  return { ...NEVER_REJECTED, name: check, check, summary, generators: own.length > 0 ? own : [minimalStep] };
}

/**
 * Derives `accept`, one mode per check, `multi-fault` and `open`. A mode only guarantees that no case has the opposite
 * verdict, because a user's sample can make a case open.
 */
export function createDefaultModes(generators: GeneratorFactory, checkNames: readonly string[]): Mode[] {
  const {
    catalog: { features },
    createFeatureGenerators,
  } = generators;
  return [
    {
      ...NEVER_REJECTED,
      name: "accept",
      summary: "Valid credentials",
      generators: createFeatureGenerators(features.filter(preservesValidity)),
    },
    ...checkNames.map((check) => createCheckMode(generators, check)),
    {
      ...NEVER_ACCEPTED,
      name: "multi-fault",
      summary: "Two checks fail at once, or a violation stands beside an open feature",
      generators: [...generators.createPairGenerators(), ...generators.createMaskedViolationGenerators()],
    },
    {
      name: "open",
      summary: "Credentials on which either answer passes",
      wellFormed: false,
      permits: () => true,
      generators: createFeatureGenerators(features.filter(({ open }) => open)),
    },
  ];
}
