import { defineFamily } from "../fault.js";
import type { JsonObject } from "../json.js";

export const CLOCK_FAULTS = defineFamily("clock", { extraFlags: ["--leeway", "0s"] }, [
  {
    name: "clock-default-leeway",
    description: "Keeps its library's leeway of 30 s for exp",
    override: (correct) => ({ isValidExpiry: (exp, now) => correct.isValidExpiry(exp, now - 30) }),
  },
  {
    name: "clock-local-time",
    description: "Compares nbf with local time, an hour ahead of UTC",
    settings: { extraFlags: [] },
    override: (correct) => ({ isValidNotBefore: (nbf, now) => correct.isValidNotBefore(nbf, now + 3600) }),
  },
  {
    name: "clock-early-expiry",
    description: "Rejects a token 30 s before it expires, as a client that refreshes early does",
    kind: "wrong-reject",
    override: (correct) => ({ isValidExpiry: (exp, now) => correct.isValidExpiry(exp, now + 30) }),
  },
  {
    name: "clock-read-at-startup",
    description: "Compares exp with the time at which the process started",
    override: (correct) => {
      const startTime = Date.now() / 1000;
      return { isValidExpiry: (exp) => correct.isValidExpiry(exp, startTime) };
    },
  },
  {
    name: "clock-cached-verdict",
    description: "Caches an accepted token, and does not check exp again",
    override: (correct) => {
      const claimsByToken = new Map<string, JsonObject>();
      return {
        verifyToken: async (text, parts) => {
          const claims = claimsByToken.get(text) ?? (await correct.verifyToken(text, parts));
          claimsByToken.set(text, claims);
          return claims;
        },
      };
    },
  },
]);
