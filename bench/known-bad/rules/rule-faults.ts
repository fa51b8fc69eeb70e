import type { ContractDescription } from "../../../generators/contract.js";
import type { PolicyRule, VerifierFunction } from "../../../oracles/policy.js";
import { cachePasses } from "../shared/cache-passes.js";
import { type Fault, withFaults } from "../shared/fault.js";
import { isObject, isString } from "../shared/json.js";
import { CORRECT_RULES, createRuleVerifier, getRuleValue, type RuleParts, type RuleTest } from "./rule-verifier.js";

type RuleFault = Fault<RuleParts>;

/** An API with a rule of every kind. */
export const API_PROFILE: ContractDescription = {
  extends: "oauth-access-token",
  alg: "EdDSA",
  leeway: "30s",
  maxAge: "1h",
  checks: [
    { type: "present", at: "/sub" },
    { type: "equals", at: "/tid", value: "tenant-1" },
    { type: "equals", at: "/token_use", value: "access" },
    { type: "equals", at: "/email_verified", value: true },
    { type: "equals", at: "/ver", value: 2 },
    { type: "contains", at: "/realm_access/roles", value: "admin" },
    { type: "contains", at: "/realm_access/roles", value: "auditor" },
    { type: "scope", at: "/scope", value: "orders:read" },
    { type: "scope", at: "/scope", value: "profile" },
    { type: "status", at: "/state", good: ["active"] },
  ],
};

const CLIENT_PROFILE: ContractDescription = { extends: "oidc-id-token", alg: "EdDSA" };

const skipsRule =
  (name: string): RuleFault =>
  (base) => ({ listRules: (jwt) => base.listRules(jwt).filter((rule) => rule.name !== name) });

const alsoPasses =
  (type: PolicyRule["type"], name: string, passes: RuleTest): RuleFault =>
  (base) => ({
    [type]: (...[value, rule, jwt]: Parameters<RuleTest>) =>
      base[type](value, rule, jwt) || (rule.name === name && passes(value, rule, jwt)),
  });

const alsoMatches = (type: PolicyRule["type"], name: string, matches: (text: string, expected: string) => boolean) =>
  alsoPasses(type, name, (value, rule) => isString(value) && matches(value, String(getRuleValue(rule))));

const alsoMatchesWord = (matches: (word: string, expected: string) => boolean) =>
  alsoMatches("scope", "scope", (scope, expected) => scope.split(" ").some((word) => matches(word, expected)));

/** Any one of the rules on a member is enough. */
const requiresAnyItem =
  (type: "scope" | "contains"): RuleFault =>
  (base) => ({
    [type]: (...[value, , jwt]: Parameters<RuleTest>) =>
      base.listRules(jwt).some((rule) => rule.type === type && base[type](value, rule, jwt)),
  });

const alsoTakesTyp =
  (passes: (typ: unknown) => boolean): RuleFault =>
  (base) => ({ typ: (typ, ...rest) => passes(typ) || base.typ(typ, ...rest) });

const scalesMaxAge =
  (scale: (limit: number, leeway: number) => number): RuleFault =>
  (base) => ({ maxAge: (iat, limit, jwt) => base.maxAge(iat, scale(limit, jwt.policy.leeway), jwt) });

const isAbsent = (value: unknown) => value === undefined;

/** Each fault, with the feature that must name it. */
type RuleFaults = Record<string, [feature: string, fault: RuleFault]>;

const API_FAULTS: RuleFaults = {
  "exp-is-optional": ["exp-missing", skipsRule("exp")],
  "sub-is-optional": ["sub-missing", skipsRule("sub")],
  "finds-exp-in-header": ["exp-only-as-decoy", alsoPasses("present", "exp", (_, __, { header }) => "exp" in header)],

  "skips-tenant": ["wrong-tid", skipsRule("tid")],
  "checks-tenant-if-present": ["tid-missing", alsoPasses("equals", "tid", isAbsent)],
  "matches-tenant-by-prefix": ["tid-near-miss", alsoMatches("equals", "tid", (tid, own) => tid.startsWith(own))],
  "matches-tenant-in-any-case": [
    "tid-near-miss",
    alsoMatches("equals", "tid", (tid, own) => tid.toLowerCase() === own),
  ],
  "coerces-tenant": [
    "tid-retyped",
    alsoPasses("equals", "tid", (tid, rule) => Array.isArray(tid) && tid.join() === getRuleValue(rule)),
  ],
  "takes-id-token-use": ["wrong-token_use", alsoMatches("equals", "token_use", (use) => use === "id")],
  "tests-truthiness": ["email_verified-near-miss", alsoPasses("equals", "email_verified", Boolean)],
  "refuses-only-false": ["email_verified-missing", alsoPasses("equals", "email_verified", (value) => value !== false)],
  "tests-only-presence": ["wrong-email_verified", alsoPasses("equals", "email_verified", (value) => !isAbsent(value))],
  "parses-version": ["ver-near-miss", alsoMatches("equals", "ver", (ver, own) => Number.parseInt(ver, 10) === +own)],
  "reads-claims-in-any-case": [
    "tid-missing",
    (base) => ({
      readMember: (parent, name) =>
        base.readMember(parent, name) ?? (name === "tid" && isObject(parent) ? (parent.TID ?? parent.Tid) : undefined),
    }),
  ],

  "skips-roles": ["wrong-roles", skipsRule("roles")],
  "requires-any-role": ["wrong-roles", requiresAnyItem("contains")],
  "passes-empty-roles": [
    "empty-roles",
    alsoPasses("contains", "roles", (roles) => Array.isArray(roles) && roles.length === 0),
  ],
  "searches-roles-string": ["roles-near-miss", alsoMatches("contains", "roles", (roles, role) => roles.includes(role))],
  "matches-role-by-prefix": [
    "roles-near-miss",
    alsoPasses(
      "contains",
      "roles",
      (roles, rule) =>
        Array.isArray(roles) && roles.some((role) => isString(role) && role.startsWith(String(getRuleValue(rule)))),
    ),
  ],
  "reads-ten-roles-only": [
    "other-roles",
    (base) => ({ contains: (roles, ...rest) => Array.isArray(roles) && base.contains(roles.slice(0, 10), ...rest) }),
  ],

  "skips-scope": ["wrong-scope", skipsRule("scope")],
  "requires-any-scope": ["wrong-scope", requiresAnyItem("scope")],
  "checks-first-scope-only": [
    "wrong-scope",
    alsoPasses("scope", "scope", (_, rule) => getRuleValue(rule) === "profile"),
  ],
  "checks-scope-if-present": ["scope-missing", alsoPasses("scope", "scope", isAbsent)],
  "passes-empty-scope": ["wrong-scope", alsoMatches("scope", "scope", (scope) => scope === "")],
  "matches-scope-by-substring": ["scope-near-miss", alsoMatches("scope", "scope", (text, word) => text.includes(word))],
  "matches-scope-by-prefix": ["scope-near-miss", alsoMatchesWord((word, expected) => word.startsWith(expected))],
  "takes-parent-scope": ["scope-near-miss", alsoMatchesWord((word, expected) => expected.startsWith(`${word}:`))],
  "matches-scope-in-any-case": ["scope-near-miss", alsoMatchesWord((word, own) => word.toLowerCase() === own)],
  "matches-scope-at-word-boundaries": [
    "scope-near-miss",
    alsoMatches("scope", "scope", (scope, word) => new RegExp(`\\b${word}\\b`).test(scope)),
  ],
  "refuses-further-scopes": [
    "other-scope",
    (base) => ({ scope: (scope, ...rest) => base.scope(scope, ...rest) && String(scope).split(" ").length === 2 }),
  ],

  "denies-only-revoked": ["other-status", alsoMatches("status", "state", (state) => state !== "revoked")],
  "checks-state-if-present": ["state-missing", alsoPasses("status", "state", isAbsent)],

  "skips-typ": ["wrong-typ", alsoTakesTyp(() => true)],
  "takes-typ-jwt": ["wrong-typ", alsoTakesTyp((typ) => typ === "JWT")],
  "checks-typ-if-present": ["typ-missing", alsoTakesTyp(isAbsent)],
  "takes-any-jwt-suffix": ["wrong-typ", alsoTakesTyp((typ) => isString(typ) && typ.endsWith("+jwt"))],
  "matches-typ-by-substring": ["typ-near-miss", alsoTakesTyp((typ) => isString(typ) && typ.includes("at+jwt"))],
  "refuses-full-media-type": ["alternative-typ", () => ({ typ: (typ) => typ === "at+jwt" })],
  "reads-typ-from-payload": ["typ-with-decoy", () => ({ readTyp: ({ header, claims }) => claims.typ ?? header.typ })],
  "exempts-id-tokens": [
    "other-token-kind",
    (base) => ({ typ: (typ, accepted, jwt) => "nonce" in jwt.claims || base.typ(typ, accepted, jwt) }),
  ],

  "skips-max-age": ["too-old", () => ({ maxAge: () => true })],
  "checks-age-if-iat-present": [
    "max-age-missing",
    (base) => ({ maxAge: (iat, ...rest) => isAbsent(iat) || base.maxAge(iat, ...rest) }),
  ],
  "ignores-zero-iat": ["too-old", (base) => ({ maxAge: (iat, ...rest) => iat === 0 || base.maxAge(iat, ...rest) })],
  "takes-max-age-in-milliseconds": ["too-old", scalesMaxAge((limit) => limit * 1000)],
  "adds-leeway-twice-to-max-age": ["just-too-old", scalesMaxAge((limit, leeway) => limit + leeway)],
  "refuses-exact-max-age": ["nearly-too-old", scalesMaxAge((limit, leeway) => limit - leeway - 1)],

  "caches-rules-by-jti": [
    "after-valid-twin",
    (base) => ({ accepts: cachePasses(base.accepts, (jwt) => jwt.claims.jti) }),
  ],
  "caches-token-past-max-age": [
    "seen-while-recent",
    (base) => ({ accepts: cachePasses(base.accepts, ({ text }) => text) }),
  ],
};

const CLIENT_FAULTS: RuleFaults = {
  "skips-nonce": ["wrong-nonce", skipsRule("nonce")],
  "checks-nonce-if-present": ["nonce-missing", alsoPasses("equals", "nonce", isAbsent)],
  "checks-nonce-if-truthy": ["nonce-missing", alsoPasses("equals", "nonce", (nonce) => !nonce)],
  "takes-id-token-without-exp": ["exp-missing", skipsRule("exp")],
};

export interface KnownBadRule {
  name: string;
  profile: ContractDescription;
  /** A finding must have this feature. */
  feature: string;
  create(): VerifierFunction;
}

const listKnownBad = (profile: ContractDescription, faults: RuleFaults): KnownBadRule[] =>
  Object.entries(faults).map(([name, [feature, fault]]) => ({
    name,
    profile,
    feature,
    create: () => createRuleVerifier(withFaults(CORRECT_RULES, [fault])),
  }));

export const KNOWN_BAD_RULES = [
  ...listKnownBad(API_PROFILE, API_FAULTS),
  ...listKnownBad(CLIENT_PROFILE, CLIENT_FAULTS),
];
