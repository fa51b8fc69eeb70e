import * as v from "valibot";
import { createStringInsertionPoint, type InsertionPoint } from "../../arbitraries/content/content-features.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createStep } from "../../arbitraries/recipe.js";
import type { Contract, ContractSource } from "../../generators/contract.js";
import { ALGORITHM_NAMES } from "../../generators/keys/algorithms.js";
import { isStringOrUri } from "../../oracles/codecs/uri.js";
import { cloneJson, isString } from "../../oracles/json/value.js";
import { type ContractDefinition, defineContract } from "../contract-definition.js";
import { createKeySet, createKidGenerator, listTrustedKeys } from "../contract-keys.js";
import { createMemberError } from "../parse-with-schema.js";
import { createContainsCheck, createEqualsCheck } from "../parts/checks.js";
import { createCompactJwsEnvelope, type TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";
import { withUniqueJti } from "../parts/unique-id.js";
import { suggestLeeway } from "../parts/window.js";
import { assembleWithRules } from "../rules/assemble-with-rules.js";
import { RULE_SETTINGS, type Rule } from "../rules/rule-schema.js";
import type { ReservedMember } from "../rules/rule-set.js";
import {
  COMMON,
  createStrictObjectSchema,
  nonEmptyStringSchema,
  parseSkipList,
  SETTINGS,
  USER_KEY,
  withDescription,
} from "../settings.js";
import type { JwtProfile } from "./built-in-profiles.js";
import { createConfusedClaimsCheck } from "./confused-claims.js";
import { createJwtWindowCheck } from "./jwt-window.js";
import { createOpenClaimsCheck } from "./open-claims.js";
import { createRegisteredClaimsCheck, deriveSubject } from "./registered-claims.js";
import { createTokenRules } from "./token-rules.js";
import { readTokenSample, stripSignature } from "./token-sample.js";

const { alg, issuer, leeway } = SETTINGS;

const schema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  alg,
  issuer,
  audience: v.optional(
    withDescription(
      "The audience that the verifier expects, or null for tokens without aud",
      v.nullable(nonEmptyStringSchema),
    ),
  ),
  leeway,
  ...RULE_SETTINGS,
  sample: v.optional(withDescription("A compact token whose header members and claims join the plain one", v.string())),
});

const createAudienceChecks = (issuer: string, audience: string, othersAreOpen?: boolean): Check<TokenPlan>[] => [
  createContainsCheck(
    { check: "aud", at: "/aud", value: audience, bare: "accepted", others: "other-audiences", othersAreOpen },
    {
      name: "aud",
      clause:
        "RFC 7519 4.1.3 and RFC 8725 3.9: aud is present, and is the expected audience or an array of strings that holds it",
    },
  ),
  createConfusedClaimsCheck(issuer, audience),
];

const listReservedClaims = (issuer: string, audience: string | null): ReservedMember[] => [
  { at: "/iss", check: "iss", value: issuer, advice: "set issuer (--issuer) instead" },
  {
    at: "/aud",
    ...(audience !== null && { check: "aud", value: audience, isList: true }),
    advice: "set audience (--audience) instead",
  },
];

/** The user's rules, and then those of `profile` that they do not repeat or replace. */
function mergeRules({ checks: builtIn = [] }: JwtProfile, own: readonly Rule[] = []): Rule[] {
  const isReplaced = ({ type, at }: Rule) => own.some((rule) => rule.type === type && rule.at === at);
  return [...own, ...builtIn.filter((rule) => !isReplaced(rule))];
}

function buildFromSettings(
  profile: JwtProfile,
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName: string,
): Contract {
  const sample = readTokenSample(settings.sample, sourceName);
  if (settings.sample !== undefined && !sample.alg && !settings.alg && !settings.trustedKey) {
    throw createMemberError(
      sourceName,
      "sample",
      `its alg is none of ${ALGORITHM_NAMES.join(", ")}; set alg to one that the verifier also takes`,
    );
  }
  const { issuer = sample.issuer ?? "https://issuer.example", audience = sample.audience ?? "https://api.example" } =
    settings;
  // Without an audience there is no such check to skip.
  const skipped = parseSkipList(settings.skip).filter(
    (name) => audience !== null || !["aud", "other-audiences"].includes(name),
  );
  // A stored description with such a sample and no `alg` was made under EdDSA. `normalize` now writes `alg`.
  const keys = createKeySet(source, settings, sample.alg === "Ed25519" ? "EdDSA" : (sample.alg ?? profile.defaultAlg));
  const trusted = listTrustedKeys(keys, !skipped.includes("kid"), createKidGenerator(settings.kid ?? sample.kid));
  const sampleClaims = { ...profile.optionalClaims, ...sample.claims };
  const rules = createTokenRules(
    { ...settings, typ: settings.typ ?? profile.typ, checks: mergeRules(profile, settings.checks) },
    {
      sample: sampleClaims,
      reserved: listReservedClaims(issuer, audience),
      placeholders: audience === null ? {} : { "/azp": audience },
    },
    source,
    sourceName,
  );
  const claims = rules.ruleSet.applyTo(cloneJson(sampleClaims));
  const decidedClaims = ["iss", "exp", "nbf", ...(audience === null ? [] : ["aud"]), ...rules.claimNames];
  // A string of a given size is the same in every case, so it cannot be a jti that must be unique.
  const hasFreeJti = profile.optionalClaims?.jti === undefined && !rules.ruleSet.governs("/jti");
  const setSubject = createStringInsertionPoint<TokenPlan>(({ payload }, text) => setAtPointer(payload, "/sub", text));
  const asSubject: InsertionPoint<TokenPlan> = (plan, value) =>
    isString(value) && isStringOrUri(value) && setSubject(plan, value);

  return assembleWithRules(
    {
      name: profile.name,
      noun: "token",
      source,
      skipped,
      keys,
      trusted,
      policy: { issuer, ...(audience !== null && { audience }), ...rules.policy },
      envelope: createCompactJwsEnvelope({
        keys,
        trusted,
        header: { typ: "JWT", ...sample.header, ...rules.header },
        ...rules.envelope,
        payload: (serial) => ({
          sub: deriveSubject(serial),
          ...withUniqueJti(cloneJson(claims), serial),
          iss: issuer,
          ...(audience !== null && { aud: audience }),
        }),
        // If the sample or a rule gives a subject, a service may look it up, so it is not varied.
        insertionPoints: claims.sub === undefined ? { "as sub": asSubject } : {},
        texts: [...(claims.sub === undefined ? ["/sub"] : []), ...(hasFreeJti ? ["/jti"] : [])],
        lists:
          audience === null || profile.hasOpenAudiences
            ? []
            : [
                {
                  at: "/aud",
                  buildArray: (others) => [...others, audience],
                  equivalentStep: createStep("other-audiences", 1),
                },
              ],
      }),
      checks: [
        createJwtWindowCheck(settings.leeway, "optional", skipped, sample.lifetime),
        createEqualsCheck(
          { check: "iss", at: "/iss", value: issuer },
          {
            name: "iss",
            clause: "RFC 7519 2 and 4.1.1: iss, which the policy requires, equals its issuer character for character",
          },
        ),
        ...(audience === null ? [] : createAudienceChecks(issuer, audience, profile.hasOpenAudiences)),
        createRegisteredClaimsCheck(decidedClaims, claims, { maxAge: rules.maxAge, leeway: settings.leeway }),
        createOpenClaimsCheck(profile, claims, audience, decidedClaims),
        ...rules.singleUseChecks,
      ],
      suggestSetting: suggestLeeway,
      baselineRejectionHint:
        `the verifier does not trust the policy's keys, or does not allow ${keys.algorithm.name} (see --alg); it expects another ` +
        "issuer or audience (see `trustfuzz policy`); it takes `now` in the wrong unit; or it expects a claim that the plain " +
        "token lacks (see `trustfuzz init --sample`).",
    },
    rules,
  );
}

export const defineJwtContract = (profile: JwtProfile): ContractDefinition => ({
  ...defineContract(profile.summary, schema, (...args) => buildFromSettings(profile, ...args)),
  normalize(description, sourceName) {
    if (!isString(description.sample)) return description;
    const sample = stripSignature(description.sample);
    // Stored explicitly, because a stored description without `audience` gets the default.
    const { audience, alg } = readTokenSample(sample, sourceName);
    const hasNoAudience = description.audience === undefined && !audience;
    return { ...(alg === "Ed25519" && { alg }), ...description, sample, ...(hasNoAudience && { audience: null }) };
  },
});
