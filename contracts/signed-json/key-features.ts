import { editAfterSigning } from "../../arbitraries/after-signing.js";
import {
  BAD_SIGNATURE,
  defineEditFeature,
  defineFeature,
  type Feature,
  selectRows,
} from "../../arbitraries/feature.js";
import { type KeyName, type PlanEdit, setInBody, signAsAttacker } from "../../arbitraries/plan.js";
import {
  EDGE_CASE_KEYS,
  SELF_SIGNED,
  UNREADABLE_KEYS,
  UNTRUSTED_KEY,
} from "../../arbitraries/signed-json/declared-key.js";
import { createKeyCodec, type KeyEncoding } from "../../oracles/codecs/public-key.js";
import {
  getAtPointer,
  getChildPointer,
  getLastToken,
  getParentPointer,
  type Pointer,
  walkJson,
} from "../../oracles/json/pointer.js";
import { isObject, isString } from "../../oracles/json/value.js";
import type { NamedKey } from "../contract-keys.js";
import type { ProfileFormat, ProfilePlan } from "./profile-format.js";

const KEY_CLAUSE = "The declared key must be one that the policy trusts, and must have made the signature";
const FORGERY_CLAUSE = "Only a trusted key's signature counts, whatever the credential says of keys and algorithms";

type Edit = PlanEdit<ProfilePlan>;

/** Features of the members that name a key. */
export function createDeclaredKeyFeatures({
  keys,
  trusted,
  keyMembers,
  profile,
  sample,
}: ProfileFormat): Feature<ProfilePlan>[] {
  const { declared, members } = keyMembers;
  const { keyId } = profile;
  const [, second] = trusted;
  const hasUnusualKeys = keys.algorithm.edgeCases !== undefined;
  const restore = (at: Pointer) => setInBody(at, getAtPointer(sample, at));
  const others = members.filter(({ at }) => declared && at !== declared.at);
  const declareOnly =
    (name: KeyName): Edit =>
    (plan) => {
      const { signer } = plan;
      plan.issueWith(name, trusted.find((key) => key.name === name)?.kid);
      plan.signer = signer;
    };
  const ifDeclared = (table: Record<string, Edit>) => (declared ? table : {});
  const hasOwnKid = keyId !== undefined && keyId.at !== declared?.at;
  const createUnreadableEdits = (at: Pointer, name: string) =>
    Object.fromEntries(
      Object.entries(UNREADABLE_KEYS).map(([label, value]) => [`${name}: ${label}`, setInBody(at, value)]),
    );
  const untrusted = { ...UNTRUSTED_KEY, clause: KEY_CLAUSE };

  return [
    defineFeature<ProfilePlan, NamedKey>({
      name: "other-trusted-key",
      check: "key",
      what: "that another of the trusted keys signed",
      clause: KEY_CLAUSE,
      hint: "Trust every key of the policy, and keep each key as bytes of a fixed length.",
      variants: Object.fromEntries(trusted.slice(1).map((key) => [keys.additionalKeys[key.name ?? "primary"], key])),
      edit: (plan, { name = "primary", kid }) => plan.issueWith(name, kid),
    }),
    defineEditFeature<ProfilePlan>({
      name: "key-misnamed",
      open: true,
      what: "that a trusted key signed, beside another declared key or key id",
      clause: "Open: another key id; a trusted key's signature beside another declared key",
      shrinkTargets: ["forged-with-odd-key"],
      variants: {
        ...ifDeclared({ "an untrusted key is declared": declareOnly("stranger") }),
        ...(second?.name && { "another trusted key is declared": declareOnly(second.name) }),
        ...(hasOwnKid && { "another key id": setInBody(keyId.at, "another") }),
      },
    }),
    defineEditFeature<ProfilePlan>({
      ...SELF_SIGNED,
      clause: KEY_CLAUSE,
      variants: declared ? [(plan) => plan.issueWith("stranger")] : [],
    }),
    defineEditFeature<ProfilePlan>({
      ...untrusted,
      name: "trusted-key-named-elsewhere",
      what: "that is self-signed, and names a trusted key in another member",
      hint: "Pin the very key that the signature is verified with.",
      variants: Object.fromEntries(
        [...others.map(({ at }) => [at]), ...(others.length > 1 ? [others.map(({ at }) => at)] : [])].map(
          (pointers): [string, Edit] => [
            `in ${pointers.map((at) => at.slice(1)).join(" and ")}`,
            (plan) => {
              plan.issueWith("stranger");
              for (const at of pointers) restore(at)(plan);
            },
          ],
        ),
      ),
    }),
    defineEditFeature<ProfilePlan>({
      ...untrusted,
      name: "near-trusted-key",
      what: "that is self-signed by a key which differs from a trusted one in a single bit, or is the identity point",
      hint: "Compare the whole key exactly: no prefix, and no key of small order.",
      // A user's key cannot be negated.
      variants: hasUnusualKeys
        ? ifDeclared(keys.hasUserKey ? selectRows(EDGE_CASE_KEYS, "the identity point") : EDGE_CASE_KEYS)
        : {},
    }),
    defineEditFeature<ProfilePlan>({
      name: "forged-with-odd-key",
      ...BAD_SIGNATURE,
      what: "that another key signed, with no usable key or key id",
      clause: FORGERY_CLAUSE,
      hint: "Reject when no key is found, without throwing. A failed lookup must not skip the check.",
      variants: {
        ...(declared && createUnreadableEdits(declared.at, "the key")),
        ...(hasOwnKid && createUnreadableEdits(keyId.at, "the key id")),
      },
      prepare: signAsAttacker,
    }),
  ];
}

/** A forgery with members that a verifier might treat as a reason to skip verification. */
export function createMisleadingMemberFeature({
  sample,
  profile,
  keys,
  keyMembers,
}: ProfileFormat): Feature<ProfilePlan> {
  const { at } = profile.signature;
  const getSiblingPointer = (name: string) =>
    getChildPointer(isObject(getAtPointer(sample, getParentPointer(at))) ? getParentPointer(at) : "", name);
  const named = [...walkJson(sample)].filter(
    ([pointer, value]) => isString(value) && pointer !== at && /alg|suite|scheme|type$/i.test(getLastToken(pointer)),
  );
  const isNew = (pointer: Pointer) => getAtPointer(sample, pointer) === undefined;
  const algorithmPointers = [
    ...named.slice(0, 4).map(([pointer]) => pointer),
    ...[getSiblingPointer("alg")].filter(isNew),
  ];
  const createSiblingKeyEdits = (name: string, encoding: KeyEncoding): [string, Edit][] =>
    isNew(getSiblingPointer(name))
      ? [
          [
            `${name} holds the signer's key`,
            (plan) =>
              setInBody(
                getSiblingPointer(name),
                (keyMembers.declared?.codec ?? createKeyCodec(keys.algorithm, encoding)).write(
                  plan.publicKey("stranger"),
                ),
              )(plan),
          ],
        ]
      : [];
  return defineEditFeature<ProfilePlan>({
    name: "forged-with-misleading-member",
    ...BAD_SIGNATURE,
    what: "that another key signed, beside a member that makes light of it",
    clause: FORGERY_CLAUSE,
    hint: "Take neither the algorithm nor the key from the credential.",
    variants: Object.fromEntries([
      ...algorithmPointers.flatMap((pointer): [string, Edit][] => [
        [`${pointer.slice(1)} is none`, setInBody(pointer, "none")],
        [
          `${pointer.slice(1)} is none, and the signature is empty`,
          (plan) => [setInBody(pointer, "none"), editAfterSigning(() => "", at)].map((edit) => edit(plan)),
        ],
        [`${pointer.slice(1)} is unknown`, setInBody(pointer, "a")],
        [`${pointer.slice(1)} is missing`, setInBody(pointer, undefined)],
      ]),
      ...[getSiblingPointer("verified")]
        .filter(isNew)
        .map((pointer): [string, Edit] => ["verified is true", setInBody(pointer, true)]),
      ...createSiblingKeyEdits("publicKey", "hex"),
      ...createSiblingKeyEdits("public_key", "hex"),
      ...createSiblingKeyEdits("jwk", "jwk"),
    ]),
    prepare: signAsAttacker,
  });
}
