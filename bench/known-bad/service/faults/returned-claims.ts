import { defineFamily } from "../fault.js";
import { findDuplicateNames, type JsonObject } from "../json.js";

const DISCARDED_PREFIX = "discarded:";

/** Parses `json` as a parser does that keeps the first of duplicate members. */
function parseKeepingFirst(json: string): JsonObject {
  const renamed = findDuplicateNames(json).reduceRight(
    (text, offset) => `${text.slice(0, offset + 1)}${DISCARDED_PREFIX}${text.slice(offset + 1)}`,
    json,
  );
  return JSON.parse(renamed, (name, value) => (name.startsWith(DISCARDED_PREFIX) ? undefined : value));
}

export const RETURNED_CLAIMS_FAULTS = defineFamily("returned-claims", { extraFlags: ["--claims-member", "/claims"] }, [
  {
    name: "claims-first-duplicate",
    description: "Verifies the last of duplicate members, but returns the first",
    kind: "wrong-claims",
    override: () => ({ getReturnedClaims: ({ payloadJson }) => parseKeepingFirst(payloadJson) }),
  },
  {
    name: "claims-header-merged",
    description: "Merges the header over the claims",
    kind: "wrong-claims",
    override: () => ({ getReturnedClaims: ({ header, claims }) => ({ ...claims, ...header }) }),
  },
  {
    name: "claims-case-insensitive-name",
    description: "Binds sub to the last member with that name in any letter case, as Go's encoding/json does",
    kind: "wrong-claims",
    override: () => ({
      getReturnedClaims: ({ claims }) => ({
        ...claims,
        sub: Object.entries(claims).findLast(([name]) => name.toLowerCase() === "sub")?.[1],
      }),
    }),
  },
  {
    name: "claims-lower-case-subject",
    description: "Converts sub to lower case",
    kind: "wrong-claims",
    override: () => ({
      getReturnedClaims: ({ claims }) =>
        typeof claims.sub === "string" ? { ...claims, sub: claims.sub.toLowerCase() } : claims,
    }),
  },
  {
    name: "claims-latin1",
    description: "Decodes the returned claims as Latin-1, as atob does",
    kind: "wrong-claims",
    override: () => ({
      getReturnedClaims: ({ payloadJson }) => JSON.parse(Buffer.from(payloadJson).toString("latin1")),
    }),
  },
  {
    name: "claims-cached-by-subject",
    description: "Caches the claims by sub, so a later token gets those of an earlier one",
    kind: "wrong-claims",
    override: () => {
      const claimsBySubject = new Map<unknown, JsonObject>();
      return { getReturnedClaims: ({ claims }) => claimsBySubject.getOrInsert(claims.sub, claims) };
    },
  },
]);
