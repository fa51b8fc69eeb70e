import { DAY, SECOND } from "../oracles/codecs/time.js";
import { CLAUSES } from "./clauses.js";
import { defineFeature, type Feature } from "./feature.js";
import type { Plan, PlanEdit } from "./plan.js";
import { createStep } from "./recipe.js";
import { flipBit } from "./signatures/alterations.js";
import { getBoundNearClock } from "./window/boundary-features.js";
import { EXPIRY_PROBE_LIFETIME } from "./window/system-clock-window.js";

const common = {
  hasPrimer: true,
  clause: CLAUSES.memory,
  hint: "Cache nothing under an id, a signature or a key's name. Only the whole input and the clock fix an answer.",
};

/**
 * An edit that makes a valid credential fail `check` and keeps its id. `equivalentFeature` is the feature that does the
 * same without a primer.
 */
export type CacheProbe<P> = [equivalentFeature: string, check: string, alter: PlanEdit<P>];

/** For a cache whose key is a prefix of the signature. */
export const SIGNATURE_END_PROBE: Record<string, CacheProbe<Plan>> = {
  "the end of the signature changed": [
    "signature-bit-flipped",
    "signature",
    (plan) => plan.signatureEdits.push((bytes) => flipBit(8 * bytes.length - 16, 1)(bytes, 0, bytes)),
  ],
};

/** Both requests send the same credential: the baseline at the primer's clock, with an early expiry. */
function expireAfterPrimer(plan: Plan): void {
  const expiry = getBoundNearClock(plan, "expires", "outside", 0n, SECOND);
  const [caseClock, primerClock] = [plan.clock, expiry - EXPIRY_PROBE_LIFETIME];
  plan.primerClock = primerClock;
  plan.setClock(primerClock);
  plan.setBound("issued", primerClock - (caseClock - plan.getBaselineBound("issued")));
  plan.setBound("expires", expiry);
  if (!plan.isPrimer) plan.setClock(caseClock);
}

/** Pairs of cases that reveal a verifier's cache. `expiry` is the check's name, if credentials expire. */
export function createCacheFeatures<P extends Plan>(
  expiry: string | undefined,
  probes: Record<string, CacheProbe<P>>,
  appended: Record<string, CacheProbe<P>>,
): Feature<P>[] {
  const variants: Record<string, CacheProbe<P>> = {
    ...probes,
    "the same content with another signature": [
      "wrong-signer",
      "signature",
      (plan) => Object.assign(plan, { signer: "stranger" }),
    ],
  };
  if (expiry) variants["signed again, expired"] = ["expired", expiry, (plan) => plan.expire()];
  Object.assign(variants, appended);
  return [
    defineFeature<P, CacheProbe<P>>({
      ...common,
      name: "after-valid-twin",
      violatedCheck: ([, check]) => check,
      what: "that is invalid, after seeing its valid counterpart",
      variants,
      specialCaseOf: ([equivalentFeature]) => [createStep(equivalentFeature)],
      edit: (plan, [, , alter]) => plan.isPrimer || alter(plan),
    }),
    defineFeature<P, CacheProbe<P>>({
      ...common,
      name: "after-invalid-twin",
      what: "after seeing an invalid copy of it",
      variants,
      specialCaseOf: ([equivalentFeature]) => [createStep(equivalentFeature)],
      edit: (plan, [, , alter]) => plan.isPrimer && alter(plan),
    }),
    defineFeature<P>({
      ...common,
      isApplicable: !!expiry,
      name: "seen-while-valid",
      violatedCheck: expiry,
      movesClock: true,
      what: "that has expired, after seeing it while it was valid",
      hint: "End a cached acceptance at the credential's expiry, and cache under nothing but the whole input.",
      specialCaseOf: () => [createStep("expired"), createStep("after-valid-twin")],
      edit(plan) {
        if (plan.usesSystemClock) return expireAfterPrimer(plan);
        plan.expire();
        plan.primerClock = plan.span.from - 60n * DAY;
        if (plan.isPrimer) plan.setClock(plan.primerClock);
      },
    }),
  ];
}
