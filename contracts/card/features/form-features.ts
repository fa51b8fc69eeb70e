import { defineFeature, type Feature } from "../../../arbitraries/feature.js";
import { createNoncharacterFeature } from "../../../arbitraries/json/non-interoperable-features.js";
import { createShapeFeatures } from "../../../arbitraries/json/shape-features.js";
import { setAtPointer, updateAtPointer } from "../../../arbitraries/pointer-edits.js";
import {
  createDuplicateMemberFeature,
  OPEN_NUMBER_FEATURE,
} from "../../../arbitraries/signed-json/open-json-features.js";
import type { Pointer } from "../../../oracles/json/pointer.js";
import type { Json } from "../../../oracles/json/value.js";
import type { CardPlan } from "../card-plan.js";
import { EXPIRES_AT, EXPIRY_STAGE, ISSUED_AT, KEY_AT, KEY_STAGE } from "../oracle/card-rules.js";
import { CARD_CLAUSES } from "./clauses.js";

const clause = CARD_CLAUSES.shape;

export const openFormFeatures: Feature<CardPlan>[] = [
  createNoncharacterFeature(["card"]),
  OPEN_NUMBER_FEATURE,
  defineFeature<CardPlan, [Pointer, Json]>({
    open: true,
    name: "unknown-signed-member",
    shrinkTargets: ["revoked-with-decoy", "expired-with-decoy"],
    what: "with a signed unknown member that is no extension",
    clause: "Open: signed unknown members without x_, or outside payload",
    variants: [
      ["/payload/a", 1],
      ["/a", 1],
      ["/x_a", 1],
      ["/payload/metadata/x_a", 1],
      ["/payload/identity/a", 1],
      ["/payload/signature", {}],
    ],
    edit: ({ card }, [path, value]) => setAtPointer(card, path, value),
  }),
  defineFeature<CardPlan>({
    open: true,
    name: "unpadded-key",
    what: "whose key is in unpadded base64",
    clause: "Open: the right key in a loose encoding",
    edit: ({ card }) => updateAtPointer(card, KEY_AT, (key) => String(key).slice(0, -1)),
  }),
  createDuplicateMemberFeature([
    ["/payload/agent_id", "b"],
    ["/status", "revoked"],
    [EXPIRES_AT, "1905-01-01T00:00:00Z"],
    ["/payload", {}],
  ]),
];

export const createMissingMemberFeatures = (): Feature<CardPlan>[] => [
  ...createShapeFeatures<CardPlan>({
    name: "status",
    subject: "status",
    violatedCheck: "status_check",
    clause,
    pointers: ["/status"],
    specialCaseOf: () => "revoked",
    apply: ({ card }, edit, path) => edit(card, path),
  }),
  ...createShapeFeatures<CardPlan>({
    name: "payload-member",
    subject: "window or key",
    violatedCheck: (path) => (path.includes("identity") ? KEY_STAGE : EXPIRY_STAGE),
    clause,
    pointers: [EXPIRES_AT, ISSUED_AT, "/payload/metadata", KEY_AT, "/payload/identity", "/payload"],
    specialCaseOf: (path) => (path.includes("identity") ? "self-signed" : path === ISSUED_AT ? "premature" : "expired"),
    apply: ({ card }, edit, path) => edit(card, path),
  }),
  ...createShapeFeatures<CardPlan>({
    name: "signature",
    subject: "signature",
    violatedCheck: "signature_verification",
    clause,
    pointers: ["/signature", "/signature/value"],
    signaturePointers: ["/signature/value"],
    specialCaseOf: () => "wrong-signer",
    apply: (plan, edit, path) => plan.afterSigning.push((card) => edit(card, path)),
  }),
];
