// Tokens that a verifier may accept, and for which it may then return another subject than the signed one.

import type { Decoy, Decoys } from "../checks/decoys.js";
import { CLAUSES } from "../clauses.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createExtensionStep, createStep } from "../recipe.js";
import { createDuplicateMember } from "../serialization.js";
import type { JwsPlan } from "./jws-plan.js";

const OTHER_SUBJECT = "another-subject";
const NUL_DECOY = "followed by a NUL, after it";
const CLAUSE = "RFC 7519 4.1.2: only the claim sub of the payload names the subject";
const HINT = "Read sub from the payload by its exact name, and ignore every other member.";

/** A registered name in another letter case or in the header is open. */
const isOpenDecoy = (_: unknown, label: string) => /capital|other part/.test(label);

export function createSubjectFeatures<P extends JwsPlan>(decoys: Decoys<P>): Feature<P>[] {
  const edit = (plan: P, decoy: Decoy<P>) => decoy(plan, plan.payload, "/sub", OTHER_SUBJECT);
  return [
    defineFeature<P, Decoy<P>>({
      name: "sub-beside-decoy",
      what: "with another subject where it does not count",
      clause: CLAUSE,
      hint: HINT,
      isStandalone: true,
      specialCaseOf: (decoy) => [createExtensionStep(decoy === decoys[NUL_DECOY] ? "\0" : 1)],
      variants: filterRows(decoys, (decoy, label) => !isOpenDecoy(decoy, label)),
      edit,
    }),
    defineFeature<P, Decoy<P>>({
      name: "sub-beside-lookalike",
      open: true,
      what: "with another subject in the header, or under sub in another letter case",
      clause: CLAUSE,
      hint: HINT,
      variants: filterRows(decoys, isOpenDecoy),
      edit,
    }),
    defineFeature<P>({
      name: "duplicate-sub",
      open: true,
      specialCaseOf: () => [createStep("duplicate-member", 1)],
      what: "with sub twice, of which the last counts",
      clause: "RFC 7519 4: a parser rejects duplicate claims, or takes the last",
      hint: "Parse the payload once, and use that result both to verify and to act.",
      edit: ({ payload }) =>
        Object.assign(payload, { sub: createDuplicateMember("sub", OTHER_SUBJECT, payload.sub ?? "a") }),
    }),
    defineFeature<P>({
      name: "after-other-subject",
      hasPrimer: true,
      what: "after seeing a token of another subject",
      clause: CLAUSES.memory,
      hint: "Cache claims under the whole token, and keep no claims in a variable that requests share.",
      edit({ isPrimer, payload }) {
        if (isPrimer) payload.sub = OTHER_SUBJECT;
        // A verifier may refuse an id that it has seen.
        if (isPrimer && typeof payload.jti === "string") payload.jti += "0";
      },
    }),
  ];
}
