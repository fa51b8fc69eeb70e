// Turns the variants of an open input that the verifier's owner has decided into a violating or a valid feature.
import type { ExpectedVerdict } from "../oracles/expectations.js";
import { createFeature, type Feature } from "./feature.js";
import { getOpenInput, listOpenVariants, type OpenVariant } from "./open-inputs.js";
import { createStep, type Step } from "./recipe.js";

/** The prefix keeps the name apart from the open feature, which often has the id as its name. */
export const getDecidedFeatureName = (id: string): string => `expect-${id}`;

type Sources<P> = readonly [OpenVariant<P>, ...OpenVariant<P>[]];

function createDecidedFeature<P>(
  verdict: ExpectedVerdict,
  sources: Sources<P>,
  listGeneralSteps: (feature: Feature<P>, step: Step) => Step[],
): Feature<P> {
  const [{ id, what }] = sources;
  const name = getDecidedFeatureName(id);
  const isViolation = verdict === "reject";
  const getSource = (variant: number) => sources[variant] ?? sources[0];
  /** Calls `action` with the open feature and the step of it that `step` stands for. */
  const delegate = <T>(step: Step, action: (feature: Feature<P>, sourceStep: Step) => T): T => {
    const { feature, variant } = getSource(step.variant);
    return action(feature, { ...step, feature: feature.name, variant });
  };
  return createFeature<P>(
    {
      name,
      what,
      clause: `The owner's expect setting decides this open input: ${id}=${verdict}`,
      hint: `${isViolation ? "Reject" : "Accept"} a credential ${what}, or remove ${id} from expect if either answer is right.`,
      isOwnerDecided: true,
      isStandalone: true,
      severity: isViolation ? "high" : undefined,
      dependsOnClock: sources.some(({ feature }) => feature.dependsOnClock),
      movesClock: sources.some(({ feature }) => feature.movesClock),
      isExpensive: sources.some(({ feature }) => feature.isExpensive),
      rounds: sources[0].feature.rounds,
    },
    {
      variants: sources.length,
      violatedCheck: isViolation ? () => id : undefined,
      exposesKey: (step) => delegate(step, (feature, sourceStep) => feature.exposesKey(sourceStep)),
      needsSearch: (step) => delegate(step, (feature, sourceStep) => feature.isCostly(sourceStep)),
      draw(variant, random) {
        const source = getSource(variant);
        return { ...source.feature.draw(source.variant, random), feature: name, variant };
      },
      apply: (plan, step) => delegate(step, (feature, sourceStep) => feature.apply(plan, sourceStep)),
      label: (step) =>
        sources.length > 1 ? delegate(step, (feature, sourceStep) => feature.label(sourceStep)) : undefined,
      specialCaseOf: (step) =>
        delegate(step, listGeneralSteps).filter(
          // A fault in a valid feature does not explain why a violation is accepted.
          ({ feature }) => feature !== name && (!isViolation || feature.startsWith(getDecidedFeatureName(""))),
        ),
      traits: () => [],
      *shrink(step) {
        for (let variant = 0; variant < step.variant; variant++) yield { ...step, variant };
        const { variant } = getSource(step.variant);
        for (const smaller of delegate(step, (feature, sourceStep) => feature.shrink(sourceStep)))
          if (smaller.variant === variant) yield { ...smaller, feature: name, variant: step.variant };
      },
    },
  );
}

/**
 * Adds a feature for each id in `verdictById`, directly after the open feature that its first variant comes from.
 * `isMoved` matches the steps that they replace. No variant of another feature changes its number.
 */
export function addDecidedFeatures<P>(
  features: readonly Feature<P>[],
  verdictById: ReadonlyMap<string, ExpectedVerdict>,
): { features: Feature<P>[]; isMoved(step: Step): boolean } {
  const sourcesById = Map.groupBy(
    listOpenVariants(features).filter(({ id }) => verdictById.has(id)),
    ({ id }) => id,
  );
  const decidedStepByKey = new Map<string, Step>();
  for (const [id, sources] of sourcesById)
    for (const [index, { feature, variant }] of sources.entries())
      decidedStepByKey.set(`${feature.name} ${variant}`, createStep(getDecidedFeatureName(id), index));
  const findDecidedStep = ({ feature, variant }: Step) => decidedStepByKey.get(`${feature} ${variant}`);

  function listGeneralSteps(feature: Feature<P>, step: Step): Step[] {
    const { id, overlaps = "" } = getOpenInput(feature, step.variant);
    // Only an input that is not rejected refers to one that is, so two that overlap form no cycle.
    const isOverlapRejected = verdictById.get(id) !== "reject" && verdictById.get(overlaps) === "reject";
    return [
      ...feature.specialCaseOf(step).map((general) => findDecidedStep(general) ?? general),
      ...(isOverlapRejected && sourcesById.has(overlaps) ? [createStep(getDecidedFeatureName(overlaps))] : []),
    ];
  }

  return {
    isMoved: (step) => findDecidedStep(step) !== undefined,
    features: features.flatMap((feature) => {
      if (!feature.open) return feature;
      const decided = [...verdictById].flatMap(([id, verdict]) => {
        const [first, ...others] = sourcesById.get(id) ?? [];
        return first?.feature === feature ? createDecidedFeature(verdict, [first, ...others], listGeneralSteps) : [];
      });
      return [{ ...feature, specialCaseOf: (step: Step) => listGeneralSteps(feature, step) }, ...decided];
    }),
  };
}
