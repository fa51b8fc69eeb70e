// The descriptions and variants of features for any format whose credential declares its own key.
import type { KeyName } from "../plan.js";

type DeclareKey = (plan: { issueWith(name: KeyName): void }) => void;

export const SELF_SIGNED = {
  name: "self-signed",
  violatedCheck: "key",
  what: "that declares, and is signed by, a key that is not trusted",
  hint: "Compare the declared key with the trusted ones.",
} as const;

/** For a violation that a verifier which trusts any declared key accepts too. */
export const UNTRUSTED_KEY = { violatedCheck: "key", specialCaseOf: SELF_SIGNED.name } as const;

/** Ed25519 keys that pass an inexact comparison, or verify any message. Each is declared, and signs. */
export const EDGE_CASE_KEYS = {
  "only the sign bit differs": (plan) => plan.issueWith("negated-primary"),
  "the identity point": (plan) => plan.issueWith("identity"),
} satisfies Record<string, DeclareKey>;

/** Values of a key member that decode to no key and name none. */
export const UNREADABLE_KEYS = {
  missing: undefined,
  empty: "",
  unknown: "a",
  constructor: "constructor",
  null: null,
  "a number": 1,
  "an array": [],
  "an object": {},
};
