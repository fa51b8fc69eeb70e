import type { Plan } from "../../arbitraries/plan.js";
import { getChildPointer } from "../../oracles/json/pointer.js";
import type { Policy } from "../../oracles/policy.js";
import { createMemberError } from "../parse-with-schema.js";
import type { Check } from "../parts/part.js";
import { createSingleUseCheck } from "../parts/single-use.js";
import type { RuleSet } from "./rule-set.js";

const UUID_TEMPLATE = "00000000-0000-4000-8000-00000000000a";
const CLAIMS_WITH_OTHER_MEANING = ["iss", "sub", "aud", "exp", "nbf", "iat", "vc"];

/** What the setting `singleUse` adds to a token contract. `template` shapes the values, if the sample has none. */
export function createSingleUseRule<P extends Plan>(
  claim: string | undefined,
  ruleSet: RuleSet,
  sourceName: string,
  template = UUID_TEMPLATE,
): { checks: Check<P>[]; policy: Partial<Policy> } {
  if (claim === undefined) return { checks: [], policy: {} };
  const at = getChildPointer("", claim);
  if (CLAIMS_WITH_OTHER_MEANING.includes(claim) || ruleSet.fixes(at))
    throw createMemberError(
      sourceName,
      "singleUse",
      `${claim} cannot have a new value in each token; name a claim such as jti`,
    );
  return { checks: [createSingleUseCheck(at, template)], policy: { singleUse: claim } };
}
