import type { Catalog } from "../../arbitraries/catalog.js";
import type { Feature } from "../../arbitraries/feature.js";
import type { Plan } from "../../arbitraries/plan.js";
import type { Step } from "../../arbitraries/recipe.js";
import { getSignedClockRange } from "../../arbitraries/window/system-clock-window.js";
import { Keyring } from "../../generators/keys/keyring.js";
import { createSeededRandom } from "../../generators/schedule.js";
import { ValidationContext } from "../../oracles/validation-context.js";
import type { Assembly } from "../parts/assemble.js";

export interface RuleProbe<P> {
  /** The names of the rules' own features. */
  featureNames: ReadonlySet<string>;
  /** Evaluates the rules, and nothing else, on an unsigned plan. */
  evaluate(context: ValidationContext, plan: P): void;
  /** For a contract whose sizes do not allow for the rules' members: whether the input is past the decided size. */
  isOversized?: ((plan: P) => boolean) | undefined;
}

/**
 * Excludes the variants whose label the rules contradict: a valid one that they do not accept, an open one that they
 * reject, and a violation of a rule that satisfies it. The other variants keep their numbers. Free-form values and sizes
 * are not evaluated, so a contract must keep their insertion points away from the members that rules fix.
 */
export function retireContradictedVariants<P extends Plan, Body>(
  catalog: Catalog<P>,
  { envelope, checks, keys, source }: Pick<Assembly<P, Body, never>, "envelope" | "checks" | "keys" | "source">,
  probe: RuleProbe<P>,
): Catalog<P> {
  const { serial, random } = createSeededRandom("rules");
  const { publicKey } = new Keyring(keys, serial);
  const window = checks.find((check) => check.window)?.window;
  const usesSystemClock = !!source.usesSystemClock && window !== undefined;

  function createPlan(feature: Feature<P>, step: Step): P {
    const recipe = { serial, steps: [step] };
    const plan = envelope.createPlan({ recipe, publicKey, isPrimer: false, usesSystemClock }, window);
    for (const check of checks) check.prepare?.(plan);
    feature.apply(plan, step);
    for (const edit of plan.beforeSigning) edit();
    return plan;
  }

  function isContradicted(feature: Feature<P>, step: Step): boolean {
    if (feature.isExpensive) return !feature.open && !!probe.isOversized?.(createPlan(feature, step));
    const plan = createPlan(feature, step);
    for (const edit of plan.afterSigning) edit(plan.body);
    const clockRange = usesSystemClock ? getSignedClockRange(plan.clock) : undefined;
    const context = new ValidationContext({ now: plan.clock, clockRange, skipped: [] });
    probe.evaluate(context, plan);
    const { failures, open } = context;
    if (feature.violatedCheck) return !failures.some(({ check }) => check === feature.violatedCheck?.(step));
    return failures.length > 0 || (!feature.open && !feature.isOwnerDecided && open.length > 0);
  }

  const retiredByFeature = new Map<string, Set<number>>();
  for (const feature of catalog.features) {
    const isOtherViolation = feature.violatedCheck && !probe.featureNames.has(feature.name);
    if (envelope.content.includes(feature) || (feature.isExpensive ? !probe.isOversized : isOtherViolation)) continue;
    const retired = catalog
      .listVariants(feature)
      .filter((variant) => isContradicted(feature, feature.draw(variant, random)));
    if (retired.length > 0) retiredByFeature.set(feature.name, new Set(retired));
  }
  return catalog.without(({ feature, variant }) => retiredByFeature.get(feature)?.has(variant) ?? false);
}
