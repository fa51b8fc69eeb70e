import type { Plan } from "../arbitraries/plan.js";
import { createStep, type Recipe, type Step } from "../arbitraries/recipe.js";
import { NEAR } from "../arbitraries/window/boundary-features.js";
import { MIN_LIFETIME } from "../arbitraries/window/system-clock-window.js";
import type { ExpiryProbe } from "../generators/contract.js";
import { createRecipe } from "../generators/test-case.js";
import type { WindowRule } from "../oracles/checks/window.js";
import { SECOND } from "../oracles/codecs/time.js";
import { InputError } from "./input-error.js";
import { REPLAY_PROBE_DELAY } from "./parts/single-use.js";

export function checkSystemClockWindow(
  contractName: string,
  { maxAge = MIN_LIFETIME }: Partial<WindowRule> = {},
): void {
  if (maxAge >= MIN_LIFETIME) return;
  throw new InputError(
    `--wall-clock needs a maxAge of at least ${MIN_LIFETIME / SECOND} s, and ${contractName} has ${maxAge / SECOND} s; use --fake-clock`,
  );
}

/**
 * Undefined if credentials do not expire, or the probe's feature is skipped. A single-use credential is refused before
 * its expiry too, so it is sent again after a few seconds.
 */
export function createExpiryProbe(
  isAllowed: (step: Step) => boolean,
  createPlan: (recipe: Recipe, isPrimer: boolean) => Plan,
): ExpiryProbe | undefined {
  const replay = createStep("replayed-later");
  if (isAllowed(replay)) return { step: replay, control: createStep("replayed"), delay: REPLAY_PROBE_DELAY };
  const [probe, control] = [createStep("seen-while-valid"), createStep(NEAR.expires.outside)];
  if (!isAllowed(probe) || !isAllowed(control)) return undefined;
  const recipe = createRecipe([probe]);
  return { step: probe, control, delay: createPlan(recipe, false).clock - createPlan(recipe, true).clock };
}
