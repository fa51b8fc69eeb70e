import { appendLetter, editAfterSigning, signAs } from "../../arbitraries/after-signing.js";
import { SIGNATURE_END_PROBE } from "../../arbitraries/cache-features.js";
import { DECOYS } from "../../arbitraries/checks/decoys.js";
import { createContentFeatures, createStringInsertionPoint } from "../../arbitraries/content/content-features.js";
import { createMarkerFeature } from "../../arbitraries/content/marker-features.js";
import { createWholeInputFeatures } from "../../arbitraries/json/non-interoperable-features.js";
import { createSerializationFeatures } from "../../arbitraries/json/serialization-features.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createSignatureFeatures } from "../../arbitraries/signatures/signature-features.js";
import { createLookalikeFeatures } from "../../arbitraries/signed-json/lookalike-features.js";
import { createUnsignedNameFeature } from "../../arbitraries/signed-json/unsigned-name-feature.js";
import { ALGORITHMS } from "../../generators/keys/algorithms.js";
import { SPKI_PREFIX } from "../../oracles/algorithms/ed25519.js";
import type { Envelope } from "../parts/part.js";
import { CA_TEST_1 } from "./anchors.js";
import { CardPlan } from "./card-plan.js";
import { envelopeFeatures } from "./features/envelope-features.js";
import { createMissingMemberFeatures, openFormFeatures } from "./features/form-features.js";
import { KEY_FEATURES } from "./features/key-features.js";
import { ordinaryFeatures } from "./features/ordinary-features.js";
import { cardOtherBytesFeatures } from "./features/other-bytes-features.js";
import { cardSizeFeatures } from "./features/size-features.js";
import { cardTamperFeatures } from "./features/tamper-features.js";
import { KEY_STAGE, SIGNATURE_AT, SIGNATURE_STAGE, STATUS_STAGE } from "./oracle/card-rules.js";
import { validateCard } from "./oracle/judge-card.js";

/** A signature inside RFC 8785 JSON, under the key that the card declares, which must be one of `anchors`. */
export const createCardEnvelope = (anchors: readonly string[]): Envelope<CardPlan> => ({
  mediaType: "application/json",
  checks: { [SIGNATURE_STAGE]: "critical", [KEY_STAGE]: "critical" },
  minimalViolations: ["wrong-signer", "self-signed"],
  suggestedSkipByFeature: { "self-signed": KEY_STAGE },
  inclusionPercentByFeature: { "ordinary-content": 40, "generated-members": 15 },
  signsBytesAsSent: false,
  decoys: DECOYS,
  createPlan: (setup) => new CardPlan(setup),
  open: (context, input) => validateCard(context, input, anchors),
  extractSignedBytes: (input) => (_, canonicalize) => {
    const { signature, ...getSignedPart } = JSON.parse(input.trimStart());
    const text = canonicalize(getSignedPart);
    const key = Buffer.from(getSignedPart.payload.identity.public_key, "base64").subarray(SPKI_PREFIX.length);
    return text === null ? null : { signature: Buffer.from(signature.value, "hex"), message: Buffer.from(text), key };
  },
  parts: (input) => ({ card: input }),
  findSignatureStrings: (input) => input.match(/[\da-f]{128}/g) ?? [],

  content: createContentFeatures<CardPlan>({
    insertionPoints: {
      "as agent_name": createStringInsertionPoint(({ payload }, text) => setAtPointer(payload, "/agent_name", text)),
      "as the issuer": createStringInsertionPoint(({ payload }, text) =>
        setAtPointer(payload, "/metadata/issuer", text),
      ),
    },
  }),
  cacheProbes: {
    "changed under the same signature": [
      "changed-after-signing",
      "signature",
      editAfterSigning(appendLetter, "/payload/agent_name"),
    ],
    "an extension added under the same signature": [
      "extension-added",
      "signature",
      (plan) => plan.swapAfterSigning(undefined, 1),
    ],
    "signed as revoked, sent as active": ["changed-after-signing", "signature", signAs("/status", () => "revoked")],
    "signed again, revoked": ["revoked", STATUS_STAGE, ({ card }) => setAtPointer(card, "/status", "revoked")],
    "signed again, by its own key": ["self-signed", "key", (plan) => plan.issueWith("second")],
    "the other anchor declared": ["other-anchor-signs", "signature", (plan) => plan.declareKey(CA_TEST_1)],
    ...SIGNATURE_END_PROBE,
  },
  initialFeatures: ordinaryFeatures,
  features: () => [
    createMarkerFeature(),
    createUnsignedNameFeature({ sample: {}, isSigned: () => true, holds: () => true }, SIGNATURE_AT),
    ...cardSizeFeatures,
    ...createSerializationFeatures(["card"], false),
    // With a user's key there is no other anchor.
    ...KEY_FEATURES.map((item) =>
      item.name === "other-anchor-signs" && anchors.length < 2 ? { ...item, variants: 0 } : item,
    ),
    ...createSignatureFeatures(ALGORITHMS.EdDSA),
    ...envelopeFeatures,
    ...cardOtherBytesFeatures,
    ...cardTamperFeatures,
    ...createLookalikeFeatures(),
  ],
  finalFeatures: [...openFormFeatures, ...createMissingMemberFeatures(), ...createWholeInputFeatures("syntax")],
});
