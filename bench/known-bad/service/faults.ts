import { type Configuration, createConfiguration } from "./configuration.js";
import type { Fault } from "./fault.js";
import { ALGORITHM_FAULTS } from "./faults/algorithms.js";
import { CLOCK_FAULTS } from "./faults/clock.js";
import { CRASH_FAULTS } from "./faults/crashes.js";
import { EXPECT_FAULTS } from "./faults/expect.js";
import { HMAC_FAULTS } from "./faults/hmac.js";
import { ISSUER_FAULTS } from "./faults/issuer.js";
import { PROFILE_FAULTS } from "./faults/profiles.js";
import { REQUEST_FAULTS } from "./faults/request.js";
import { RETURNED_CLAIMS_FAULTS } from "./faults/returned-claims.js";
import { RULE_FAULTS } from "./faults/rules.js";

export const FAULTS: Fault[] = [
  ...RULE_FAULTS,
  ...EXPECT_FAULTS,
  ...PROFILE_FAULTS,
  ...RETURNED_CLAIMS_FAULTS,
  ...HMAC_FAULTS,
  ...ALGORITHM_FAULTS,
  ...CLOCK_FAULTS,
  ...ISSUER_FAULTS,
  ...REQUEST_FAULTS,
  ...CRASH_FAULTS,
];

/** `lenient` accepts open inputs, and `strict` rejects them. */
export const CORRECT_SERVICES = ["lenient", "strict"];

const CLAIMS_FLAGS = ["--claims-member", "/claims"];

/** Configurations for the correct services, which together use every rule. */
export const CORRECT_CONFIGURATIONS: Record<string, Configuration> = {
  "claim-rules": createConfiguration({
    required: ["exp", "email"],
    equals: { tid: "acme.example" },
    scopes: ["read", "orders:write"],
    typ: "secevent+jwt",
    maxAge: 600,
    jwksMaxAgeMs: 1000,
    extraFlags: CLAIMS_FLAGS,
  }),
  "access-token": createConfiguration({
    contract: "oauth-access-token",
    alg: "RS256",
    contains: { roles: "admin" },
    scopes: ["read"],
    jwksMaxAgeMs: 1000,
    extraFlags: [...CLAIMS_FLAGS, "--leeway", "0s"],
  }),
  "id-token": createConfiguration({
    contract: "oidc-id-token",
    alg: "ES256",
    expect: { "no-sub": "reject", "no-iat": "accept", "no-kid": "accept" },
    extraFlags: [...CLAIMS_FLAGS, "--leeway", "30s", "--issuer-tls"],
  }),
  "single-use-hmac": createConfiguration({
    alg: "HS256",
    audience: null,
    singleUse: "jti",
    extraFlags: [...CLAIMS_FLAGS, "--leeway", "0s"],
  }),
  "decided-open-inputs": createConfiguration({
    expect: {
      "no-exp": "reject",
      "no-iat": "reject",
      "no-sub": "accept",
      "no-kid": "reject",
      "unknown-kid": "accept",
      "other-typ": "reject",
      "future-iat": "accept",
      "duplicate-members": "accept",
    },
    extraFlags: CLAIMS_FLAGS,
  }),
};
