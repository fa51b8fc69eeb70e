import { readFileSync } from "node:fs";

/** The first trusted key of the policy: its `jwk` and, for HMAC, its `secret`. */
export const [trustedKey] = JSON.parse(readFileSync(process.env.TRUSTFUZZ_POLICY, "utf8")).keys;
