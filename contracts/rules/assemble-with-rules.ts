import type { Plan } from "../../arbitraries/plan.js";
import { isRawJson, serializeJson } from "../../arbitraries/serialization.js";
import type { Contract } from "../../generators/contract.js";
import { buildCase, createRecipe } from "../../generators/test-case.js";
import { getAtPointer } from "../../oracles/json/pointer.js";
import { readJson } from "../../oracles/json/read.js";
import { isObject, isString, type JsonObject } from "../../oracles/json/value.js";
import type { Judgement } from "../../oracles/judgement.js";
import type { ValidationContext } from "../../oracles/validation-context.js";
import { createMemberError } from "../parse-with-schema.js";
import { type Assembly, assemble } from "../parts/assemble.js";
import { createCatalog } from "../parts/create-catalog.js";
import { type Check, mergeTables } from "../parts/part.js";
import { RESERVED_MODE_NAMES } from "../settings.js";
import { nameRules } from "./name-rules.js";
import { type RuleProbe, retireContradictedVariants } from "./retire-variants.js";
import type { RuleCheck } from "./rule-checks.js";
import type { RuleSet } from "./rule-set.js";

/** The check of a rule that is no item of `checks`. */
export interface SettingCheck<P> extends Check<P> {
  /** Replaces `judge` for an unsigned plan, if the rule is not about the body. */
  judgePlan?(context: ValidationContext, plan: P): void;
}

export interface RuleOptions<P, Body> extends Pick<RuleProbe<P>, "isOversized"> {
  ruleSet: RuleSet;
  settingChecks?: readonly SettingCheck<P>[];
  /** Adapts the check of a rule to the contract. */
  adaptCheck?(check: RuleCheck<P>): Check<P>;
  /** The JSON object that the rules' pointers refer to, if `Body` is not that object. */
  getRoot?(body: Body, context: ValidationContext): JsonObject | undefined;
  /** The names of the contract's own modes. */
  modeNames?: readonly string[];
}

/** The body as a parser reads it. It differs from the plan's only where a feature has written raw JSON text. */
function parseBody({ body }: Plan, pointers: readonly string[]): JsonObject {
  const hasRawJson = pointers.map((at) => getAtPointer(body, at)).some((value) => isString(value) && isRawJson(value));
  const parsed = hasRawJson ? readJson(serializeJson(body)) : undefined;
  return parsed && "value" in parsed && isObject(parsed.value) ? parsed.value : body;
}

/** Throws an `InputError` if the rules make the baseline credential invalid or open. */
function checkBaseline(contract: Contract, sourceName: string): void {
  // A description that cannot sign is a stored one, which has passed this check.
  if (!contract.canSign) return;
  const { expected, causes, open } = buildCase(contract, createRecipe([])).judgement;
  if (expected.accept) return;
  const cause = `the contract does not decide that a ${contract.noun} which satisfies them is valid: ${causes[0] ?? open[0]}`;
  throw createMemberError(sourceName, "checks", cause);
}

/** `assemble`, with the application's rules as further checks. Without rules it is `assemble` itself. */
export function assembleWithRules<P extends Plan, Body, J extends Judgement = Judgement>(
  assembly: Assembly<P, Body, J>,
  options: RuleOptions<P, Body>,
): Contract<J> {
  const { ruleSet, settingChecks = [], adaptCheck = (check) => check, modeNames = [] } = options;
  const { getRoot = (body) => body as JsonObject } = options;
  if (ruleSet.rules.length === 0 && settingChecks.length === 0) return assemble(assembly);
  const { envelope, response } = assembly;

  const toContractCheck = ({ prepare: _, ...check }: Check<P>): Check<P, Body> => ({
    ...check,
    judge(context, body) {
      const root = getRoot(body, context);
      const failureCount = context.failures.length;
      if (root) check.judge(context, root);
      // The contract's stages and reasons have no name for an application's rule.
      if (response?.getDetail) context.open.push(...context.failures.slice(failureCount).map(({ cause }) => cause));
    },
  });
  const contractChecks = [...assembly.checks, ...settingChecks.map(toContractCheck)];
  const contractCatalog = createCatalog({ ...assembly, checks: contractChecks });
  const contractCheckNames = Object.keys(mergeTables([envelope, ...contractChecks], (part) => part.checks));
  const named = nameRules<P>(
    ruleSet,
    {
      checks: [...contractCheckNames, ...RESERVED_MODE_NAMES, ...modeNames, assembly.name],
      hasFeature: (name) => contractCatalog.has(name),
    },
    envelope.decoys,
  );
  const ruleChecks = named.checks.map(adaptCheck);
  const evaluatedChecks: SettingCheck<P>[] = [...settingChecks, ...ruleChecks];
  const pointers = ruleSet.rules.map(({ at }) => at);
  const baselineCheck: Check<P, Body> = {
    prepare: ({ body }) => ruleSet.applyTo(body),
    judge() {},
    features: () => [],
  };
  const checks = [...contractChecks, baselineCheck, ...ruleChecks.map(toContractCheck)];

  const clockHint = assembly.policy?.maxAge
    ? " With maxAge, a verifier that reads the system clock needs --wall-clock."
    : "";

  const contract = assemble({
    ...assembly,
    checks,
    policy: { ...assembly.policy, ...(named.rules.length > 0 && { checks: named.rules }) },
    baselineRejectionHint: `${assembly.baselineRejectionHint} It may also have other rules than \`trustfuzz policy\` lists.${clockHint}`,
    refineCatalog: (catalog) =>
      retireContradictedVariants(
        catalog,
        { ...assembly, checks },
        {
          featureNames: new Set(
            evaluatedChecks.flatMap((check) => check.features(envelope.decoys).map(({ name }) => name)),
          ),
          isOversized: options.isOversized,
          evaluate(context, plan) {
            const body = parseBody(plan, pointers);
            for (const check of evaluatedChecks)
              if (check.judgePlan) check.judgePlan(context, plan);
              else check.judge(context, body);
          },
        },
      ),
    ruleCheckNames: named.checks.map(({ name }) => name),
  });
  checkBaseline(contract, ruleSet.sourceName);
  return contract;
}
