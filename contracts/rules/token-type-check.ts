import { createTokenTypeFeatures, listWrongTypes } from "../../arbitraries/checks/token-type-features.js";
import { serializeJson } from "../../arbitraries/serialization.js";
import { checkTokenType, TYPE_CHECK } from "../../oracles/checks/token-type.js";
import type { CompactJwsOptions, TokenPlan } from "../parts/compact-jws.js";
import type { SettingCheck } from "./assemble-with-rules.js";

/** What the setting `typ` adds to a token contract. Every member is empty if there is no such setting. */
export interface TokenTypeRule {
  header: { typ?: string };
  envelope: Pick<CompactJwsOptions, "judgeHeader">;
  policy: { typ?: string[] };
  checks: SettingCheck<TokenPlan>[];
}

export function createTokenTypeRule(setting: string | readonly string[] | undefined): TokenTypeRule {
  const accepted = [...new Set([setting ?? []].flat())];
  const [typ] = accepted;
  if (typ === undefined) return { header: {}, envelope: {}, policy: {}, checks: [] };
  const [wrongType = ""] = listWrongTypes(accepted);
  const setWrongType = ({ header }: TokenPlan) => Object.assign(header, { typ: wrongType });
  const check: SettingCheck<TokenPlan> = {
    checks: { [TYPE_CHECK]: "high" },
    minimalViolations: ["wrong-typ"],
    suggestedSkipByFeature: { "wrong-typ": TYPE_CHECK },
    cacheProbes: { "signed again, with another typ in the header": ["wrong-typ", TYPE_CHECK, setWrongType] },
    // The envelope evaluates the header, and has an edit of typ after signing.
    judge() {},
    judgePlan: (context, { header }) =>
      checkTokenType(context, JSON.parse(serializeJson({ typ: header.typ ?? null })), accepted),
    features: (decoys) => createTokenTypeFeatures(accepted, decoys),
  };
  return {
    header: { typ },
    envelope: {
      judgeHeader(context, header) {
        checkTokenType(context, header, accepted);
        return { ...header, typ };
      },
    },
    policy: { typ: accepted },
    checks: [check],
  };
}
