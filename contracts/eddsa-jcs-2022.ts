import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { editAfterSigning } from "../arbitraries/after-signing.js";
import { BAD_SIGNATURE, combineLabelled, defineEditFeature, defineFeature } from "../arbitraries/feature.js";
import { setInBody } from "../arbitraries/plan.js";
import { updateAtPointer } from "../arbitraries/pointer-edits.js";
import { splitSignature } from "../arbitraries/signatures/alterations.js";
import type { Contract, ContractSource } from "../generators/contract.js";
import { ed25519 } from "../oracles/algorithms/ed25519.js";
import { encodeMultikey } from "../oracles/codecs/public-key.js";
import { createRfc3339Codec } from "../oracles/codecs/rfc3339.js";
import { parseTime } from "../oracles/codecs/time.js";
import type { JsonSigning } from "../oracles/envelopes/signed-json.js";
import { canonicalizeJson } from "../oracles/json/canonical.js";
import { getAtPointer, withValueAtPointer } from "../oracles/json/pointer.js";
import { isObject, isString, type Json, type JsonObject } from "../oracles/json/value.js";
import { CA_TEST_2, decodeSpkiBase64 } from "./card/anchors.js";
import { defineContract } from "./contract-definition.js";
import type { NamedKey } from "./contract-keys.js";
import { toDidKey } from "./did-document.js";
import { createEqualsCheck } from "./parts/checks.js";
import type { Check } from "./parts/part.js";
import { RULE_SETTINGS } from "./rules/rule-schema.js";
import { COMMON, createStrictObjectSchema, USER_KEY } from "./settings.js";
import type { ProfilePlan, Refinements } from "./signed-json/profile-format.js";
import type { Profile } from "./signed-json/profile-schema.js";
import { buildSignedJson } from "./signed-json/signed-json-contract.js";
import { BASE_TYPE, CONTEXT_V2 } from "./vc-data-model.js";

const schema = createStrictObjectSchema({
  ...COMMON,
  checks: RULE_SETTINGS.checks,
  key: USER_KEY.key,
  trustedKey: USER_KEY.trustedKey,
  alg: v.optional(v.literal("EdDSA", "this cryptosuite is always EdDSA")),
});

const CONTEXTS = [CONTEXT_V2, "https://www.w3.org/ns/credentials/examples/v2"];
const OTHER_CONTEXT = "https://context.example/v1";
const DIGEST_BYTES = 32;
const SPEC = "Data Integrity EdDSA Cryptosuites v1.0";
const hashSha256 = (bytes: Buffer | string) => hash("sha256", bytes, "buffer");

/** Sections 3.3.2 to 3.3.5. The proof's contexts stand in for the document's. */
export const EDDSA_JCS_SIGNING: JsonSigning = {
  getSignedPart({ proof, ...document }) {
    const contexts = getAtPointer(proof, "/@context");
    return contexts === undefined ? document : { ...document, "@context": contexts };
  },
  message(text, { proof }, canonicalize) {
    const options = isObject(proof) ? canonicalize(withValueAtPointer(proof, "/proofValue", undefined)) : null;
    return options === null ? null : Buffer.concat([hashSha256(options), hashSha256(text)]);
  },
};

const WRONG_CONTEXTS: Record<string, Json | undefined> = {
  "another first": [OTHER_CONTEXT, ...CONTEXTS.slice(1)],
  "another last": [CONTEXT_V2, OTHER_CONTEXT],
  "in another order": CONTEXTS.toReversed(),
  "the last one dropped": CONTEXTS.slice(0, -1),
  "another before them": [OTHER_CONTEXT, ...CONTEXTS],
  none: undefined,
};

/** The open inputs that the cryptosuite leaves to its caller, by the member that differs from the sample. */
const getMismatchId: Refinements["getMismatchId"] = (document, pointer, { earliest, latest }) => {
  const value = getAtPointer(document, pointer);
  if (!isString(value)) return undefined;
  if (pointer === "/issuer")
    return String(getAtPointer(document, "/proof/verificationMethod")).startsWith(`${value}#`)
      ? undefined
      : "other-issuer";
  const instant = parseTime(value)?.instant;
  if (instant === undefined) return undefined;
  if (pointer === "/proof/created") return instant > latest ? "future-created" : undefined;
  if (instant >= earliest) return undefined;
  return { "/proof/expires": "expired-proof", "/validUntil": "past-valid-until" }[pointer];
};

/** Section 3.3.2, step 4, and the inputs that the specification leaves to the caller. */
const contextCheck: Check<ProfilePlan> = {
  judge(context, document) {
    const [own, proofs] = ["/@context", "/proof/@context"].map((pointer) =>
      [getAtPointer(document, pointer) ?? []].flat(),
    ) as [Json[], Json[]];
    if (!isDeepStrictEqual(own.slice(0, proofs.length), proofs))
      context.fail("syntax", "@context does not begin with the proof's");
    else if (![own, proofs].every((contexts) => isDeepStrictEqual(contexts, CONTEXTS)))
      context.addOptionalAcceptance(
        "other contexts than the sample's",
        isDeepStrictEqual(own, proofs) ? undefined : "odd-proof",
      );
  },
  features: () => [
    defineEditFeature<ProfilePlan>({
      name: "odd-proof",
      open: true,
      what: "with a proof or a time that the cryptosuite leaves to its caller",
      clause:
        "Open: contexts appended after signing; any other created, expires, validFrom and validUntil; a proof without @context; proof sets",
      variants: {
        "a context appended after signing": editAfterSigning(() => [...CONTEXTS, OTHER_CONTEXT], "/@context"),
        "a proof without @context": setInBody("/proof/@context", undefined),
        "a set of one proof": editAfterSigning((proof) => [proof], "/proof"),
        "created in the future": setInBody("/proof/created", "9000-01-01T00:00:00Z"),
        "an expired proof": setInBody("/proof/expires", "2001-01-01T00:00:00Z"),
        "validUntil in the past": setInBody("/validUntil", "2001-01-01T00:00:00Z"),
        "another issuer": setInBody("/issuer", "https://issuer.example"),
      },
    }),
    defineFeature<ProfilePlan, [Json | undefined, string]>({
      name: "context-differs-from-proof",
      violatedCheck: "syntax",
      severity: "critical",
      what: "whose @context does not begin with its proof's",
      clause: `${SPEC} 3.3.2, step 4: the document's @context starts with all values of the proof's, in order`,
      hint: "Compare the two arrays before you put the proof's contexts in the document's place.",
      variants: combineLabelled(WRONG_CONTEXTS, ["signed with the proof's", "signed as sent"]),
      edit(plan, [contexts, how]) {
        setInBody("/@context", contexts)(plan);
        if (how === "signed as sent")
          plan.signedBytes = () => canonicalizeJson(withValueAtPointer(plan.body, "/proof", undefined)) ?? "";
      },
    }),
    defineFeature<ProfilePlan>({
      name: "fragment-names-forger",
      ...BAD_SIGNATURE,
      what: "that another key signed, which the fragment of a trusted DID names",
      clause: "A did:key has one key, and its fragment repeats it",
      hint: "Take the key from the trusted DID's document, never from the fragment.",
      edit(plan) {
        plan.signer = "stranger";
        updateAtPointer(
          plan.body,
          "/proof/verificationMethod",
          (url) => `${String(url).split("#")[0]}#${encodeMultikey(ed25519, plan.publicKey("stranger"))}`,
        );
      },
    }),
  ],
};

/** Section 3.3.5, step 3. Some verifiers take null for an absent member. */
const createdCheck: Check<ProfilePlan> = {
  judge(context, document) {
    const created = getAtPointer(document, "/proof/created") ?? null;
    if (created !== null && !createRfc3339Codec().read(created)) context.fail("syntax", "created is not a time");
  },
  features: () => [
    defineFeature<ProfilePlan, Json>({
      name: "created-not-a-time",
      violatedCheck: "syntax",
      severity: "high",
      what: "whose proof has a created that is not a time",
      clause: `${SPEC} 3.3.5, step 3: a created that is not an XML Schema dateTime is an error`,
      hint: "Parse created, and reject the proof if that fails.",
      variants: { "a word": "never", "an empty string": "", "a number": 1577836800, true: true, "an object": {} },
      edit: (plan, created) => setInBody("/proof/created", created)(plan),
    }),
  ],
};

/** Values of the proof's members from other suites and verification relationships. */
const SIBLINGS: Readonly<Record<string, readonly string[]>> = {
  type: ["Ed25519Signature2020", "Ed25519Signature2018", "JsonWebSignature2020"],
  cryptosuite: ["eddsa-rdfc-2022", "ecdsa-jcs-2019", "eddsa-2022"],
  proofPurpose: ["authentication", "capabilityInvocation", "capabilityDelegation", "keyAgreement"],
};

function createProofMemberCheck(
  name: string,
  member: string,
  value: string,
  check: string,
  step: string,
): Check<ProfilePlan> {
  const part = createEqualsCheck<ProfilePlan>(
    { check, at: `/proof/${member}`, value },
    { name, clause: `${step}: ${member} is ${value}`, siblings: SIBLINGS[member] },
  );
  return check === "syntax" ? { ...part, checks: {}, minimalViolations: [], suggestedSkipByFeature: {} } : part;
}

/** A controller document as section 2.1.1 has it, with one Multikey. */
function createControllerDocument({ kid, key }: NamedKey): [string, JsonObject] {
  const { did } = toDidKey(ed25519, key);
  const method = { id: kid, type: "Multikey", controller: did, publicKeyMultibase: encodeMultikey(ed25519, key) };
  const contexts = ["https://www.w3.org/ns/did/v1", "https://w3id.org/security/multikey/v1"];
  return [did, { "@context": contexts, id: did, verificationMethod: [method], assertionMethod: [kid] }];
}

function buildFromSettings(
  settings: v.InferOutput<typeof schema>,
  source: ContractSource,
  sourceName: string,
): Contract {
  const { did, kid } = toDidKey(ed25519, decodeSpkiBase64(CA_TEST_2));
  const created = "2020-01-01T00:00:00Z";
  const profile: Profile = {
    ...settings,
    name: "eddsa-jcs-2022",
    alg: "EdDSA",
    sample: {
      "@context": [...CONTEXTS],
      id: "urn:uuid:0a1b2c3d-0000-4000-8000-00000000000a",
      type: [BASE_TYPE, "AgentCredential"],
      issuer: did,
      validFrom: created,
      credentialSubject: { id: "did:example:agent", role: "reviewer" },
      proof: {
        type: "DataIntegrityProof",
        cryptosuite: "eddsa-jcs-2022",
        created,
        verificationMethod: kid,
        proofPurpose: "assertionMethod",
        "@context": [...CONTEXTS],
        proofValue: "",
      },
    },
    signature: { at: "/proof/proofValue", encoding: "base58btc", prefix: "z" },
    signed: { without: ["/proof/proofValue"] },
    publicKey: { at: "/proof/verificationMethod", encoding: "did-key" },
    free: ["/credentialSubject"],
    text: ["/credentialSubject/role"],
  };
  return buildSignedJson(profile, source, sourceName, {
    signing: EDDSA_JCS_SIGNING,
    reservedPointers: ["/@context", "/proof/@context", "/proof/type", "/proof/cryptosuite", "/proof/proofPurpose"],
    unsigned: ["/@context"],
    mayHaveSignatureSet: true,
    getMismatchId,
    getKid: (key) => toDidKey(ed25519, key).kid,
    otherMessages: {
      "the document's digest alone": (message) => message.subarray(DIGEST_BYTES),
      "the proof's digest alone": (message) => message.subarray(0, DIGEST_BYTES),
      "the digests swapped": (message) => Buffer.concat(splitSignature(message).reverse()),
      "both digests hashed again": hashSha256,
      "the canonical document itself": (_, text) => Buffer.from(text),
    },
    checks: [
      contextCheck,
      createdCheck,
      createProofMemberCheck("proof-type", "type", "DataIntegrityProof", "syntax", `${SPEC} 3.3.5, step 2`),
      createProofMemberCheck("cryptosuite", "cryptosuite", "eddsa-jcs-2022", "syntax", `${SPEC} 3.3.5, step 2`),
      createProofMemberCheck(
        "purpose",
        "proofPurpose",
        "assertionMethod",
        "purpose",
        "A credential's proof asserts it",
      ),
    ],
    policy: (trusted) => ({ didDocuments: Object.fromEntries(trusted.map(createControllerDocument)) }),
  });
}

export const eddsaJcs2022Definition = defineContract(
  "A W3C Data Integrity proof with the eddsa-jcs-2022 cryptosuite",
  schema,
  buildFromSettings,
);
