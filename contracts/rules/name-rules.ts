import type { Decoys } from "../../arbitraries/checks/decoys.js";
import type { Plan } from "../../arbitraries/plan.js";
import { getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import { createRuleCheck, type RuleCheck } from "./rule-checks.js";
import type { Rule } from "./rule-schema.js";
import type { RuleSet } from "./rule-set.js";

/** Leaves room for a suffix within the 64 characters of a check's name. */
const MAX_DEFAULT_LENGTH = 50;

/** The member's name as a valid check name: `custom:x` gives `custom-x`, and a URL loses its scheme. */
export function deriveCheckName(at: Pointer): string {
  const name = getLastToken(at)
    .replace(/^\w+:\/\//, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(-MAX_DEFAULT_LENGTH)
    .replace(/^[^A-Za-z]+|[.-]+$/g, "");
  return name || "claim";
}

/** The names that a contract uses without its rules. */
export interface UsedNames {
  /** Checks and modes. */
  checks: readonly string[];
  hasFeature(name: string): boolean;
}

export interface NamedRules<P> {
  /** Every rule with the name of its check. */
  rules: (Rule & { name: string })[];
  checks: RuleCheck<P>[];
}

/**
 * Creates one check for each member and name. A default name that is in use, or whose features would have names that
 * are in use, gets the suffix `-claim` and then a number.
 */
export function nameRules<P extends Plan>(ruleSet: RuleSet, used: UsedNames, decoys: Decoys<P>): NamedRules<P> {
  const usedChecks = new Set(used.checks);
  const usedFeatures = new Set<string>();
  const nameByRule = new Map<Rule, string>();
  const checkByRule = new Map<Rule, RuleCheck<P>>();
  const getContractCheck = (rule: Rule) =>
    rule.type === "present" || ruleSet.isImplied(rule) ? ruleSet.findReserved(rule)?.check : undefined;

  function tryName(rules: [Rule, ...Rule[]], name: string): boolean {
    if (usedChecks.has(name) && name !== getContractCheck(rules[0])) return false;
    const check = createRuleCheck<P>(ruleSet, rules, name);
    const features = check.features(decoys).map((feature) => feature.name);
    const isUsed = (feature: string) => usedFeatures.has(feature) || used.hasFeature(feature);
    const status = rules.find(({ type }) => type === "status");
    if (status && features.includes("revoked") && isUsed("revoked"))
      throw ruleSet.createError(status, "is a second status, and a contract has only one; use equals", "type");
    if (features.some(isUsed)) return false;
    usedChecks.add(name);
    for (const feature of features) usedFeatures.add(feature);
    for (const rule of rules) nameByRule.set(rule, name);
    checkByRule.set(rules[0], check);
    return true;
  }

  const getRequestedName = (rule: Rule) => getContractCheck(rule) ?? rule.name ?? deriveCheckName(rule.at);
  for (const rule of ruleSet.rules) {
    const check = getContractCheck(rule);
    if (check !== undefined && (rule.name ?? check) !== check)
      throw ruleSet.createError(rule, `is part of the check ${check}, so it has no name of its own`, "name");
  }
  const groups = Map.groupBy(
    ruleSet.rules.filter((rule) => !ruleSet.isImplied(rule)),
    (rule) => `${getRequestedName(rule)} ${rule.at}`,
  ).values() as Iterable<[Rule, ...Rule[]]>;
  const findNamed = (rules: Rule[]) => rules.find((rule) => (rule.name ?? getContractCheck(rule)) !== undefined);
  // Explicit names come first, so that a default name never takes one.
  for (const rules of [...groups].sort((a, b) => Number(!findNamed(a)) - Number(!findNamed(b)))) {
    const name = getRequestedName(rules[0]);
    if (tryName(rules, name)) continue;
    const named = findNamed(rules);
    if (named) throw ruleSet.createError(named, `needs another name, since the name ${name} is taken`, "name");
    for (let count = 1; !tryName(rules, `${name}-claim${count > 1 ? `-${count}` : ""}`);) count++;
  }
  return {
    rules: ruleSet.rules.map((rule) => ({ ...rule, name: nameByRule.get(rule) ?? getRequestedName(rule) })),
    checks: ruleSet.rules.flatMap((rule) => checkByRule.get(rule) ?? []),
  };
}
