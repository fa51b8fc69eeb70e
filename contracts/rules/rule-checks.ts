import { signAs } from "../../arbitraries/after-signing.js";
import { getUnrelatedString, type ListInfo, type MemberInfo } from "../../arbitraries/checks/equals-features.js";
import { createPresentFeatures } from "../../arbitraries/checks/present-features.js";
import { createScalarFeatures, getUnrelatedScalar } from "../../arbitraries/checks/scalar-features.js";
import { createScopeFeatures, getWrongScope } from "../../arbitraries/checks/scope-features.js";
import { getRevokedStatus } from "../../arbitraries/checks/status-features.js";
import { prependVariants } from "../../arbitraries/combine-variants.js";
import { createShapeFeatures } from "../../arbitraries/json/shape-features.js";
import { type Plan, type PlanEdit, setInBody } from "../../arbitraries/plan.js";
import { checkEquals, type EqualsRule } from "../../oracles/checks/equals.js";
import { checkPresent } from "../../oracles/checks/present.js";
import { checkScope } from "../../oracles/checks/scope.js";
import { getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import { createContainsCheck, createEqualsCheck, createStatusCheck } from "../parts/checks.js";
import { type Check, mergeTables } from "../parts/part.js";
import { listItems } from "./baseline-values.js";
import { formatRule, type Rule } from "./rule-schema.js";
import type { RuleSet } from "./rule-set.js";

/** The check for the rules that share a member and a name. */
export interface RuleCheck<P> extends Check<P> {
  name: string;
  at: Pointer;
  /** Applies its minimal violation. */
  violate: PlanEdit<P>;
}

/** The values with which issuers mark each kind of token in its payload. */
const TOKEN_KINDS = ["access", "id", "refresh", "Bearer", "ID", "Refresh"];
const TOKEN_KIND_CLAIMS = ["token_use", "token_type", "type", "typ"];
/** These features edit the member as a whole, so one set serves all of its required items. */
const WHOLE_MEMBER_FEATURE = /-(?:missing|retyped|with-decoy)$/;

/** The parts of a check whose minimal violation, `feature`, sets the member at `at` to `wrong`. */
function describeViolation<P extends Plan>(check: string, at: Pointer, feature: string, wrong: Json | undefined) {
  const violate: PlanEdit<P> = setInBody(at, wrong);
  const label = `signed again, ${wrong === undefined ? "without" : "with another"} ${getLastToken(at)}`;
  return {
    name: check,
    at,
    violate,
    checks: { [check]: "high" },
    minimalViolations: [feature],
    suggestedSkipByFeature: { [feature]: check },
    cacheProbes: { [label]: [feature, check, violate] },
    editsAfterSigning: { [at]: signAs(at, () => structuredClone(wrong)) },
  } satisfies Partial<RuleCheck<P>>;
}

/** With `joinsContractCheck`, `info.name` is a check of the contract, which keeps its own minimal violation. */
function createPresentCheck<P extends Plan>(
  at: Pointer,
  info: MemberInfo,
  joinsContractCheck: boolean,
  takesAnyString: boolean,
): RuleCheck<P> {
  const rule = { check: info.name, at };
  const violation = describeViolation<P>(info.name, at, `${info.name}-missing`, undefined);
  return {
    ...violation,
    suggestedSkipByFeature: { ...violation.suggestedSkipByFeature, [`${info.name}-empty`]: `${info.name}-empty` },
    ...(joinsContractCheck && { checks: {}, minimalViolations: [], suggestedSkipByFeature: {}, editsAfterSigning: {} }),
    judge: (context, body) => checkPresent(context, body, rule),
    features: (decoys) => createPresentFeatures(rule, info, decoys, { coversNull: joinsContractCheck, takesAnyString }),
  };
}

function createValueCheck<P extends Plan>(at: Pointer, value: string | number | boolean, info: MemberInfo) {
  const { name } = info;
  if (typeof value === "string") {
    const marksKind = TOKEN_KIND_CLAIMS.includes(getLastToken(at)) && TOKEN_KINDS.includes(value);
    const siblings = marksKind ? TOKEN_KINDS.filter((kind) => kind !== value) : [];
    return {
      ...createEqualsCheck<P>({ check: name, at, value }, { ...info, siblings }),
      ...describeViolation<P>(name, at, `wrong-${name}`, getUnrelatedString(value)),
    } satisfies RuleCheck<P>;
  }
  const rule = { check: name, at, value };
  return {
    ...describeViolation<P>(name, at, `wrong-${name}`, getUnrelatedScalar(value)),
    judge: (context, body) => checkEquals(context, body, rule),
    features: (decoys) => createScalarFeatures(rule, info, decoys),
  } satisfies RuleCheck<P>;
}

function createItemCheck<P extends Plan>(type: "contains" | "scope", rule: EqualsRule, info: ListInfo): RuleCheck<P> {
  const { check, at, value } = rule;
  if (type === "scope")
    return {
      ...describeViolation<P>(check, at, `wrong-${check}`, getWrongScope(value, info)),
      judge: (context, body) => checkScope(context, body, rule),
      features: (decoys) => createScopeFeatures(rule, info, decoys),
    };
  const contains = createContainsCheck<P>({ ...rule, bare: "open", others: `other-${check}` }, info);
  const wrong = [...(info.keptItems ?? []), getUnrelatedString(value)];
  return {
    ...describeViolation<P>(check, at, `wrong-${check}`, wrong),
    suggestedSkipByFeature: contains.suggestedSkipByFeature ?? {},
    judge: contains.judge,
    features: contains.features,
  };
}

/** One check for several required items. Each feature has the variants of every item, so one fault is one finding. */
function mergeItemChecks<P extends Plan>([first, ...rest]: [RuleCheck<P>, ...RuleCheck<P>[]]): RuleCheck<P> {
  return {
    ...first,
    suggestedSkipByFeature: mergeTables([first, ...rest], (check) => check.suggestedSkipByFeature),
    judge(context, body) {
      for (const check of [first, ...rest]) check.judge(context, body);
    },
    features: (decoys) =>
      rest.reduce((merged, check) => {
        const own = check.features(decoys);
        const combined = prependVariants(own, merged);
        return merged.map((feature, index) =>
          WHOLE_MEMBER_FEATURE.test(feature.name) ? feature : (combined[index] ?? feature),
        );
      }, first.features(decoys)),
  };
}

function createStatusRuleCheck<P extends Plan>(at: Pointer, good: string[], info: MemberInfo): RuleCheck<P> {
  const { name, clause } = info;
  const rule = { check: name, at, good, required: true };
  const status = createStatusCheck<P>(rule);
  return {
    ...status,
    name,
    at,
    violate: setInBody(at, getRevokedStatus(rule)),
    features: (decoys) => [
      ...status.features(decoys),
      ...createShapeFeatures<P>({
        name,
        subject: getLastToken(at),
        violatedCheck: name,
        clause,
        pointers: [at],
        specialCaseOf: () => "revoked",
        apply: ({ body }, edit) => edit(body, at),
      }),
    ],
  };
}

/** The check `name` for `rules`, which concern one member. The most specific kind among them implies the others. */
export function createRuleCheck<P extends Plan>(ruleSet: RuleSet, rules: readonly Rule[], name: string): RuleCheck<P> {
  const leading = (rules.find(({ type }) => type === "equals") ??
    rules.find(({ type }) => type !== "present") ??
    rules[0]) as Rule;
  const { at } = leading;
  const sameKind = rules.filter(({ type }) => type === leading.type);
  const info = { name, clause: `The verifier's rule: ${[...new Set(sameKind.map(formatRule))].join(", and ")}` };
  if (leading.type === "present")
    return createPresentCheck(at, info, ruleSet.findReserved(leading)?.check === name, ruleSet.takesAnyString(at));
  if (leading.type === "equals") return createValueCheck(at, leading.value, info);
  if (leading.type === "status") return createStatusRuleCheck(at, leading.good, info);

  const values = [...new Set(sameKind.flatMap((rule) => ("value" in rule ? String(rule.value) : [])))];
  const baselineItems = listItems(leading.type, ruleSet.fixedValues.get(at));
  const checks = values.map((value) =>
    createItemCheck<P>(
      leading.type,
      { check: name, at, value },
      {
        ...info,
        keptItems: baselineItems.filter((item) => item !== value),
        valueLabel: values.length > 1 ? `one of ${values.join(", ")}` : value,
      },
    ),
  );
  return mergeItemChecks(checks as [RuleCheck<P>, ...RuleCheck<P>[]]);
}
