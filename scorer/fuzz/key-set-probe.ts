import { createStep } from "../../arbitraries/recipe.js";
import { buildCase, createRecipe } from "../../generators/test-case.js";
import { PUBLISH_MARGIN_MS } from "../../runners/issuer/issuer.js";
import { restoreKeySet, runKeySetCase } from "../key-set-cases.js";
import type { Failing } from "../triage/minimize.js";
import type { Run } from "./run.js";

/** The baseline key set is published twice more: to remove a key, and at the end. */
const BASELINE_PUBLISH_COUNT = 2;

/** Tries the rotation and the outages of the key set, and resolves to the failures that depend on them. */
export function probeKeySets({ verifier, runCase, progress }: Run, signal: AbortSignal): Promise<Failing[]> {
  const { contract } = verifier;
  const recipes = contract.keySetProbes.map((step) => createRecipe([step]));
  const states = new Set(recipes.flatMap((recipe) => contract.plan(recipe).delivery?.keySet ?? []));
  const waitMs = (contract.source().deployment?.jwksMaxAgeMs ?? 0) + PUBLISH_MARGIN_MS;
  const seconds = Math.ceil(((states.size + BASELINE_PUBLISH_COUNT) * waitMs) / 1000);
  verifier.onNotice(`trying key rotation and outages first, which takes about ${seconds} s`);

  return verifier.withFreshInstance(async (runner) => {
    const failures: Failing[] = [];
    for (const recipe of recipes) {
      const { failure, observed } = await runKeySetCase(verifier, runner, recipe, signal);
      if (failure) failures.push({ recipe, failure, observed });
    }
    await restoreKeySet(verifier, runner, signal);
    progress.markKeySetsTried();
    // A verifier that accepts any forgery is reported for that by the ordinary cases.
    const forgery = await runCase(runner, buildCase(contract, createRecipe([createStep("wrong-signer")])).testCase);
    return failures.filter(({ failure }) => failure.kind !== "wrong-accept" || !forgery.observed?.accept);
  });
}
