import type { PlanEdit } from "../../arbitraries/plan.js";
import type { ContractSource } from "../../generators/contract.js";
import { SECOND } from "../../oracles/codecs/time.js";
import { parsePointer } from "../../oracles/json/pointer.js";
import { isString, type JsonObject } from "../../oracles/json/value.js";
import type { Policy } from "../../oracles/policy.js";
import type { TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";
import type { RuleOptions } from "../rules/assemble-with-rules.js";
import type { Rule } from "../rules/rule-schema.js";
import { type ReservedMember, RuleSet, type RuleTarget } from "../rules/rule-set.js";
import { createSingleUseRule } from "../rules/single-use-rule.js";
import { createTokenTypeRule, type TokenTypeRule } from "../rules/token-type-check.js";
import { DEFAULT_LEEWAY, parseMicroseconds } from "../settings.js";
import { checkSystemClockWindow } from "../system-clock.js";
import { createMaxAgeCheck } from "./max-age-check.js";

interface TokenRuleSettings {
  extends: string;
  checks?: readonly Rule[] | undefined;
  typ?: string | readonly string[] | undefined;
  maxAge?: string | undefined;
  leeway?: string | undefined;
  singleUse?: string | undefined;
}

/** What `checks`, `typ`, `maxAge` and `singleUse` add to a contract whose payload is a JWT claims set. */
export interface TokenRules extends Pick<TokenTypeRule, "header" | "envelope">, RuleOptions<TokenPlan, JsonObject> {
  policy: Partial<Policy>;
  maxAge: bigint | undefined;
  singleUseChecks: Check<TokenPlan>[];
  /** The top-level claims that `checks` and `singleUse` concern. */
  claimNames: string[];
}

const TIME_CLAIMS: readonly ReservedMember[] = [
  { at: "/exp", check: "exp", isOptional: true, advice: "a rule can only require its presence" },
  { at: "/nbf", check: "nbf", isOptional: true, advice: "a rule can only require its presence" },
  { at: "/iat", isOptional: true, advice: "require its presence, or set maxAge" },
];

const mapValues = <T>(table: Record<string, T> | undefined, map: (value: T) => T) =>
  Object.fromEntries(Object.entries(table ?? {}).map(([key, value]) => [key, map(value)]));

/** Runs the edits of `check` just before signing, because the baseline `iat` is not known until the window is final. */
function deferEdits(check: Check<TokenPlan>): Check<TokenPlan> {
  const defer =
    (edit: PlanEdit<TokenPlan>): PlanEdit<TokenPlan> =>
    (plan) =>
      plan.beforeSigning.push(() => edit(plan));
  return {
    ...check,
    cacheProbes: mapValues(check.cacheProbes, ([feature, name, edit]) => [feature, name, defer(edit)]),
    editsAfterSigning: mapValues(check.editsAfterSigning, defer),
    features: (decoys) =>
      check
        .features(decoys)
        .map((feature) => ({ ...feature, apply: (plan, step) => defer(() => feature.apply(plan, step))(plan) })),
  };
}

export function createTokenRules(
  settings: TokenRuleSettings,
  target: RuleTarget,
  source: ContractSource,
  sourceName: string,
): TokenRules {
  const reserved = [...TIME_CLAIMS, ...(target.reserved ?? [])];
  const ruleSet = new RuleSet(
    settings.checks,
    { ...target, reserved, generated: ["/sub"], isClaimsSet: true },
    sourceName,
  );
  const type = createTokenTypeRule(settings.typ);
  const maxAge = settings.maxAge === undefined ? undefined : parseMicroseconds(settings.maxAge);
  const leeway = settings.leeway === undefined ? DEFAULT_LEEWAY : parseMicroseconds(settings.leeway);
  if (source.usesSystemClock) checkSystemClockWindow(settings.extends, { maxAge });
  const idTemplate = settings.singleUse === "jti" ? target.placeholders?.["/jti"] : undefined;
  const singleUse = createSingleUseRule<TokenPlan>(settings.singleUse, ruleSet, sourceName, idTemplate?.toString());
  const nonce = ruleSet.fixedValues.get("/nonce");
  return {
    ruleSet,
    header: type.header,
    envelope: type.envelope,
    maxAge,
    singleUseChecks: singleUse.checks,
    claimNames: [...ruleSet.rules.map(({ at }) => parsePointer(at)[0] as string), ...[settings.singleUse ?? []].flat()],
    settingChecks: [
      ...type.checks,
      ...(maxAge === undefined ? [] : [deferEdits(createMaxAgeCheck({ maxAge, leeway }))]),
    ],
    adaptCheck: (check) => (check.at === "/iat" ? deferEdits(check) : check),
    policy: {
      ...type.policy,
      ...singleUse.policy,
      ...(maxAge !== undefined && { maxAge: Number(maxAge / SECOND) }),
      ...(isString(nonce) && { nonce }),
    },
  };
}
