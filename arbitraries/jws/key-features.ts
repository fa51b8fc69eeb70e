import type { Algorithm } from "../../oracles/algorithms/algorithm.js";
import { encodeMultikey, exportPem, exportSpkiDer } from "../../oracles/codecs/public-key.js";
import type { Json } from "../../oracles/json/value.js";
import { BAD_SIGNATURE, defineFeature, type Feature, filterRows } from "../feature.js";
import type { KeyName } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { createUnsignedCertificate } from "./certificate.js";
import type { HeaderPlan } from "./jws-plan.js";

export interface AdditionalKey {
  name: KeyName;
  kid: string;
  /** Describes the edge case in the key's bytes. */
  label: string;
}

/** Returns header members to set for `key`. An `undefined` value removes the member. */
type Hint = (key: Buffer) => Record<string, Json | undefined>;

const SIGNATURE_CLAUSE = "RFC 8725 3.8: the key must belong to the issuer, whatever the header says of keys";

const SECRET_IN_KID: Record<string, Hint> = {
  "the kid is the secret in base64url": (key) => ({ kid: key.toString("base64url") }),
};

export const setMembers = ({ header }: HeaderPlan, members: ReturnType<Hint>): void => {
  for (const [name, value] of Object.entries(members)) setAtPointer(header, `/${name}`, value);
};

/** Header members that embed a key or give its URL. */
export const createKeyHints = (algorithm: Algorithm) =>
  ({
    jwk: (key) => ({ jwk: algorithm.toJwk(key) }),
    x5c: (key) => ({ x5c: [createUnsignedCertificate(exportSpkiDer(algorithm, key)).toString("base64")] }),
    jku: () => ({ jku: "https://keys.invalid/jwks.json" }),
    x5u: () => ({ x5u: "https://keys.invalid/key.pem" }),
  }) satisfies Record<string, Hint>;

/** Features of the `kid` check, and headers that reference an untrusted key. */
export function createKeyFeatures(
  algorithm: Algorithm,
  additional: readonly AdditionalKey[],
  kidMayBeDid: boolean,
): Feature<HeaderPlan>[] {
  const { isSymmetric } = algorithm;
  // No certificate can hold a secret.
  const hints = filterRows<Hint>(createKeyHints(algorithm), (_, name) => !(isSymmetric && name === "x5c"));
  const withKid =
    (kid: Json | undefined, hint: Hint = () => ({})): Hint =>
    (key) => ({ ...hint(key), kid });
  const toDidKey = (key: Buffer) => `did:key:${encodeMultikey(algorithm, key)}#${encodeMultikey(algorithm, key)}`;
  const publicKeyForms: Record<string, Hint> = {
    "x5c with a bare SPKI": (key) => ({ x5c: [exportSpkiDer(algorithm, key).toString("base64")] }),
    "the kid is the key's PEM": (key) => ({ kid: exportPem(algorithm, key) }),
    ...(kidMayBeDid && { "the kid is the key's did:key": (key: Buffer) => ({ kid: toDidKey(key) }) }),
  };
  const createForgeryFeature = (name: string, what: string, hint: string, variants: Record<string, Hint>) =>
    defineFeature<HeaderPlan, Hint>({
      name,
      ...BAD_SIGNATURE,
      what,
      clause: SIGNATURE_CLAUSE,
      hint,
      variants,
      edit(plan, members) {
        plan.signer = "stranger";
        setMembers(plan, members(plan.publicKey("stranger")));
      },
    });

  return [
    defineFeature<HeaderPlan, AdditionalKey>({
      name: "other-trusted-key",
      check: "kid",
      what: "that another of the trusted keys signed",
      clause: "Any trusted key may sign, under its own kid",
      hint: "Look the kid up among all the trusted keys, and keep each key as bytes of a fixed length.",
      variants: Object.fromEntries(additional.map((key) => [key.label, key])),
      edit(plan, { name, kid }) {
        plan.signer = name;
        plan.header.kid = kid;
      },
    }),
    defineFeature<HeaderPlan, Json | undefined>({
      name: "kid-misleads",
      check: "kid",
      open: true,
      what: "that a trusted key signed under no kid, an unknown one or another key's",
      clause: "Open: kid is only a hint (RFC 7515 4.1.4)",
      shrinkTargets: ["forged-with-odd-kid"],
      variants: {
        none: undefined,
        unknown: "a",
        "the name constructor": "constructor",
        ...(additional[0] && { "another key's": additional[0].kid }),
      },
      edit: (plan, kid) => setMembers(plan, { kid }),
    }),
    defineFeature<HeaderPlan, Hint>({
      name: "key-hint",
      open: true,
      what: "with jwk, jku, x5u or x5c beside a trusted key's signature",
      clause: "Open: jwk, jku, x5u or x5c beside a trusted key's signature",
      shrinkTargets: ["key-in-header"],
      variants: hints,
      edit: (plan, members) => setMembers(plan, members(plan.publicKey("stranger"))),
    }),
    createForgeryFeature(
      "key-in-header",
      "that another key signed, which its header holds or points at",
      "Take no key from the token.",
      {
        ...hints,
        ...Object.fromEntries(
          Object.entries(hints).flatMap(([name, hint]) => [
            [`${name}, and no kid`, withKid(undefined, hint)],
            [`${name}, and an unknown kid`, withKid("a", hint)],
          ]),
        ),
        "a jwk that bears the kid": (key) => ({ jwk: { ...algorithm.toJwk(key), kid: "a" }, kid: "a" }),
        ...(isSymmetric ? SECRET_IN_KID : publicKeyForms),
      },
    ),
    createForgeryFeature(
      "forged-with-odd-kid",
      "that another key signed, under a kid that names no trusted key",
      "Reject when no key is found. A failed lookup must not skip the check.",
      {
        unknown: withKid("a"),
        none: withKid(undefined),
        empty: withKid(""),
        "the name constructor": withKid("constructor"),
        "the name __proto__": withKid("__proto__"),
        "a path": withKid("../a"),
        null: withKid(null),
        "a number": withKid(0),
        "an array": withKid([]),
        "an object": withKid({}),
      },
    ),
  ];
}
