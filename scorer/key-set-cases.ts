// Sends the cases that need a change of the served key set. Nothing else may be sent meanwhile.
import { setTimeout as sleep } from "node:timers/promises";
import { createStep, type Recipe } from "../arbitraries/recipe.js";
import { InputError } from "../contracts/input-error.js";
import { SERVICE_EXIT } from "../corpus/kinds.js";
import type { Contract } from "../generators/contract.js";
import { buildCase, createRecipe } from "../generators/test-case.js";
import { isOutage } from "../oracles/delivery.js";
import type { Runner } from "../runners/runner.js";
import type { Verifier } from "../runners/verifier.js";
import { type Comparison, createCaseRunner } from "./compare.js";

/** A verifier may answer from a stale key set while it fetches the next, so a failure must last for all these tries. */
const TRY_COUNT = 6;
const RETRY_INTERVAL_MS = 400;

export const isKeySetProbe = ({ keySetProbes }: Contract, { steps }: Pick<Recipe, "steps">): boolean =>
  steps.some((step) => keySetProbes.some(({ feature }) => feature === step.feature));

/** Publishes the key set that the case needs, waits for the verifier's cache to expire, and sends the case. */
export async function runKeySetCase(
  verifier: Verifier,
  runner: Runner,
  recipe: Recipe,
  signal?: AbortSignal,
): Promise<Comparison> {
  const { contract, issuer } = verifier;
  const earlier = recipe.steps.map(({ feature }) => contract.catalog.get(feature).precededBy).find(Boolean);
  const before = earlier && (await runKeySetCase(verifier, runner, createRecipe([createStep(earlier)]), signal));
  if (before && !before.observed?.accept)
    return { leftOut: `the verifier did not accept the case ${earlier} before it` };

  const { testCase } = buildCase(contract, recipe);
  const state = testCase.request.delivery?.keySet;
  await issuer?.publish(state, signal);
  const runCase = createCaseRunner(contract, {});
  for (let tryCount = 1; ; tryCount++) {
    const result = await runCase(runner, testCase);
    const { failure } = result;
    if (failure?.symptoms.includes(SERVICE_EXIT)) return result;
    if (!isOutage(state)) {
      if (!failure || tryCount === TRY_COUNT) return result;
    } else if (failure?.kind === "wrong-accept") return result;
    // An error is a right answer in an outage. The second try meets a cache that the first has refreshed.
    else if (tryCount === 2) return { ...result, failure: undefined };
    await sleep(RETRY_INTERVAL_MS, undefined, { signal });
  }
}

/** Serves the baseline key set again, and waits until the verifier accepts a baseline credential. */
export async function restoreKeySet(verifier: Verifier, runner: Runner, signal?: AbortSignal): Promise<void> {
  const { observed, failure } = await runKeySetCase(verifier, runner, createRecipe([]), signal);
  if (observed?.accept) return;
  throw new InputError(
    `the verifier has not recovered within --jwks-max-age after its key set was restored (${failure?.message ?? failure?.problem ?? "it rejects"}); raise that duration to how long it caches keys and failures`,
  );
}
