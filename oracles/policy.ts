import type { ExpectedVerdict } from "./expectations.js";
import type { JsonObject } from "./json/value.js";

export interface PolicyKey {
  kid: string;
  /** Has `kid`, `alg` and `use`. For a user's HMAC secret it lacks `k`. */
  jwk: JsonObject;
  /** SPKI. Absent for HMAC. */
  pem?: string;
  /** For the HMAC test secret: the bytes of `jwk.k`, which are printable ASCII. */
  secret?: string;
}

/** A rule about the member at the JSON Pointer `at`, with the name of its check. */
export type PolicyRule = { name: string; at: string } & (
  | { type: "present" }
  | { type: "equals"; value: string | number | boolean }
  | { type: "contains" | "scope"; value: string }
  | { type: "status"; good: string[] }
);

/** What a verifier must trust. It is the same for every case and every seed, and holds no user's secret. */
export interface Policy {
  contract: string;
  alg: string;
  issuer?: string | undefined;
  audience?: string | undefined;
  /** In seconds. */
  leeway: number;
  /** The verdicts that the owner has set, by the id of an open input. */
  expect?: Record<string, ExpectedVerdict> | undefined;
  /** The first key signs the baseline credential. */
  keys: PolicyKey[];
  /** The claim whose values are accepted once. */
  singleUse?: string | undefined;
  didDocuments?: Record<string, JsonObject> | undefined;
  /** The application's rules, as in a profile. This member and the next three are absent without such a rule. */
  checks?: PolicyRule[] | undefined;
  /** The accepted values of the header's `typ`. */
  typ?: string[] | undefined;
  /** The maximum time since `iat`, in seconds. */
  maxAge?: number | undefined;
  /** The string that a rule requires as `nonce`. */
  nonce?: string | undefined;
}

/** The second argument of a verifier. */
export interface VerifierContext {
  contract: string;
  /** The clock in RFC 3339, unless the input holds it or the contract has no times. */
  now?: string | undefined;
  policy: Policy;
  /** The trusted keys as base64 SPKI, for a contract whose credentials declare their key in that form. */
  anchors?: readonly string[] | undefined;
}

/** The default export of a `--module` verifier. It returns an answer, or a promise of one. */
export type VerifierFunction = (input: string, context: VerifierContext) => unknown;
