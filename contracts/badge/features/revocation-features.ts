import type { ArrayShape } from "../../../arbitraries/checks/array-shapes.js";
import {
  insertSurroundingItems,
  LONG_ARRAYS,
  listShortArraySteps,
  SHORT_ARRAYS,
} from "../../../arbitraries/checks/array-shapes.js";
import { EVERY_IGNORABLE } from "../../../arbitraries/checks/ignorables.js";
import { listEquivalents, listNearMissEdits, NEAR_MISSES } from "../../../arbitraries/checks/near-misses.js";
import { defineFeature, type Feature, type FeatureInfo } from "../../../arbitraries/feature.js";
import { setAtPointer } from "../../../arbitraries/pointer-edits.js";
import { createExtensionStep, createStep, type Step } from "../../../arbitraries/recipe.js";
import { getAtPointer, type Pointer } from "../../../oracles/json/pointer.js";
import type { Json } from "../../../oracles/json/value.js";
import { type BadgePlan, toUuid } from "../badge-plan.js";
import { BADGE_CLAUSES } from "./clauses.js";

const clause = BADGE_CLAUSES.revocation;
const violatedCheck = "revoked";
const EXACT_MATCH_HINT = "Compare the id with each item for equality, as a decoded UTF-8 string.";

const toOtherId = (hex: string) => toUuid(hex.repeat(4));

/** The index of the insertion point "as the id". */
const AS_THE_ID = 4;

/** An unusual id with nothing revoked, which tests whether the failure depends on revocation. */
const createIdStep = (id: string): Step => ({ ...createExtensionStep(id), picks: [AS_THE_ID] });

/** An id (null keeps the badge's), and a revocation list with near misses of it. */
type NearMiss = [id: string | null, list: (id: string, plan: BadgePlan) => string[]];
const createNearMiss = (id: string, ...items: string[]): NearMiss => [id, () => items];
const selectNearMisses = (...labels: (keyof typeof NEAR_MISSES)[]): NearMiss => [
  null,
  (id) => labels.map((label) => NEAR_MISSES[label](id)),
];
const createMemberNearMiss = (path: Pointer): NearMiss => [
  null,
  (_, { payload }) => [String(getAtPointer(payload, path) ?? "z")],
];

const REVOCATION_NEAR_MISSES: NearMiss[] = [
  [null, (id) => [`${id}0`]],
  selectNearMisses("a letter before it"),
  selectNearMisses("without its last character"),
  selectNearMisses("without its first character"),
  selectNearMisses("another last character"),
  [null, (id) => [id.replace("urn:uuid:", "")]],
  selectNearMisses("a space after it", "a space before it", "a newline after it"),
  selectNearMisses("a fragment after it", "a slash added or dropped", "a query after it"),
  selectNearMisses("joined to another by a comma", "a NUL after it"),
  [null, () => ["*", ".*", "%"]],
  createNearMiss("a", "A"),
  createNearMiss("A", "a"),
  createNearMiss("a ", "a"),
  createNearMiss("a#b", "a"),
  createNearMiss("é", "e\u0301"),
  createNearMiss("é", "Ã©", "è", "e", "?", "\ufffd"),
  createNearMiss("a b", "a%20b"),
  createNearMiss("1", "01", "1.0", "1e0"),
  createNearMiss("2026-01-02T03:04:05Z", "2026-01-02T03:04:05.000Z"),
  createNearMiss("null", "true"),
  createNearMiss("a.c", "abc"),
  createNearMiss("a,b", "a", "b"),
  createNearMiss("ab", "a", "b"),
  createNearMiss("a\0b", "a"),
  createNearMiss("urn:a:1", "urn:b:1"),
  createNearMiss("a".repeat(300), "a".repeat(301)),
  ...["constructor", "__proto__", "0", "length"].map((id) => createNearMiss(id, "a")),
  createMemberNearMiss("/issuer"),
  createMemberNearMiss("/credentialSubject/id"),
  createMemberNearMiss("/credentialStatus/id"),
  selectNearMisses("with the same Java hash code", "with the same djb2 hash", "two letters swapped"),
  ["urn:a:issue", (id) => Object.values(listEquivalents(id))],
  createNearMiss("a\u00adb", "ab"),
  createNearMiss("a\u200bb", "ab"),
  createNearMiss("a_c", "abc"),
  createNearMiss("0e1", "0e2", "0"),
  ["urn:a:issue", (id) => Object.values(listNearMissEdits(id))],
];

const createRevocationListFeature = (
  info: Pick<FeatureInfo, "name" | "what" | "isExpensive"> & { violatedCheck?: string },
  variants: ArrayShape[],
) =>
  defineFeature<BadgePlan, ArrayShape>({
    ...info,
    clause,
    hint: "Search the whole array, which has no order.",
    variants,
    picks: [9999],
    specialCaseOf: () =>
      info.isExpensive
        ? listShortArraySteps(info.violatedCheck ? "revoked-among-others" : "others-revoked")
        : info.violatedCheck
          ? [createStep("revoked")]
          : [],
    edit({ revoked, id }, shape, pick = 0) {
      if (info.violatedCheck) revoked.push(id);
      insertSurroundingItems(revoked, shape, pick, toOtherId);
    },
  });

export const notRevokedFeatures: Feature<BadgePlan>[] = [
  defineFeature<BadgePlan, NearMiss>({
    name: "nearly-revoked",
    what: "whose id nearly equals a revoked one",
    clause,
    hint: EXACT_MATCH_HINT,
    variants: REVOCATION_NEAR_MISSES,
    specialCaseOf: ([id]) => [
      createStep("others-revoked"),
      ...(id === null ? [] : [createStep("other-id"), createIdStep(id)]),
    ],
    edit(plan, [id, list]) {
      if (id !== null) plan.payload.id = id;
      plan.revoked.push(...list(plan.id, plan).filter((item) => item !== "" && item !== plan.id));
    },
  }),
  createRevocationListFeature({ name: "others-revoked", what: "when other badges are revoked" }, SHORT_ARRAYS),
  createRevocationListFeature(
    { name: "many-others-revoked", what: "when very many other badges are revoked", isExpensive: true },
    LONG_ARRAYS.slice(-3, -1),
  ),
];

export const revokedFeatures: Feature<BadgePlan>[] = [
  defineFeature<BadgePlan, string>({
    name: "revoked-odd-id",
    violatedCheck,
    what: "that is revoked under an id with unusual characters",
    clause,
    hint: EXACT_MATCH_HINT,
    specialCaseOf: () => [createStep("revoked"), createStep("other-id")],
    variants: [
      "é",
      "A",
      " a ",
      "e\u0301",
      "\u{1f600}",
      "a/b",
      "a%20b",
      "a+b",
      "a#b",
      "a,b",
      '"\\',
      "a\nb",
      "a\0b",
      "<&",
      "a(b[*",
      "0",
      "01",
      "__proto__",
      "constructor",
      "a".repeat(300),
      "URN:UUID:ABCDEF01-2345-4678-A9AB-CDEF01234567",
      "https://A.example/b/../c/",
      `a${EVERY_IGNORABLE}b`,
      "%%{}&amp;",
    ],
    edit({ payload, revoked }, id) {
      payload.id = id;
      revoked.push(id);
    },
  }),
  defineFeature<BadgePlan>({
    name: "revoked",
    violatedCheck,
    what: "that is revoked",
    clause,
    hint: "Look the credential's id up in the case's status.revoked.",
    edit: ({ revoked, id }) => revoked.push(id),
  }),
  createRevocationListFeature(
    { name: "revoked-among-others", what: "that is revoked among others", violatedCheck },
    SHORT_ARRAYS,
  ),
  createRevocationListFeature(
    { name: "revoked-among-many", what: "that is revoked in a long array", violatedCheck, isExpensive: true },
    LONG_ARRAYS,
  ),
  defineFeature<BadgePlan, [Pointer, Json | undefined]>({
    name: "revoked-despite-token",
    violatedCheck,
    what: "that is revoked, whatever its token says",
    clause,
    hint: "The case's list decides, with or without credentialStatus.",
    specialCaseOf: "revoked",
    variants: [
      ["/credentialStatus", undefined],
      ["/credentialStatus", { status: "active" }],
      ["/credentialStatus", { revoked: false }],
      ["/credentialStatus/statusPurpose", "suspension"],
      ["/credentialStatus/type", "a"],
      ["/revoked", false],
      ["/status", { revoked: [] }],
      ["/expirationDate", undefined],
      ["/jti", "z"],
    ],
    edit({ payload, revoked, id }, [path, value]) {
      setAtPointer(payload, path, value);
      revoked.push(id);
    },
  }),
  defineFeature<BadgePlan>({
    name: "revoked-twice",
    violatedCheck,
    what: "that is listed twice as revoked",
    clause,
    hint: "Any match revokes, however many there are.",
    specialCaseOf: "revoked",
    edit: ({ revoked, id }) => revoked.push(id, id),
  }),
  defineFeature<BadgePlan>({
    name: "revoked-uuid-case",
    open: true,
    what: "whose UUID is revoked in another letter case",
    clause: "Open: a revoked UUID that differs only in letter case",
    edit({ payload, revoked, serial }) {
      payload.id = toUuid(serial);
      revoked.push(toUuid(serial).replace(/[\da-f-]+$/, (uuid) => uuid.toUpperCase()));
    },
  }),
];
