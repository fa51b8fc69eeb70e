import { defineFeature } from "../../arbitraries/feature.js";
import { createShapeFeatures } from "../../arbitraries/json/shape-features.js";
import { ABSENCES, type MemberEdit, setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createStep } from "../../arbitraries/recipe.js";
import { isRawJson } from "../../arbitraries/serialization.js";
import { getFarOutsideBound } from "../../arbitraries/window/boundary-features.js";
import type { ContainsRule } from "../../oracles/checks/contains.js";
import { classifyTime, type Tolerance } from "../../oracles/checks/window.js";
import { createRfc3339Codec } from "../../oracles/codecs/rfc3339.js";
import { DAY, formatTime, type Instant, parseTime, SECOND } from "../../oracles/codecs/time.js";
import { getAtPointer, getLastToken, type Pointer } from "../../oracles/json/pointer.js";
import { isObject, isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import { createContainsCheck } from "../parts/checks.js";
import type { TokenPlan } from "../parts/compact-jws.js";
import type { Check } from "../parts/part.js";
import { BASE_CONTEXT, BASE_TYPE, CONTEXT_V2 } from "../vc-data-model.js";

const CLAUSE = "VC Data Model 1.1, 4.1, 4.3, 4.4 and 6.3.1: vc has the base context first, the base type and a subject";

/** The data model's terms, which a library may read in `vc` or in the payload. */
const TERMS = new Set(
  `@context context id type issuer holder issuancedate expirationdate validfrom validuntil credentialsubject credentialstatus
  credentialschema refreshservice termsofuse evidence proof verifiablecredential`.split(/\s+/),
);
const READ_IN_VC = ["@context", "type", "credentialSubject", "issuer", "id", "issuanceDate", "expirationDate"];

const TIME_TERMS = [
  ["issuanceDate", "nbf", "issued"],
  ["expirationDate", "exp", "expires"],
] as const;

/** The id of a member of `vc` that contradicts its claim. Another form of the same value, or an absent claim, has none. */
function getMismatchId(pointer: Pointer, value: Json, claimed: Json | undefined): string | undefined {
  const text = isObject(value) ? value.id : value;
  if (!isString(text) || !isString(claimed) || text === claimed) return undefined;
  if (pointer === "/vc/issuer") return "issuer-mismatch";
  if (pointer === "/vc/credentialSubject/id") return "subject-mismatch";
  const [time, claimedTime] = [parseTime(text), parseTime(claimed)];
  if (!time || !claimedTime) return undefined;
  const difference = time.instant - claimedTime.instant;
  return difference >= SECOND || difference <= -SECOND ? "date-mismatch" : undefined;
}

export const createBaselineCredential = (): JsonObject => ({
  "@context": [BASE_CONTEXT],
  credentialSubject: { role: "reviewer" },
  type: [BASE_TYPE],
});

/**
 * A library may read either a JWT claim or the corresponding member of `vc`. If they disagree, the claim's check is
 * decided only if the member also fails it, so this check runs first.
 */
export function createAgreementCheck(issuer: string, tolerance: Tolerance): Check<TokenPlan> {
  const toRfc3339 = (claim: Json | undefined) =>
    typeof claim === "number" && Number.isSafeInteger(claim) && Math.abs(claim) < 1e11
      ? formatTime(BigInt(claim) * SECOND)
      : undefined;
  const members: Record<string, [Pointer, (payload: JsonObject) => Json | undefined]> = {
    issuer: ["/vc/issuer", ({ iss }) => iss],
    "the subject's id": ["/vc/credentialSubject/id", ({ sub }) => sub],
    issuanceDate: ["/vc/issuanceDate", ({ nbf }) => toRfc3339(nbf)],
    expirationDate: ["/vc/expirationDate", ({ exp }) => toRfc3339(exp)],
    id: ["/vc/id", ({ jti }) => jti],
  };
  return {
    judge(context, payload) {
      for (const [pointer, claimed] of Object.values(members)) {
        const value = getAtPointer(payload, pointer);
        if (value !== undefined && value !== claimed(payload))
          context.addOptionalAcceptance(
            `${getLastToken(pointer)} in vc disagrees with its JWT claim`,
            getMismatchId(pointer, value, claimed(payload)),
          );
      }
      const named = getAtPointer(payload, "/vc/issuer/id") ?? getAtPointer(payload, "/vc/issuer");
      if (isString(named) && named !== payload.iss) {
        context.skipCheck("binding");
        if (named === issuer) context.skipCheck("iss");
      }
      for (const [term, claim, bound] of TIME_TERMS) {
        const member = getAtPointer(payload, `/vc/${term}`);
        const time = createRfc3339Codec().read(member ?? null);
        const side = time && classifyTime(bound, time, context.getClockRange(), tolerance);
        // A library that prefers the member may read one that is no RFC 3339 time in any way.
        if (member !== undefined && side !== "outside" && member !== toRfc3339(payload[claim]))
          context.skipCheck(claim);
        if (side === "outside" && claim === "exp" && payload.exp === undefined && !context.isSkipped("exp"))
          context.fail("vc", "there is no exp, and expirationDate in vc is not after the clock");
      }
    },
    features: () => [
      defineFeature<TokenPlan, (typeof members)[string]>({
        name: "agreeing-member",
        what: "with a member of vc that agrees with its JWT claim",
        clause: "VC Data Model 1.1, 6.3.1: a member that a claim stands for may stay in vc",
        hint: "Accept a member that repeats its claim.",
        variants: members,
        edit: ({ payload, beforeSigning }, [pointer, claimed]) =>
          beforeSigning.push(() => {
            const value = claimed(payload);
            // The placeholder of a duplicate member cannot be copied.
            if (isString(value) && !isRawJson(value)) setAtPointer(payload, pointer, value);
          }),
      }),
      defineFeature<TokenPlan, [Pointer, Json]>({
        open: true,
        name: "disagreeing-member",
        what: "with a member of vc that disagrees with its JWT claim",
        clause: "Open: JWT claims that disagree with members of vc",
        variants: {
          issuer: ["/vc/issuer", "did:example:other"],
          "the subject's id": ["/vc/credentialSubject/id", "did:example:other"],
          issuanceDate: ["/vc/issuanceDate", "5000-01-01T00:00:00Z"],
          expirationDate: ["/vc/expirationDate", "1975-01-01T00:00:00Z"],
        },
        edit: ({ payload }, [pointer, value]) => setAtPointer(payload, pointer, value),
      }),
      defineFeature<TokenPlan, (plan: TokenPlan) => Instant>({
        name: "expired-in-vc",
        violatedCheck: "vc",
        what: "that has no exp, and whose expirationDate has passed",
        clause: "VC Data Model 1.1, 4.8: a credential ceases to be valid at its expirationDate",
        hint: "If exp is absent, compare vc.expirationDate with the clock.",
        variants: {
          "a month ago": (plan) => getFarOutsideBound(plan, "expires"),
          "years ago": (plan) => getFarOutsideBound(plan, "expires") - 1000n * DAY,
        },
        edit(plan, getExpiry) {
          plan.setBound("issued", getExpiry(plan) - DAY);
          delete plan.payload.exp;
          setAtPointer(plan.payload, "/vc/expirationDate", formatTime(getExpiry(plan)));
        },
      }),
    ],
  };
}

/** The part of the check `vc` that is about the claim itself and the subject. */
const claimCheck: Check<TokenPlan> = {
  checks: { vc: "high" },
  minimalViolations: ["vc-missing"],
  judge(context, payload) {
    const { vc, sub } = payload;
    for (const name in payload)
      if (TERMS.has(name.toLowerCase())) context.addOptionalAcceptance(`${name} in the payload`);
    if (!isObject(vc)) return context.fail("vc", "vc is missing or not an object");
    for (const name in vc)
      if (TERMS.has(name.toLowerCase()) && !READ_IN_VC.includes(name))
        context.addOptionalAcceptance(`${name} in vc`, name === "credentialStatus" ? "unchecked-status" : undefined);
    const subject = vc.credentialSubject;
    if (subject === undefined && sub === undefined)
      return context.fail("vc", "there is neither credentialSubject nor sub");
    return isObject(subject) && Object.keys(subject).length > 0
      ? undefined
      : context.addOptionalRejection(
          "vc",
          "credentialSubject is missing, empty or not an object",
          subject === undefined || isObject(subject) ? "no-subject" : undefined,
        );
  },
  features: () => [
    defineFeature<TokenPlan, [Pointer, Json | undefined]>({
      open: true,
      name: "odd-credential",
      what: "with aud or credentialStatus, or with a subject that is missing or empty",
      clause: "Open: aud; credentialStatus; sub without credentialSubject; an empty subject",
      variants: {
        "no credentialSubject": ["/vc/credentialSubject", undefined],
        "an empty subject": ["/vc/credentialSubject", {}],
        aud: ["/aud", "did:example:other"],
        credentialStatus: ["/vc/credentialStatus", { id: "https://status.invalid/1", type: "StatusList2021Entry" }],
      },
      edit: ({ payload }, [pointer, value]) => setAtPointer(payload, pointer, value),
    }),
    ...createShapeFeatures<TokenPlan>({
      name: "vc",
      subject: "vc",
      violatedCheck: "vc",
      clause: CLAUSE,
      pointers: ["/vc"],
      apply: ({ payload }, edit) => edit(payload, "/vc"),
    }),
    defineFeature<TokenPlan, (vc: JsonObject) => JsonObject>({
      name: "vc-misplaced",
      violatedCheck: "vc",
      what: "that has no vc, and holds the credential somewhere else",
      clause: CLAUSE,
      hint: "Read the credential from the claim vc alone.",
      specialCaseOf: "vc-missing",
      variants: {
        "as the payload itself": (vc) => vc,
        "as vp": (vp) => ({ vp }),
        "in a presentation": (vc) => ({ vp: { verifiableCredential: [vc] } }),
      },
      edit({ payload }, relocate) {
        delete payload.vc;
        Object.assign(payload, relocate(createBaselineCredential()));
      },
    }),
    defineFeature<TokenPlan, [string, Pointer, string]>({
      name: "related-term",
      violatedCheck: "vc",
      what: "with a related type or context in place of the base one",
      clause: CLAUSE,
      hint: "Require the base type and the base context themselves.",
      specialCaseOf: ([general]) => [createStep(general, 1)],
      variants: {
        "a presentation's type": ["wrong-type", "/vc/type", "VerifiablePresentation"],
        "a particular type alone": ["wrong-type", "/vc/type", "UniversityDegreeCredential"],
        "the examples' context": ["wrong-context", "/vc/@context", "https://www.w3.org/2018/credentials/examples/v1"],
        "the DID context": ["wrong-context", "/vc/@context", "https://www.w3.org/ns/did/v1"],
      },
      edit: ({ payload }, [, pointer, term]) => setAtPointer(payload, pointer, [term]),
    }),
    defineFeature<TokenPlan, MemberEdit>({
      name: "no-subject",
      violatedCheck: "vc",
      what: "with neither credentialSubject nor sub",
      clause: CLAUSE,
      hint: "Require a subject, as credentialSubject or as sub.",
      variants: ABSENCES,
      edit({ payload }, edit) {
        edit(payload, "/vc/credentialSubject");
        delete payload.sub;
      },
    }),
  ],
};

function createArrayCheck(
  name: string,
  rule: Omit<ContainsRule, "check" | "bare">,
  keptItems: string[] = [],
): Check<TokenPlan> {
  const part = createContainsCheck<TokenPlan>(
    { ...rule, check: "vc", bare: "open" },
    { name, clause: CLAUSE, keptItems },
  );
  return { ...part, minimalViolations: [], suggestedSkipByFeature: {} };
}

/** The check `vc`. Its features keep the other `requiredTypes`, so that no rule masks a missing base type. */
export const createCredentialChecks = (requiredTypes: readonly string[]): Check<TokenPlan>[] => [
  createArrayCheck(
    "type",
    { at: "/vc/type", value: BASE_TYPE, others: "other-types" },
    requiredTypes.filter((type) => type !== BASE_TYPE),
  ),
  createArrayCheck("context", {
    at: "/vc/@context",
    value: BASE_CONTEXT,
    first: true,
    alternatives: [CONTEXT_V2],
    others: "other-contexts",
  }),
  claimCheck,
];
