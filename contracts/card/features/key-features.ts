import { CLAUSES, KEY_BYTES_HINT } from "../../../arbitraries/clauses.js";
import {
  BAD_SIGNATURE,
  defineEditFeature,
  defineFeature,
  type Feature,
  MAX_ROUNDS,
  pickCyclic,
  selectRows,
} from "../../../arbitraries/feature.js";
import type { KeyName } from "../../../arbitraries/plan.js";
import {
  EDGE_CASE_KEYS,
  SELF_SIGNED,
  UNREADABLE_KEYS,
  UNTRUSTED_KEY,
} from "../../../arbitraries/signed-json/declared-key.js";
import { CHOSEN_KEY_NAMES } from "../../../generators/keys/chosen-keys.js";
import { isPrimeOrderPoint } from "../../../oracles/algorithms/ed25519.js";
import { CA_TEST_1, decodeSpkiBase64, encodeSpkiBase64 } from "../anchors.js";
import type { CardPlan } from "../card-plan.js";
import { CARD_CLAUSES } from "./clauses.js";

const clause = CARD_CLAUSES.anchor;
const untrusted = { ...UNTRUSTED_KEY, clause };

/** Returns the first candidate that is a prime-order point, because any other key is open. */
function findPrimeOrderKey(anchor: string, candidate: (attempt: number) => string): string {
  for (let attempt = 1; ; attempt++) {
    const spki = candidate(attempt);
    if (spki !== anchor && isPrimeOrderPoint(decodeSpkiBase64(spki))) return spki;
  }
}
const withByte = (anchor: string, at: number) =>
  findPrimeOrderKey(anchor, (attempt) => encodeSpkiBase64(Buffer.from(decodeSpkiBase64(anchor).with(at, attempt))));
const withOtherCase = (anchor: string) =>
  findPrimeOrderKey(anchor, (attempt) =>
    anchor.replace(/[A-Za-z]/g, (letter, at: number) =>
      at >= 20 && at < 50 && (attempt >> (at - 20)) & 1 ? String.fromCharCode(letter.charCodeAt(0) ^ 0x20) : letter,
    ),
  );

const encodeDerBase64 = (prefix: string, ...parts: Buffer[]) =>
  Buffer.concat([Buffer.from(prefix, "hex"), ...parts]).toString("base64");
/** The base point of P-256, from SEC 2. */
const P256_POINT =
  "046b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c2964fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5";

export const KEY_FEATURES: Feature<CardPlan>[] = [
  defineFeature<CardPlan>({
    ...SELF_SIGNED,
    clause,
    // The key derives from the serial, so it can have edge-case bytes by chance.
    shrinkTargets: ["key-bytes"],
    edit: (plan) => plan.issueWith("other"),
  }),
  // The anchors are fixed, so such a key affects only the signature stage, which must pass.
  defineFeature<CardPlan, KeyName>({
    ...untrusted,
    name: "key-bytes",
    rounds: MAX_ROUNDS,
    what: "that declares, and is signed by, a key with unusual bytes that is no anchor",
    clause: CLAUSES.keyBytes,
    hint: KEY_BYTES_HINT,
    variants: CHOSEN_KEY_NAMES,
    edit: (plan, key) => plan.issueWith(key),
  }),
  defineEditFeature<CardPlan>({
    ...untrusted,
    name: "near-anchor",
    what: "whose key is nearly an anchor",
    hint: "Compare the whole key exactly: no prefix, no suffix, no case folding.",
    exposesKey: (edit) => edit === EDGE_CASE_KEYS["only the sign bit differs"],
    variants: {
      ...selectRows(EDGE_CASE_KEYS, "only the sign bit differs"),
      "the first byte differs": (plan) => plan.declareKey(withByte(plan.anchor, 0)),
      "a middle byte differs": (plan) => plan.declareKey(withByte(CA_TEST_1, 16)),
      "the base64 differs in letter case": (plan) => plan.declareKey(withOtherCase(plan.anchor)),
    },
  }),
  defineEditFeature<CardPlan>({
    ...untrusted,
    name: "anchor-named-elsewhere",
    what: "that declares a key that is no anchor, and names an anchor elsewhere",
    hint: "Pin payload.identity.public_key itself. signature.ca_key_id is not signed.",
    variants: {
      "in ca_key_id": (plan) => {
        plan.envelope.ca_key_id = plan.anchor;
      },
      "in ca_key_id, and the anchor signs": (plan) => {
        plan.envelope.ca_key_id = plan.anchor;
        plan.signer = "primary";
      },
      "the anchor signs": (plan) => {
        plan.signer = "primary";
      },
      "in an extension": (plan) => plan.extend({ identity: { public_key: plan.anchor }, public_key: plan.anchor }),
    },
    prepare: (plan) => plan.issueWith("second"),
  }),
  defineFeature<CardPlan>({
    ...untrusted,
    name: "small-order-key",
    what: "that declares the identity point as its key",
    clause: `${clause}. ${CLAUSES.curve}`,
    hint: "Whatever the signature stage says, the key is no anchor.",
    edit: EDGE_CASE_KEYS["the identity point"],
  }),
  defineFeature<CardPlan, (key: Buffer) => string>({
    ...untrusted,
    name: "key-not-ed25519",
    what: "whose key is not an Ed25519 SPKI",
    clause: "RFC 8410 3 and 4: the key is 44 bytes of DER, with the algorithm 1.3.101.112",
    hint: "Check the whole SPKI, not its last 32 bytes, and reject without throwing.",
    variants: {
      "the anchor's 32 bytes alone": (key) => encodeDerBase64("", key),
      empty: () => UNREADABLE_KEYS.empty,
      "not base64": () => "not a key!",
      "the anchor cut short": (key) => encodeSpkiBase64(key).slice(0, 40),
      "the anchor's header alone": (key) => encodeSpkiBase64(key).slice(0, 16),
      "the anchor's bytes as an X25519 key": (key) => encodeDerBase64("302a300506032b656e032100", key),
      "the anchor's bytes after zeros": (key) => encodeDerBase64("00".repeat(12), key),
      "the anchor's bytes in hex": (key) => key.toString("hex"),
      "an Ed448 key": (key) => encodeDerBase64("3043300506032b6571033a00", key, Buffer.alloc(25)),
      "a P-256 key": () => encodeDerBase64(`3059301306072a8648ce3d020106082a8648ce3d030107034200${P256_POINT}`),
      "the word constructor": () => UNREADABLE_KEYS.constructor,
    },
    picks: [1],
    edit(plan, spoil, keepsKeyId) {
      const text = spoil(plan.publicKey("primary"));
      plan.declareKey(text);
      plan.envelope.ca_key_id = pickCyclic([text, plan.anchor], keepsKeyId ?? 0);
    },
  }),
  defineFeature<CardPlan>({
    name: "other-anchor-signs",
    ...BAD_SIGNATURE,
    what: "that declares one anchor and is signed by the other",
    clause,
    hint: "Verify under the declared key alone, and pin both anchors.",
    edit: (plan) => plan.declareKey(CA_TEST_1),
  }),
];
