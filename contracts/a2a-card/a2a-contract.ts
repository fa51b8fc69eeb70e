import * as v from "valibot";
import { DECOYS, type Decoys } from "../../arbitraries/checks/decoys.js";
import { defineFeature } from "../../arbitraries/feature.js";
import { createEscapingQuoter, type SerializationOptions } from "../../arbitraries/serialization.js";
import {
  createDocumentCacheProbes,
  createDocumentContentFeatures,
  createDocumentFeatures,
  createOtherMessageFeature,
  getStringsAt,
} from "../../arbitraries/signed-json/document-features.js";
import { createDocumentFormat } from "../../arbitraries/signed-json/document-format.js";
import { DOCUMENT, type DocumentFormat } from "../../arbitraries/signed-json/document-plan.js";
import type { Contract, ContractSource } from "../../generators/contract.js";
import { decodeSegments } from "../../oracles/envelopes/compact-jws.js";
import type { HeaderRule } from "../../oracles/envelopes/jws-header.js";
import { getSignedBytes } from "../../oracles/envelopes/signed-json.js";
import { getAtPointer, getLastToken, isWithin } from "../../oracles/json/pointer.js";
import { cloneJson, type Json } from "../../oracles/json/value.js";
import { defineContract } from "../contract-definition.js";
import { createKeySet, createKidGenerator, listTrustedKeys, requirePublicKeys } from "../contract-keys.js";
import {
  createHeaderKeyProbe,
  createJwsHeaderFeatures,
  JWS_CHECKS,
  JWS_SUGGESTED_SKIPS,
  type JwsKeys,
} from "../parts/jws-header.js";
import type { Envelope } from "../parts/part.js";
import { assembleWithRules } from "../rules/assemble-with-rules.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import { RuleSet } from "../rules/rule-set.js";
import { COMMON, createStrictObjectSchema, parseSkipList, SETTINGS, USER_KEY, withDescription } from "../settings.js";
import { A2aPlan, createA2aSigning, PARAMS_AT, SIGNATURES_AT } from "./a2a-plan.js";
import { createFieldFeatures } from "./field-features.js";
import { ITEM_ENCODING_FEATURES } from "./item-encoding-features.js";
import { listReadings, validateCard } from "./judge-a2a.js";
import { createReadingFeatures, getReadingNotes } from "./reading-features.js";
import { READINGS, type Reading } from "./readings.js";
import { SAMPLE_CARD } from "./sample.js";
import { createSignatureListFeatures } from "./signature-list-features.js";
import { createA2aSizeFeatures } from "./size-features.js";

const schema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  alg: SETTINGS.alg,
  checks: RULE_SETTINGS.checks,
  reading: v.optional(
    withDescription(
      "Which bytes are signed",
      v.picklist(["spec", "pruned", "as-served"], "it needs one of spec, pruned and as-served"),
    ),
  ),
});

const DECOYS_IN_ITEM: Decoys<A2aPlan> = {
  ...DECOYS,
  "in the unprotected header": ({ item }, _, at, good) => Object.assign(item, { header: { [getLastToken(at)]: good } }),
};

const HEADER_SERIALIZATION_FEATURE = defineFeature<A2aPlan, SerializationOptions>({
  name: "header-respelt",
  what: "whose protected header is in another serialisation",
  clause: "RFC 7515 5.2: the signature covers the protected header as it was sent",
  hint: "Verify over the encoded header as it stands, never a re-serialisation.",
  variants: {
    "with spaces": { layout: { colon: ": ", comma: ", " } },
    "in another order": { order: (names) => names.reverse() },
    "with an escape": { quote: createEscapingQuoter(/k/) },
  },
  edit: ({ serializations }, encoded) => Object.assign(serializations, { header: { ...encoded } }),
});

const otherMessageFeature = createOtherMessageFeature({
  "the canonical card itself": (_, text) => Buffer.from(text),
  "the encoded payload alone": (message) => message.subarray(message.indexOf(".") + 1),
  "an unencoded payload": (message, text) => Buffer.from(message.toString().replace(/\..*/, () => `.${text}`)),
  "an empty payload": (message) => message.subarray(0, message.indexOf(".") + 1),
});

function createFormat(reading: Reading | undefined, ruleSet: RuleSet): DocumentFormat {
  const listSignedTexts = (value: Json | undefined) => {
    const card = {
      capabilities: { extensions: [{ uri: "a", params: { a: 1, ...(value !== undefined && { member: value }) } }] },
    };
    return listReadings(reading).map((name) => JSON.stringify(READINGS[name](card)));
  };
  return createDocumentFormat({
    sample: ruleSet.applyTo(cloneJson(SAMPLE_CARD)),
    signing: createA2aSigning(READINGS[reading ?? "spec"]),
    isSigned: (pointer) => !isWithin(pointer, SIGNATURES_AT),
    reservedPointers: [...ruleSet.fixedValues.keys()],
    free: [PARAMS_AT],
    text: ["/name", "/description", "/skills/0/name"].filter((at) => !ruleSet.fixes(at)),
    supportsValue: (value) => new Set(listSignedTexts(value)).size === 1,
    changesSignedBytes(signed, sent) {
      const before = listSignedTexts(signed);
      return listSignedTexts(sent).every((text, index) => text !== before[index]);
    },
    // Every reading signs an added array item. Only `as-served` signs an unknown member of a message.
    signsAdditionsTo: (pointer) =>
      reading === "as-served" || pointer === PARAMS_AT || Array.isArray(getAtPointer(SAMPLE_CARD, pointer)),
  });
}

/** A detached JWS over canonical JSON. */
function createA2aEnvelope(keys: JwsKeys, reading: Reading | undefined, ruleSet: RuleSet): Envelope<A2aPlan> {
  const { algorithm } = keys.keys;
  const format = createFormat(reading, ruleSet);
  const header = { alg: algorithm.name, kid: keys.trusted[0]?.kid ?? "", typ: "JOSE" };
  const rule: HeaderRule = { algorithm, baseline: header, keys: keys.trusted };
  return {
    mediaType: "application/json",
    checks: JWS_CHECKS,
    minimalViolations: ["not-json", "wrong-alg", "unknown-crit", "wrong-signer"],
    suggestedSkipByFeature: JWS_SUGGESTED_SKIPS,
    signsBytesAsSent: false,
    decoys: DECOYS_IN_ITEM,
    createPlan: (setup) => new A2aPlan(setup, format, { ...header }, reading ?? "spec"),
    open: (context, input) => validateCard(context, input, rule, reading),
    extractSignedBytes:
      (input) =>
      ({ key }, canonicalize) => {
        const card = JSON.parse(input.trimStart());
        const [{ protected: encoded, signature }] = card.signatures;
        const covered = getSignedBytes(
          createA2aSigning(READINGS[reading ?? "spec"], () => encoded),
          card,
          canonicalize,
        );
        return covered && { signature: Buffer.from(signature, "base64url"), message: covered.message, key };
      },
    parts(input) {
      const [encoded] = getStringsAt(input, ["/signatures/0/protected"]);
      return { [DOCUMENT]: input, ...(encoded !== undefined && { header: decodeSegments(encoded).header }) };
    },
    findSignatureStrings: (input) => getStringsAt(input, ["/signatures/0/signature", "/signatures/0/protected"]),
    content: createDocumentContentFeatures(format),
    cacheProbes: { ...createDocumentCacheProbes(format), ...createHeaderKeyProbe(keys.keys) },
    features: (editsAfterSigning) => [
      ...createReadingFeatures(reading),
      HEADER_SERIALIZATION_FEATURE,
      ...createJwsHeaderFeatures(keys, DECOYS_IN_ITEM),
      ...ITEM_ENCODING_FEATURES,
      ...createA2aSizeFeatures(header),
      ...createDocumentFeatures(format, { signatureAt: SIGNATURES_AT, editsAfterSigning }),
      otherMessageFeature,
      ...createFieldFeatures(),
      ...createSignatureListFeatures(algorithm),
    ],
  };
}

function buildFromSettings(
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName: string,
): Contract {
  const { reading } = settings;
  const skipped = parseSkipList(settings.skip);
  const keys = requirePublicKeys(
    createKeySet(source, settings, "ES256"),
    "an agent card is verified with a public key",
  );
  const trusted = listTrustedKeys(keys, !skipped.includes("kid"), createKidGenerator(settings.kid));
  const ruleSet = new RuleSet(settings.checks, { sample: SAMPLE_CARD, reserved: [{ at: SIGNATURES_AT }] }, sourceName);
  return assembleWithRules(
    {
      name: "a2a-card",
      noun: "card",
      source,
      skipped,
      keys,
      trusted,
      envelope: createA2aEnvelope({ keys, trusted }, reading, ruleSet),
      checks: [],
      ...(reading === undefined && { getSummaryNotes: getReadingNotes }),
      baselineRejectionHint:
        `the verifier does not trust the policy's keys, or does not allow ${keys.algorithm.name} (see --alg); it drops or ` +
        "rejects a message of A2A 1.0 that the sample uses; or it verifies over other bytes than the canonical card less `signatures`.",
    },
    { ruleSet },
  );
}

export const a2aCardDefinition = defineContract(
  "An A2A agent card with detached JWS signatures",
  schema,
  buildFromSettings,
);
