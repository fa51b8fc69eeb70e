import type { PolicyRule, VerifierFunction } from "../../../oracles/policy.js";
import { jwtVerifier, PLAIN_JWT } from "../jwt/baseline-jwt.js";
import type { Jwt } from "../jwt/jwt-parts.js";
import { getOwnMember, isString } from "../shared/json.js";

export type RuleTest = (value: unknown, rule: PolicyRule, jwt: Jwt) => boolean;

/** The application's own checks, which run after its library has verified the token. */
export interface RuleParts extends Record<PolicyRule["type"], RuleTest> {
  listRules(jwt: Jwt): PolicyRule[];
  readMember(parent: unknown, name: string): unknown;
  readTyp(jwt: Jwt): unknown;
  typ(typ: unknown, accepted: string[], jwt: Jwt): boolean;
  maxAge(iat: unknown, limit: number, jwt: Jwt): boolean;
  /** All the rules together. */
  accepts(jwt: Jwt, parts: RuleParts): boolean;
}

export const getRuleValue = (rule: PolicyRule): unknown => ("value" in rule ? rule.value : undefined);

const parseTokens = (at: string) =>
  at
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));

export const CORRECT_RULES: RuleParts = {
  listRules: ({ policy }) => policy.checks ?? [],
  readMember: getOwnMember,
  readTyp: ({ header }) => header.typ,
  present: (value) => value !== undefined && value !== null,
  equals: (value, rule) => value === getRuleValue(rule),
  contains: (value, rule) => Array.isArray(value) && value.includes(getRuleValue(rule)),
  scope: (value, rule) => isString(value) && value.split(" ").includes(String(getRuleValue(rule))),
  status: (value, rule) => "good" in rule && rule.good.some((word) => word === value),
  typ: (typ, accepted) => accepted.some((type) => type === typ),
  maxAge: (iat, limit, { now, policy }) => typeof iat === "number" && now - iat <= limit + policy.leeway,
  accepts(jwt, parts) {
    const { typ, maxAge } = jwt.policy;
    const satisfies = (rule: PolicyRule) =>
      parts[rule.type](parseTokens(rule.at).reduce<unknown>(parts.readMember, jwt.claims), rule, jwt);
    return (
      (typ === undefined || parts.typ(parts.readTyp(jwt), typ, jwt)) &&
      (maxAge === undefined || parts.maxAge(parts.readMember(jwt.claims, "iat"), maxAge, jwt)) &&
      parts.listRules(jwt).every(satisfies)
    );
  },
};

export const createRuleVerifier = (parts: RuleParts): VerifierFunction =>
  jwtVerifier({
    ...PLAIN_JWT,
    accepts: (jwt, library) => PLAIN_JWT.accepts(jwt, library) && parts.accepts(jwt, parts),
  });
