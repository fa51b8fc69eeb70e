import { defineFamily } from "../fault.js";
import type { OpenInput } from "../open-inputs.js";
import { createParts } from "../parts.js";

/** Each open input, the verdict that `--expect` states, and the service's contrary behaviour. */
const VIOLATIONS: [OpenInput, "accept" | "reject", string][] = [
  ["no-exp", "reject", "Accepts a token without exp"],
  ["no-iat", "accept", "Requires iat"],
  ["no-sub", "reject", "Accepts a token without sub"],
  ["no-kid", "accept", "Requires kid"],
  ["unknown-kid", "reject", "Tries every key if kid is unknown"],
  ["other-typ", "reject", "Ignores typ"],
  ["future-iat", "accept", "Applies no leeway to iat"],
  ["duplicate-members", "reject", "Takes the last of duplicate members"],
];

export const EXPECT_FAULTS = defineFamily(
  "expect",
  {},
  VIOLATIONS.map(([id, verdict, behaviour]) => {
    const contraryVerdict = verdict === "accept" ? "reject" : "accept";
    return {
      name: `expect-${id}-${verdict}`,
      description: `${behaviour}, despite --expect ${id}=${verdict}`,
      kind: `wrong-${contraryVerdict}`,
      settings: { expect: { [id]: verdict } },
      override: (_, config) =>
        createParts({ ...config, options: { ...config.options, expect: { [id]: contraryVerdict } } }),
    };
  }),
);
