import type { ArrayShape } from "../../../arbitraries/checks/array-shapes.js";
import {
  insertSurroundingItems,
  LONG_ARRAYS,
  listShortArraySteps,
  SHORT_ARRAYS,
} from "../../../arbitraries/checks/array-shapes.js";
import { EXACT_MATCH_HINT } from "../../../arbitraries/checks/equals-features.js";
import {
  listEquivalents,
  listNearMissEdits,
  NEAR_MISSES,
  type StringEdit,
} from "../../../arbitraries/checks/near-misses.js";
import {
  defineEditFeature,
  defineFeature,
  type Feature,
  type FeatureInfo,
  selectRows,
} from "../../../arbitraries/feature.js";
import type { PlanEdit } from "../../../arbitraries/plan.js";
import type { BadgePlan } from "../badge-plan.js";
import { BADGE_CLAUSES } from "./clauses.js";

const clause = BADGE_CLAUSES.trust;
const violatedCheck = "issuer_not_trusted";

export const OTHER_DID = "did:web:other.example";

/** Other well-formed DIDs on reserved hosts. */
export const NEAR_DIDS: Record<string, StringEdit> = {
  "a path after it": (did) => `${did}:a`,
  ...selectRows(NEAR_MISSES, "a domain after it"),
  "a port after it": (did) => `${did}%3A1`,
  "a dot after it": (did) => `${did}.`,
  "a subdomain": (did) => did.replace(/issuer/i, "a.$&"),
  "a letter before the host": (did) => did.replace(/issuer/i, "a$&"),
  "another DID before it": (did) => `${OTHER_DID}:${did}`,
  "another letter case": (did) => did.replace(/issuer/i, "ISSUER"),
  "another method": (did) => did.replace(/^did:\w+/, "$&s"),
  "a dash for a dot": (did) => did.replace(".x", "-x"),
  "percent-encoded": (did) => did.replace("ssuer", "%73suer"),
  "another top-level domain": (did) => did.replace(".example", ".test"),
};

/** Trust list entries that no kid could match. */
const NEAR_ENTRIES: Record<string, StringEdit> = {
  ...selectRows(NEAR_MISSES, "a space after it", "a space before it", "a newline after it", "a NUL after it"),
  "a slash after it": NEAR_MISSES["a slash added or dropped"],
  "a fragment after it": (did) => `${did}#key-1`,
  "joined to another by a comma": (did) => `${did},${OTHER_DID}`,
  "a full-width letter": (did) => did.replace("ssuer", "\uff53suer"),
  ...selectRows(NEAR_MISSES, "in capitals"),
  "the host alone": (did) => did.replace(/^did:\w+:/, ""),
  "the method alone": (did) => did.replace(/^(did:\w+:).*/, "$1"),
  ...selectRows(NEAR_MISSES, "a wildcard"),
  "a wildcard host": () => "did:web:*",
};

function issueAsUntrusted(plan: BadgePlan, did: string, trusted: string[]): void {
  plan.trusted.splice(0, Infinity, ...trusted);
  plan.addIssuer(did, "other");
  plan.issueAs(did, "other");
}

export function replaceTrustedIssuer({ trusted, issuer }: BadgePlan, ...entries: string[]): void {
  trusted.splice(0, trusted.length, ...trusted.flatMap((did) => (did === issuer ? entries : [did])));
}

const createTrustListFeature = (info: Pick<FeatureInfo, "name" | "what" | "isExpensive">, variants: ArrayShape[]) =>
  defineFeature<BadgePlan, ArrayShape>({
    ...info,
    clause,
    hint: "Search the whole array, which has no order, and look keys up under the issuer.",
    variants,
    picks: [9999],
    specialCaseOf: () => (info.isExpensive ? listShortArraySteps("more-issuers") : []),
    edit(plan, shape, pick = 0) {
      insertSurroundingItems(plan.trusted, shape, pick, (hex) => `did:web:${hex}.example`);
      // Every second issuer has keys, under the same fragment as the real issuer's.
      const others = plan.trusted.filter((did, index) => did !== plan.issuer && (index + pick) % 2 === 0);
      for (const did of others.slice(0, 10)) plan.addIssuer(String(did), "other");
    },
  });

export const trustListFeatures: Feature<BadgePlan>[] = [
  createTrustListFeature(
    { name: "more-issuers", what: "whose issuer is one of several that are trusted" },
    SHORT_ARRAYS,
  ),
  createTrustListFeature(
    { name: "long-trust-list", what: "whose issuer is in a long trust list", isExpensive: true },
    LONG_ARRAYS,
  ),
  defineEditFeature<BadgePlan>({
    name: "similar-issuers",
    shrinkTargets: ["nearly-trusted-issuer"],
    what: "whose issuer is listed twice, or beside one like it",
    clause,
    hint: EXACT_MATCH_HINT,
    specialCaseOf: () => listShortArraySteps("more-issuers"),
    variants: [
      ({ trusted, issuer }) => trusted.push(issuer),
      ...Object.values(NEAR_DIDS).map((near) => (plan: BadgePlan) => {
        plan.trusted.unshift(near(plan.issuer));
        plan.addIssuer(near(plan.issuer), "other");
      }),
    ],
  }),
];

export const distrustFeatures: Feature<BadgePlan>[] = [
  defineFeature<BadgePlan>({
    name: "untrusted-issuer",
    violatedCheck,
    what: "from an issuer that has keys but is not trusted",
    clause,
    hint: "Require the issuer in trustedIssuers. Having its keys is not trust.",
    edit: (plan) => replaceTrustedIssuer(plan, OTHER_DID),
  }),
  defineFeature<BadgePlan>({
    name: "no-trusted-issuers",
    violatedCheck,
    what: "when no issuer is trusted",
    clause,
    hint: "An empty array trusts no one.",
    specialCaseOf: "untrusted-issuer",
    edit: ({ trusted }) => trusted.splice(0),
  }),
  defineEditFeature<BadgePlan>({
    name: "nearly-trusted-issuer",
    violatedCheck,
    what: "from an issuer that nearly equals a trusted one",
    clause,
    hint: EXACT_MATCH_HINT,
    specialCaseOf: "untrusted-issuer",
    variants: Object.fromEntries([
      ...Object.entries(NEAR_DIDS).map(([label, near]): [string, PlanEdit<BadgePlan>] => [
        `the issuer has ${label}`,
        (plan) => issueAsUntrusted(plan, near(plan.issuer), [plan.issuer]),
      ]),
      ...Object.entries({ ...NEAR_DIDS, ...NEAR_ENTRIES }).map(([label, near]): [string, PlanEdit<BadgePlan>] => [
        `the trusted entry: ${label}`,
        (plan) => replaceTrustedIssuer(plan, near(plan.issuer)),
      ]),
      [
        "the trusted entries: strings that a collation or a parser makes equal to it",
        (plan: BadgePlan) => replaceTrustedIssuer(plan, ...Object.values(listEquivalents(plan.issuer))),
      ],
      [
        "the trusted entries: strings that a hash, a pattern or a partial comparison makes equal to it",
        (plan: BadgePlan) => {
          // The edits change the path, so each host stays reserved. The variants above have the issuer as a prefix.
          const did = `${plan.issuer}:issuer`;
          const misses = Object.values(listNearMissEdits(did)).filter((miss) => miss && !miss.startsWith(did));
          issueAsUntrusted(plan, did, misses);
        },
      ],
    ]),
  }),
  defineEditFeature<BadgePlan>({
    name: "trusted-did-elsewhere",
    violatedCheck,
    what: "from an untrusted issuer, with a trusted DID somewhere else",
    clause,
    hint: "Look up the credential's issuer, and nothing else.",
    specialCaseOf: "untrusted-issuer",
    variants: {
      "as the subject": ({ payload }) => Object.assign(payload, { credentialSubject: { id: OTHER_DID } }),
      "as iss": ({ payload }) => Object.assign(payload, { iss: OTHER_DID }),
      "in the kid, and that DID signs": (plan) => {
        plan.addIssuer(OTHER_DID, "other");
        plan.header.kid = `${OTHER_DID}#${plan.fragment}`;
        plan.signer = "other";
      },
      "with the same key": (plan) => plan.addIssuer(OTHER_DID, plan.signer),
      "the issuer is its own subject": ({ payload, issuer }) =>
        Object.assign(payload, { credentialSubject: { id: issuer } }),
      "the payload lists its own issuer as trusted": ({ payload, issuer }) =>
        Object.assign(payload, { trustedIssuers: [issuer] }),
      "the issuer is named constructor": ({ payload }) => Object.assign(payload, { issuer: "constructor" }),
      "the issuer has no keys": ({ issuers, issuer }) => delete issuers[issuer],
    },
    prepare: (plan) => replaceTrustedIssuer(plan, OTHER_DID),
  }),
];
