import { REQUEST_CHECK, TWO_HEADERS } from "../oracles/checks/request.js";
import { INPUT_PLACEHOLDER } from "../oracles/delivery.js";
import { defineFeature, type Feature } from "./feature.js";
import { type Plan, signAsAttacker } from "./plan.js";
import { createStep } from "./recipe.js";

type Fields = readonly string[];

const withScheme = (scheme: string): Fields => [`${scheme} ${INPUT_PLACEHOLDER}`];
const setFields = (plan: Plan, fields: Fields) => plan.setDelivery({ fields });

const SCHEME_CASES = { bearer: withScheme("bearer"), BEARER: withScheme("BEARER") };
const OTHER_SCHEMES: Record<string, Fields> = {
  Basic: withScheme("Basic"),
  "no scheme": [INPUT_PLACEHOLDER],
  Token: withScheme("Token"),
  "Digest, which is as long as Bearer": withScheme("Digest"),
  "a letter after Bearer": withScheme("Bearerx"),
  "a letter before Bearer": withScheme("xBearer"),
  "no space after Bearer": [`Bearer${INPUT_PLACEHOLDER}`],
};
const HEADER_PAIRS: Record<string, Fields> = {
  "the token is in the first": [...withScheme("Bearer"), "Bearer a"],
  "the token is in the second": ["Bearer a", ...withScheme("Bearer")],
};

/** The variants of an HTTP request. `isBearer`: the input goes in `Authorization: Bearer`, and not in another field. */
export function createRequestFeatures(isBearer: boolean): Feature<Plan>[] {
  return [
    defineFeature<Plan, [input: string, fields?: Fields]>({
      name: "no-credential",
      violatedCheck: REQUEST_CHECK,
      severity: "critical",
      what: "that is missing from the request",
      clause: "RFC 6750 3: a request without a credential is refused",
      hint: "Reject the request when the credential is absent. Do not verify it only if it is there.",
      variants: {
        [isBearer ? "no Authorization header" : "its field is absent"]: ["", []],
        [isBearer ? "nothing after the scheme" : "its field is empty"]: [""],
        "the word null": ["null"],
        "the word undefined": ["undefined"],
        ...(isBearer && { "an empty Authorization header": ["", [INPUT_PLACEHOLDER]] }),
      },
      edit(plan, [input, fields]) {
        plan.textEdits.push(() => input);
        plan.setDelivery({ fields });
      },
    }),
    defineFeature<Plan, Fields>({
      isApplicable: isBearer,
      name: "scheme-case",
      check: REQUEST_CHECK,
      what: "under the scheme Bearer in another letter case",
      clause: "RFC 9110 11.1: the name of an authentication scheme is case-insensitive",
      hint: "Compare the scheme without regard to letter case.",
      variants: SCHEME_CASES,
      edit: setFields,
    }),
    defineFeature<Plan, Fields>({
      isApplicable: isBearer,
      name: "other-scheme",
      violatedCheck: REQUEST_CHECK,
      what: "under another scheme than Bearer",
      clause: "RFC 6750 2.1: a bearer token follows the scheme Bearer and a space",
      hint: "Compare the whole scheme with Bearer before taking what follows it.",
      variants: OTHER_SCHEMES,
      edit: setFields,
    }),
    defineFeature<Plan, Fields>({
      isApplicable: isBearer,
      name: TWO_HEADERS,
      open: true,
      check: REQUEST_CHECK,
      what: "in one of two Authorization headers",
      clause: "Open: two Authorization headers, one of them valid",
      variants: HEADER_PAIRS,
      edit: setFields,
    }),
    defineFeature<Plan, [equivalentFeature: string, fields: Fields]>({
      isApplicable: isBearer,
      name: "forged-in-odd-request",
      violatedCheck: "signature",
      what: "that another key signed, in an unusual Authorization header",
      clause: "RFC 6750 3: a request without a valid token is refused",
      hint: "Reject a request whose header is not understood. Do not let it through unverified.",
      specialCaseOf: ([feature]) => [createStep("wrong-signer"), createStep(feature)],
      variants: Object.fromEntries(
        Object.entries({
          "scheme-case": SCHEME_CASES,
          "other-scheme": OTHER_SCHEMES,
          [TWO_HEADERS]: HEADER_PAIRS,
        }).flatMap(([feature, table]) => Object.entries(table).map(([label, fields]) => [label, [feature, fields]])),
      ),
      edit(plan, [, fields]) {
        signAsAttacker(plan);
        setFields(plan, fields);
      },
    }),
  ];
}
