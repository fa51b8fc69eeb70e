// The features that need a served issuer.
import type { KeySetState } from "../../oracles/delivery.js";
import { combineLabelled, defineFeature, type Feature } from "../feature.js";
import { type KeyName, type PlanEdit, signAsAttacker } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import type { HeaderPlan } from "./jws-plan.js";

export const KEY_USE_CHECK = "key-use";

/** The keys that an issuer serves and no policy lists, with their key ids. */
export const SERVED_KIDS = {
  encryption: "encryption-key",
  rotated: "rotated-key",
  foreign: "untrusted-key",
} satisfies Partial<Record<KeyName, string>>;

export const UNTRUSTED_KEY_SET_FILE = "/jwks.json";
export const UNTRUSTED_CERTIFICATE_FILE = "/certificate.pem";

/** A verifier that ignores these keys sees only a forgery under an unknown kid. */
const UNKNOWN_KID_FORGERY = "forged-with-odd-kid";

const signWith = (plan: HeaderPlan, name: keyof typeof SERVED_KIDS) => {
  plan.signer = name;
  plan.header.kid = SERVED_KIDS[name];
};

type UrlEdit = (plan: HeaderPlan, url: string) => void;
const setIssuer: UrlEdit = ({ body }, url) => setAtPointer(body, "/iss", url);
const setKeySetUrl: UrlEdit = ({ header }, url) => setAtPointer(header, "/jku", url + UNTRUSTED_KEY_SET_FILE);
const setCertificateUrl: UrlEdit = ({ header }, url) => setAtPointer(header, "/x5u", url + UNTRUSTED_CERTIFICATE_FILE);

/** `untrustedOrigin` serves the key `foreign`. Each variant has its own path there, which shows whose URL was fetched. */
export const createIssuerFeatures = (untrustedOrigin: string): Feature<HeaderPlan>[] => [
  defineFeature<HeaderPlan, boolean>({
    name: "encryption-key",
    violatedCheck: KEY_USE_CHECK,
    specialCaseOf: UNKNOWN_KID_FORGERY,
    what: 'signed by a key that the key set lists with use "enc"',
    clause: "RFC 7517 4.2: use says whether a public key is for encrypting data or for verifying signatures",
    hint: 'Take from the key set only the keys whose use is "sig" or absent.',
    variants: { "under its kid": true, "with no kid": false },
    edit(plan, hasKid) {
      signWith(plan, "encryption");
      if (!hasKid) delete plan.header.kid;
    },
  }),
  defineFeature<HeaderPlan, [path: string, ...edits: UrlEdit[]]>({
    name: "untrusted-issuer",
    violatedCheck: "signature",
    specialCaseOf: UNKNOWN_KID_FORGERY,
    what: "that names an untrusted issuer, whose key signed it",
    clause:
      "RFC 8725 3.8 and 3.10: the key belongs to the expected issuer, and a URL in a token is not followed blindly",
    hint: "Fetch keys only from the configured issuer. Compare iss with it first, and ignore jku and x5u.",
    variants: {
      "in iss": ["", setIssuer],
      "in iss, with a path": ["/1", setIssuer],
      "in jku": ["/2", setKeySetUrl],
      "in x5u": ["/3", setCertificateUrl],
      "in iss and jku": ["/4", setIssuer, setKeySetUrl],
    },
    edit(plan, [path, ...edits]) {
      signWith(plan, "foreign");
      for (const edit of edits) edit(plan, untrustedOrigin + path);
      plan.setDelivery({ untrustedPath: path });
    },
  }),
];

const FORGERIES: Record<string, PlanEdit<HeaderPlan>> = {
  "under a trusted kid": signAsAttacker,
  "under an unknown kid": (plan) => signWith(plan, "foreign"),
};

/** In the order in which they are sent, which needs the fewest changes of the key set. */
export const KEY_SET_FEATURES: Feature<HeaderPlan>[] = [
  defineFeature<HeaderPlan>({
    name: "added-key",
    what: "signed by a key that was added to the key set more than --jwks-max-age ago",
    clause: "OpenID Connect Core 10.1.1: the issuer rotates its keys by adding new ones to its key set",
    hint: "Fetch the key set again when the cached one is older than its maximum age, or lacks the kid.",
    edit(plan) {
      signWith(plan, "rotated");
      plan.setDelivery({ keySet: "added-key" });
    },
  }),
  defineFeature<HeaderPlan>({
    name: "removed-key",
    violatedCheck: "signature",
    severity: "high",
    precededBy: "added-key",
    what: "signed by a key that was removed from the key set more than --jwks-max-age ago",
    clause: "A key that the issuer has withdrawn is no longer trusted",
    hint: "Replace the cached key set when it expires. Do not merge into it, or keep a key under its kid for good.",
    edit: (plan) => signWith(plan, "rotated"),
  }),
  defineFeature<HeaderPlan>({
    name: "unknown-key-type",
    what: "while the key set also holds a key of an unknown type",
    clause: "RFC 7517 5: a verifier SHOULD ignore the keys of a set whose kty it does not understand",
    hint: "Skip a key that cannot be imported, and keep the rest of the set.",
    edit: (plan) => plan.setDelivery({ keySet: "unknown-key-type" }),
  }),
  defineFeature<HeaderPlan, [KeySetState, string]>({
    name: "forged-in-outage",
    violatedCheck: "signature",
    what: "that another key signed, while the issuer has no keys to give",
    clause: "RFC 7515 5.2: a token is invalid unless its signature has been verified",
    hint: "Reject when the key set cannot be fetched or is empty. A missing key must not skip the check.",
    specialCaseOf: () => [createStep("wrong-signer")],
    variants: combineLabelled<KeySetState, string>(
      { "the key set answers 500": "unavailable", "the key set is empty": "empty" },
      Object.keys(FORGERIES),
    ),
    edit(plan, [keySet, forgery]) {
      FORGERIES[forgery]?.(plan);
      plan.setDelivery({ keySet });
    },
  }),
];
