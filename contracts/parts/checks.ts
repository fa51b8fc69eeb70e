import { signAs } from "../../arbitraries/after-signing.js";
import { createContainsFeatures } from "../../arbitraries/checks/contains-features.js";
import { createDecoyFeature } from "../../arbitraries/checks/decoys.js";
import {
  createEqualsFeatures,
  getUnrelatedString,
  type ListInfo,
  type MemberInfo,
} from "../../arbitraries/checks/equals-features.js";
import {
  createStatusFeatures,
  getRevokedStatus,
  type StatusOptions,
} from "../../arbitraries/checks/status-features.js";
import type { Severity } from "../../arbitraries/feature.js";
import type { Plan } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { type ContainsRule, checkContains } from "../../oracles/checks/contains.js";
import { checkEquals, type EqualsRule } from "../../oracles/checks/equals.js";
import { checkStatus, type StatusRule } from "../../oracles/checks/status.js";
import { getAtPointer, getLastToken } from "../../oracles/json/pointer.js";
import type { Check } from "./part.js";

/** Checks that a member equals one string. */
export function createEqualsCheck<P extends Plan>(
  rule: EqualsRule,
  info: MemberInfo,
  severity: Severity = "high",
): Check<P> {
  const { check, at, value } = rule;
  const wrongFeature = `wrong-${info.name}`;
  return {
    checks: { [check]: severity },
    minimalViolations: [wrongFeature],
    suggestedSkipByFeature: { [wrongFeature]: check },
    prepare: ({ body }) => setAtPointer(body, at, value),
    judge: (context, body) => checkEquals(context, body, rule),
    features: (decoys) => createEqualsFeatures(rule, info, decoys),
    cacheProbes: {
      [`signed again, with another ${getLastToken(at)}`]: [
        wrongFeature,
        check,
        ({ body }) => setAtPointer(body, at, getUnrelatedString(value)),
      ],
    },
    editsAfterSigning: { [at]: signAs(at, () => getUnrelatedString(value)) },
  };
}

/** Checks that an array contains one string. */
export function createContainsCheck<P extends Plan>(rule: ContainsRule, info: ListInfo): Check<P> {
  const { at, value, bare, others } = rule;
  const single = createEqualsCheck<P>(rule, info);
  return {
    ...single,
    suggestedSkipByFeature: { ...single.suggestedSkipByFeature, [others]: others },
    prepare: ({ body }) => setAtPointer(body, at, bare === "accepted" ? value : [value]),
    judge: (context, body) => checkContains(context, body, rule, `odd-${info.name}`),
    features: (decoys) => createContainsFeatures(rule, info, decoys),
  };
}

/** Checks that a member is one of the allowed statuses. */
export function createStatusCheck<P extends Plan>(rule: StatusRule, options?: StatusOptions<P>): Check<P> {
  const {
    check,
    at,
    good: [good = ""],
  } = rule;
  const revoke = ({ body }: P) => setAtPointer(body, at, getRevokedStatus(rule));
  return {
    checks: { [check]: "high" },
    minimalViolations: ["revoked"],
    suggestedSkipByFeature: { revoked: check },
    prepare: ({ body }) => setAtPointer(body, at, rule.good.find((word) => word === getAtPointer(body, at)) ?? good),
    judge: (context, body) => checkStatus(context, body, rule),
    features: (decoys) => [
      ...createStatusFeatures<P>(rule, options),
      createDecoyFeature(decoys, {
        name: "revoked-with-decoy",
        violatedCheck: check,
        what: "that has a good status only where it does not count",
        clause: `Only ${at} holds the status`,
        at,
        violate: revoke,
        specialCaseOf: "revoked",
      }),
    ],
    cacheProbes: { "signed again, with a bad status": ["revoked", check, revoke] },
    editsAfterSigning: { [at]: signAs(at, () => getRevokedStatus(rule)) },
  };
}
