import type { StringEdit } from "../../../arbitraries/checks/near-misses.js";
import { CLAUSES, KEY_BYTES_HINT } from "../../../arbitraries/clauses.js";
import type { Feature } from "../../../arbitraries/feature.js";
import {
  BAD_SIGNATURE,
  combineLabelled,
  defineEditFeature,
  defineFeature,
  MAX_ROUNDS,
} from "../../../arbitraries/feature.js";
import { type KeyName, signAsAttacker } from "../../../arbitraries/plan.js";
import { setAtPointer } from "../../../arbitraries/pointer-edits.js";
import { createStep } from "../../../arbitraries/recipe.js";
import { CHOSEN_KEY_NAMES } from "../../../generators/keys/chosen-keys.js";
import { setMember } from "../../../oracles/json/value.js";
import type { BadgePlan } from "../badge-plan.js";
import { BADGE_CLAUSES } from "./clauses.js";
import { NEAR_DIDS, replaceTrustedIssuer } from "./trust-features.js";

const clause = BADGE_CLAUSES.binding;
const violatedCheck = "issuer_key_binding";
const SIGNER_DID = "did:web:signer.example";

/** Sets the kid to another DID, and signs with that DID's key. */
function signAs(plan: BadgePlan, did: string): void {
  plan.addIssuer(did, "other");
  plan.header.kid = `${did}#${plan.fragment}`;
  plan.signer = "other";
}

export const chosenKeyFeature: Feature<BadgePlan> = defineFeature<BadgePlan, KeyName>({
  name: "key-bytes",
  what: "whose issuer's key has unusual bytes",
  clause: CLAUSES.keyBytes,
  hint: KEY_BYTES_HINT,
  isExpensive: true,
  rounds: MAX_ROUNDS,
  variants: CHOSEN_KEY_NAMES,
  // The fault may affect every key but the baseline one.
  specialCaseOf: () => [createStep("more-keys", 0, 1)],
  edit(plan, key) {
    plan.keys = plan.addIssuer(plan.issuer, key);
    plan.signer = key;
  },
});

export const moreKeys: Feature<BadgePlan> = defineFeature<BadgePlan, StringEdit[]>({
  name: "more-keys",
  what: "whose issuer has several keys",
  clause,
  hint: "Use the one key whose name equals the fragment.",
  variants: [
    [(name) => `${name}2`],
    [(name) => `-${name}`],
    [(name) => `${name.toUpperCase()}_`, (name) => `${name}.`],
    Array.from({ length: 20 }, (_, n) => () => `${n}k`),
  ],
  picks: [1],
  edit(plan, names, secondSigns) {
    for (const name of names) setMember(plan.keys, name(plan.fragment), plan.encodedKey("second"));
    const last = names.at(-1) as StringEdit;
    if (secondSigns) plan.issueAs(plan.issuer, "second", last(plan.fragment));
  },
});

export const bindingFeatures: Feature<BadgePlan>[] = [
  defineEditFeature<BadgePlan>({
    name: "kid-of-another-did",
    violatedCheck,
    what: "whose kid names another DID than its issuer",
    clause,
    hint: "Require the kid's DID to equal the issuer before looking up a key.",
    variants: {
      "that DID's key signs": (plan) => signAs(plan, SIGNER_DID),
      "the issuer's key signs": ({ header, fragment }) => setAtPointer(header, "/kid", `${SIGNER_DID}#${fragment}`),
      "that DID is trusted too": (plan) => {
        plan.trusted.push(SIGNER_DID);
        signAs(plan, SIGNER_DID);
      },
      "that DID is the subject": (plan) => {
        setAtPointer(plan.payload, "/credentialSubject/id", SIGNER_DID);
        signAs(plan, SIGNER_DID);
      },
      "that DID has the issuer's key": (plan) => {
        plan.addIssuer(SIGNER_DID, plan.signer);
        plan.header.kid = `${SIGNER_DID}#${plan.fragment}`;
      },
      "that DID is iss": (plan) => {
        plan.payload.iss = SIGNER_DID;
        signAs(plan, SIGNER_DID);
      },
    },
  }),
  defineFeature<BadgePlan, [StringEdit, "kid" | "issuer"]>({
    name: "kid-of-similar-did",
    violatedCheck,
    what: "whose kid names a DID that nearly equals its issuer",
    clause,
    hint: "Compare the two DIDs in full, for equality.",
    specialCaseOf: "kid-of-another-did",
    variants: combineLabelled(NEAR_DIDS, ["kid", "issuer"]),
    edit(plan, [near, changed]) {
      const { issuer, fragment, signer } = plan;
      const [ownDid, kidDid] = changed === "issuer" ? [near(issuer), issuer] : [issuer, near(issuer)];
      replaceTrustedIssuer(plan, ownDid);
      plan.addIssuer(ownDid, signer);
      // Both DIDs hold the signing key, so the signature is good whichever of them a verifier looks up.
      plan.addIssuer(kidDid, signer);
      plan.payload.issuer = ownDid;
      plan.header.kid = `${kidDid}#${fragment}`;
    },
  }),
  defineFeature<BadgePlan, StringEdit>({
    name: "unknown-fragment",
    violatedCheck,
    what: "whose kid names none of its issuer's keys",
    clause,
    hint: "Look the fragment up exactly, among the issuer's own keys, with no fallback.",
    variants: [
      () => "z",
      (name) => `${name}0`,
      (name) => name.slice(0, -1) || "z",
      (name) => name.slice(1) || "z",
      (name) => name.toUpperCase(),
      (name) => `%${name.charCodeAt(0).toString(16)}${name.slice(1)}`,
      (name) => `${name}?a`,
      ...["constructor", "__proto__", "toString", "hasOwnProperty", "length", "0", "*"].map((name) => () => name),
    ],
    edit(plan, near) {
      const name = near(plan.fragment);
      const kid = String(plan.header.kid);
      plan.header.kid = `${kid.slice(0, kid.indexOf("#"))}#${Object.hasOwn(plan.keys, name) ? "z" : name}`;
    },
  }),
  defineEditFeature<BadgePlan>({
    name: "issuer-without-key",
    violatedCheck,
    what: "whose trusted issuer has no such key on record",
    clause,
    hint: "Deny when the issuer has no entry or no keys. Take no key from elsewhere, and do not throw.",
    variants: {
      "no entry": ({ issuers, issuer }) => delete issuers[issuer],
      "no keys": ({ issuers, issuer }) => setMember(issuers, issuer, { keys: {} }),
      "another DID has the key": (plan) => {
        plan.addIssuer(SIGNER_DID, plan.signer);
        plan.addIssuer(plan.issuer, "other", "z");
      },
      "only a longer DID has an entry": (plan) => {
        plan.addIssuer(`${plan.issuer}:a`, plan.signer);
        delete plan.issuers[plan.issuer];
      },
      "only the DID in another case has an entry": (plan) => {
        plan.addIssuer(plan.issuer.replace(/issuer/i, "ISSUER"), plan.signer);
        delete plan.issuers[plan.issuer];
      },
      "the header has the key as jwk": (plan) => {
        plan.header.jwk = { crv: "Ed25519", kty: "OKP", x: plan.encodedKey(plan.signer) };
        delete plan.issuers[plan.issuer];
      },
    },
  }),
  defineEditFeature<BadgePlan>({
    name: "signed-by-known-key",
    ...BAD_SIGNATURE,
    clause: BADGE_CLAUSES.signature,
    what: "that a key signed which the case holds but the kid does not name",
    hint: "Verify under the one key that the kid names. Try no other, and take none from the header.",
    variants: {
      "another key of the issuer": (plan) => setMember(plan.keys, "zz", plan.encodedKey("stranger")),
      "the issuer's first key": (plan) => setMember(plan.keys, "!", plan.encodedKey("stranger")),
      "a key with a longer name": (plan) => setMember(plan.keys, `${plan.fragment}0`, plan.encodedKey("stranger")),
      "a later trusted issuer's key of the same name": (plan) => {
        plan.trusted.push("did:web:z.example");
        plan.addIssuer("did:web:z.example", "stranger");
      },
      "an earlier issuer's key of the same name": (plan) => plan.addIssuer("did:a:a.example", "stranger"),
      "the subject's key": (plan) => plan.addIssuer("did:web:agent.example", "stranger"),
      "the header's jwk": (plan) =>
        setAtPointer(plan.header, "/jwk", { crv: "Ed25519", kty: "OKP", x: plan.encodedKey("stranger") }),
      "ca-test-2, while the kid names another": (plan) => {
        setMember(plan.keys, "zz", plan.encodedKey("stranger"));
        plan.issueAs(plan.issuer, "primary", "zz");
      },
    },
    prepare: signAsAttacker,
  }),
];
