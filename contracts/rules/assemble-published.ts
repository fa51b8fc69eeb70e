import type { Plan } from "../../arbitraries/plan.js";
import type { Contract } from "../../generators/contract.js";
import { createRecipe } from "../../generators/test-case.js";
import { SIGNATURE_BYTES } from "../../oracles/algorithms/ed25519.js";
import type { Judgement } from "../../oracles/judgement.js";
import { DECIDED_BYTES } from "../../oracles/limits.js";
import { type Assembly, assemble } from "../parts/assemble.js";
import { assembleWithRules, type RuleOptions } from "./assemble-with-rules.js";
import type { Rule } from "./rule-schema.js";
import { RuleSet, type RuleTarget } from "./rule-set.js";

/** `assembleWithRules` for an Ed25519 contract that has no sample, because its plan builds the baseline. */
export function assemblePublished<P extends Plan, Body, J extends Judgement>(
  rules: readonly Rule[] = [],
  options: Pick<RuleTarget, "findObstacle"> & Pick<RuleOptions<P, Body>, "getRoot"> & { sourceName: string },
  assembly: Assembly<P, Body, J>,
): Contract<J> {
  const contract = assemble({ ...assembly, ...(rules.length > 0 && { skipped: [] }) });
  if (rules.length === 0) return contract;
  const sample = contract.plan(createRecipe([])).body;
  return assembleWithRules(assembly, {
    ...options,
    ruleSet: new RuleSet(rules, { ...options, sample }, options.sourceName),
    isOversized: (plan) =>
      Buffer.byteLength(plan.signAndSerialize(() => Buffer.alloc(SIGNATURE_BYTES))) > DECIDED_BYTES,
    modeNames: contract.modes.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
  });
}
