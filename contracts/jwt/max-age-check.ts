import { createMaxAgeFeatures, setTooOldIat } from "../../arbitraries/checks/max-age-features.js";
import { checkMaxAge, MAX_AGE_CHECK, type MaxAgeRule } from "../../oracles/checks/max-age.js";
import type { TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";

export function createMaxAgeCheck(rule: MaxAgeRule): Check<TokenPlan> {
  const violate = (plan: TokenPlan) => setTooOldIat(plan, rule);
  return {
    checks: { [MAX_AGE_CHECK]: "high" },
    minimalViolations: ["too-old"],
    suggestedSkipByFeature: { "too-old": MAX_AGE_CHECK },
    cacheProbes: { "signed again, too old": ["too-old", MAX_AGE_CHECK, violate] },
    editsAfterSigning: {
      "/iat"(plan) {
        const { iat = null } = plan.payload;
        violate(plan);
        plan.afterSigning.push((payload) => Object.assign(payload, { iat }));
      },
    },
    judge: (context, payload) => checkMaxAge(context, payload, rule),
    features: (decoys) => createMaxAgeFeatures(rule, decoys),
  };
}
