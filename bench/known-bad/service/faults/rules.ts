import { defineFamily } from "../fault.js";

const REQUIRED_FAULTS = defineFamily("required", { required: ["exp", "email"] }, [
  {
    name: "required-exp-optional",
    description: "Checks exp only if the token has it",
    settings: { required: ["exp"] },
    override: () => ({ hasClaim: () => true }),
  },
  {
    name: "required-any",
    description: "Is satisfied by any one of the required claims",
    override: (correct, { options: { required = [] } }) => ({
      hasClaim: (token) => required.some((path) => correct.hasClaim(token, path)),
    }),
  },
  {
    name: "required-in-header",
    description: "Looks for a required claim in the header too",
    override: (correct) => ({
      hasClaim: (token, path) => correct.hasClaim({ ...token, claims: { ...token.header, ...token.claims } }, path),
    }),
  },
  {
    name: "required-truthy",
    description: "Treats a required claim of 0, false or the empty string as missing",
    kind: "wrong-reject",
    settings: { required: ["level"] },
    override: () => ({ hasClaim: ({ claims }, name) => Boolean(claims[name]) }),
  },
]);

const EQUALS_FAULTS = defineFamily("equals", { equals: { tid: "acme.example" } }, [
  {
    name: "equals-if-present",
    description: "Compares token_use only if the token has it",
    settings: { equals: { token_use: "access" } },
    override: () => ({ equalsValue: (actual, expected) => actual === undefined || actual === expected }),
  },
  {
    name: "equals-case-insensitive",
    description: "Compares the tenant in lower case",
    override: () => ({
      equalsValue: (actual, expected) => typeof actual === "string" && actual.toLowerCase() === expected.toLowerCase(),
    }),
  },
  {
    name: "equals-prefix",
    description: "Accepts any tenant that starts with the required one",
    override: () => ({ equalsValue: (actual, expected) => typeof actual === "string" && actual.startsWith(expected) }),
  },
  {
    name: "equals-coerced",
    description: "Converts a number to a string before comparing it",
    settings: { equals: { tid: "42" } },
    override: () => ({
      equalsValue: (actual, expected) => (typeof actual === "number" ? `${actual}` : actual) === expected,
    }),
  },
]);

const CONTAINS_FAULTS = defineFamily("contains", { contains: { roles: "admin" } }, [
  {
    name: "contains-substring",
    description: "Calls includes on the roles claim, which matches a substring if that is a string",
    override: () => ({
      containsItem: (actual, expected) =>
        (typeof actual === "string" || Array.isArray(actual)) && actual.includes(expected),
    }),
  },
  {
    name: "contains-first-item",
    description: "Reads only the first role",
    kind: "wrong-reject",
    override: () => ({ containsItem: (actual, expected) => [actual].flat()[0] === expected }),
  },
  {
    name: "contains-empty-array",
    description: "Treats an empty array of roles as unrestricted",
    settings: { contains: { "/realm_access/roles": "admin" } },
    override: (correct) => ({
      containsItem: (actual, expected) =>
        (Array.isArray(actual) && actual.length === 0) || correct.containsItem(actual, expected),
    }),
  },
]);

const SCOPE_FAULTS = defineFamily("scope", { scopes: ["read"] }, [
  {
    name: "scope-if-present",
    description: "Treats a token without scope as unrestricted",
    override: (correct) => ({ hasScope: (scope, word) => scope === undefined || correct.hasScope(scope, word) }),
  },
  {
    name: "scope-suffix",
    description: "Matches a scope with a regular expression that is anchored only at its end",
    override: () => ({ hasScope: (scope, word) => typeof scope === "string" && `${scope} `.includes(`${word} `) }),
  },
  {
    name: "scope-word-boundary",
    description: "Matches a scope between word boundaries, so read:public grants read",
    override: () => ({
      hasScope: (scope, word) => typeof scope === "string" && new RegExp(`\\b${RegExp.escape(word)}\\b`).test(scope),
    }),
  },
  {
    name: "scope-case-insensitive",
    description: "Compares scopes in lower case",
    override: (correct) => ({
      hasScope: (scope, word) => correct.hasScope(typeof scope === "string" ? scope.toLowerCase() : scope, word),
    }),
  },
  {
    name: "scope-any",
    description: "Is satisfied by any one of the required scopes",
    settings: { scopes: ["read", "write"] },
    override: (correct, { options: { scopes = [] } }) => ({
      hasScope: (scope) => scopes.some((word) => correct.hasScope(scope, word)),
    }),
  },
  {
    name: "scope-first-word",
    description: "Reads only the first scope",
    kind: "wrong-reject",
    override: (correct) => ({
      hasScope: (scope, word) => correct.hasScope(typeof scope === "string" ? scope.split(" ")[0] : scope, word),
    }),
  },
]);

const TYPE_FAULTS = defineFamily("typ", { typ: "secevent+jwt" }, [
  {
    name: "typ-if-present",
    description: "Compares typ only if the header has it",
    override: (correct) => ({ isValidType: (typ) => typ === undefined || correct.isValidType(typ) }),
  },
  {
    name: "typ-suffix",
    description: "Accepts any type that ends in +jwt",
    override: (correct) => ({
      isValidType: (typ) => (typeof typ === "string" && typ.endsWith("+jwt")) || correct.isValidType(typ),
    }),
  },
]);

const MAX_AGE_FAULTS = defineFamily("max-age", { maxAge: 600 }, [
  {
    name: "max-age-if-present",
    description: "Treats a token without iat as just issued",
    override: (correct) => ({ isWithinMaxAge: (claims, now) => correct.isWithinMaxAge({ iat: now, ...claims }, now) }),
  },
  {
    name: "max-age-wrong-unit",
    description: "Reads the maximum age as minutes, though it is in seconds",
    override: (correct, { options: { maxAge = 0 } }) => ({
      isWithinMaxAge: (claims, now) => correct.isWithinMaxAge(claims, now - maxAge * 59),
    }),
  },
  {
    name: "max-age-leeway-subtracted",
    description: "Subtracts the leeway from the maximum age instead of adding it",
    kind: "wrong-reject",
    override: (correct, { policy }) => ({
      isWithinMaxAge: (claims, now) => correct.isWithinMaxAge(claims, now + 2 * policy.leeway),
    }),
  },
]);

const SINGLE_USE_FAULTS = defineFamily("single-use", { singleUse: "jti" }, [
  {
    name: "single-use-ignored",
    description: "Never records a jti",
    override: () => ({ recordUse: () => true }),
  },
  {
    name: "single-use-off-by-one",
    description: "Rejects a token only from its third use",
    override: () => {
      const useCounts = new Map<string, number>();
      return {
        recordUse: ({ text }) => {
          const previousCount = useCounts.get(text) ?? 0;
          useCounts.set(text, previousCount + 1);
          return previousCount <= 1;
        },
      };
    },
  },
  {
    name: "single-use-short-retention",
    description: "Retains a used token for 900 ms, where 900 s was intended",
    override: () => {
      const usedTokens = new Set<string>();
      return {
        recordUse: ({ text }) => {
          if (usedTokens.has(text)) return false;
          usedTokens.add(text);
          setTimeout(() => usedTokens.delete(text), 900);
          return true;
        },
      };
    },
  },
]);

const NO_AUDIENCE_FAULTS = defineFamily("audience", { audience: null }, [
  {
    name: "audience-always-required",
    description: "Requires aud although the issuer's tokens have none",
    kind: "wrong-reject",
    override: () => ({ hasValidAudience: ({ aud }) => aud !== undefined }),
  },
]);

export const RULE_FAULTS = [
  ...REQUIRED_FAULTS,
  ...EQUALS_FAULTS,
  ...CONTAINS_FAULTS,
  ...SCOPE_FAULTS,
  ...TYPE_FAULTS,
  ...MAX_AGE_FAULTS,
  ...SINGLE_USE_FAULTS,
  ...NO_AUDIENCE_FAULTS,
];
