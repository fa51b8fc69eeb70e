import { defineFeature, type Feature } from "../../arbitraries/feature.js";
import { setInBody } from "../../arbitraries/plan.js";
import { getChildPointer } from "../../oracles/json/pointer.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";
import type { JwtProfile } from "./built-in-profiles.js";

const OTHER_CLIENT = "other-client";

const createAbsenceFeature = (claim: string): Feature<TokenPlan> =>
  defineFeature<TokenPlan>({
    name: `no-${claim.replaceAll("_", "-")}`,
    open: true,
    what: `with no ${claim}`,
    clause: `Open: no ${claim}, which a verifier need not read`,
    edit: setInBody(getChildPointer("", claim), undefined),
  });

/** `baselineAzp` is left out, since the oracle accepts a sample's own value. */
function createAzpFeature(audience: string, baselineAzp: unknown): Feature<TokenPlan> {
  const variants: [string, JsonObject][] = [
    ["the audience", { azp: audience }],
    ["another client", { azp: OTHER_CLIENT }],
    ["the audience, beside another audience", { azp: audience, aud: [audience, OTHER_CLIENT] }],
    ["another audience", { azp: OTHER_CLIENT, aud: [audience, OTHER_CLIENT] }],
  ];
  return defineFeature<TokenPlan, JsonObject>({
    name: "azp",
    check: "aud",
    open: true,
    what: "with an azp",
    clause: "Open: azp, whose validation OpenID Connect Core 3.1.3.7 leaves to the client",
    variants: Object.fromEntries(variants.filter(([, { azp, aud }]) => aud !== undefined || azp !== baselineAzp)),
    edit: ({ payload }, claims) => Object.assign(payload, structuredClone(claims)),
  });
}

/** The open inputs that `profile` adds. The check of the registered claims finds them open. */
export const createOpenClaimsCheck = (
  { optionalClaims = {}, hasOpenAudiences }: JwtProfile,
  baseline: JsonObject,
  audience: string | null,
  decidedClaims: readonly string[],
): Check<TokenPlan> => ({
  judge() {},
  features: () => [
    ...Object.keys(optionalClaims).map(createAbsenceFeature),
    ...(hasOpenAudiences && audience !== null && !decidedClaims.includes("azp")
      ? [createAzpFeature(audience, baseline.azp)]
      : []),
  ],
});
