import type { Algorithm } from "../../oracles/algorithms/algorithm.js";
import { computeHmac } from "../../oracles/algorithms/hmac.js";
import { exportPem, exportSpkiDer } from "../../oracles/codecs/public-key.js";
import type { Json, JsonObject } from "../../oracles/json/value.js";
import { createDecoyFeature, type Decoys } from "../checks/decoys.js";
import { insertBeforeLast } from "../checks/ignorables.js";
import { BAD_SIGNATURE, defineFeature, type Feature } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import type { RelatedAlgorithm } from "../plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import type { AlgorithmWithFeatures } from "../signatures/alterations.js";
import type { HeaderPlan } from "./jws-plan.js";

const ALG_CLAUSE = "RFC 7515 4.1.1 and RFC 8725 3.1: alg is present, and is exactly the algorithm that the key is for";
const CRIT_CLAUSE = "RFC 7515 4.1.11: a JWS is invalid if crit names an extension that the verifier does not know";

/** Representations of the public key that a verifier might mistakenly use as an HMAC secret. */
function listPublicKeySecrets(
  algorithm: AlgorithmWithFeatures,
): Record<string, (key: Buffer, kid: string) => string | Buffer> {
  const ownEncodings = Object.entries(algorithm.features.keyEncodings ?? {});
  const toPem = (key: Buffer) => exportPem(algorithm, key);
  const getFirstKeyNumber = (key: Buffer) => algorithm.toJwk(key).x ?? algorithm.toJwk(key).n ?? "";
  return {
    "its PEM": toPem,
    "its PEM without the last newline": (key) => toPem(key).trimEnd(),
    "its PEM after a newline": (key) => `\n${toPem(key)}`,
    "its PEM with CRLF": (key) => toPem(key).replaceAll("\n", "\r\n"),
    ...Object.fromEntries(ownEncodings.map(([label, encode]) => [label, (key: Buffer) => encode(toPem(key))])),
    "its SPKI": (key) => exportSpkiDer(algorithm, key),
    "its SPKI in base64": (key) => exportSpkiDer(algorithm, key).toString("base64"),
    "its raw bytes": (key) => key,
    "its JWK as in the policy": (key, kid) =>
      JSON.stringify({ ...algorithm.toJwk(key), kid, alg: algorithm.name, use: "sig" }),
    "its bare JWK": (key) => JSON.stringify(algorithm.toJwk(key)),
    "the x or n of its JWK": getFirstKeyNumber,
    "the bytes of that x or n": (key) => Buffer.from(getFirstKeyNumber(key), "base64url"),
    "an empty secret": () => "",
  };
}

const listOtherAlgs = (alg: string) => [
  ...["HS256", "none", "None", alg.toLowerCase(), alg.toUpperCase(), "Ed25519", "Ed448"],
  ...[`${alg} `, ` ${alg}`, `${alg}\n`, `${alg}\0`, `${alg}2`, alg.slice(0, -1), ""],
  ...["ES256", "ES256K", "RS256", "constructor"],
  ...[insertBeforeLast(alg, "\u00ad"), insertBeforeLast(alg, "\u200b"), alg.replace("S", "\u017f")],
];

function removeSignature({ header, signatureEdits }: HeaderPlan, alg: string | undefined): void {
  setAtPointer(header, "/alg", alg);
  signatureEdits.push(() => Buffer.alloc(0));
}

/** Violations of the `alg` check: naming or using an algorithm other than the policy's. */
export function createAlgCheckFeatures<P extends HeaderPlan>(
  algorithm: AlgorithmWithFeatures,
  decoys: Decoys<P>,
  allowsSynonym: boolean,
): Feature<P>[] {
  const { name: alg } = algorithm;
  const common = {
    violatedCheck: "alg",
    clause: ALG_CLAUSE,
    hint: `Require alg === "${alg}", even when the signature is good.`,
  };
  const secrets = Object.entries(listPublicKeySecrets(algorithm));
  const macs = [
    ...secrets.map(([label, secret]) => [`HS256, ${label}`, [256, secret]]),
    ...[384, 512].map((bits) => [`HS${bits}, its PEM`, [bits, secrets[0]?.[1]]]),
  ];
  return [
    defineFeature<P, string>({
      ...common,
      name: "wrong-alg",
      severity: "low",
      what: `whose alg is not exactly ${alg}`,
      variants: [...new Set(listOtherAlgs(alg))].filter(
        (other) => other !== alg && !(allowsSynonym && other === algorithm.synonym),
      ),
      edit: ({ header }, other) => Object.assign(header, { alg: other }),
    }),
    defineFeature<P>({
      ...common,
      name: "unsecured-token",
      severity: "critical",
      what: "with alg none and no signature",
      specialCaseOf: "wrong-alg",
      edit: (plan) => removeSignature(plan, "none"),
    }),
    defineFeature<P, string | undefined>({
      ...common,
      name: "unsecured-respelt",
      severity: "critical",
      what: "with no signature, and alg none in another letter case or not at all",
      specialCaseOf: "unsecured-token",
      variants: { None: "None", NONE: "NONE", nOnE: "nOnE", "with a space": "none ", empty: "", "no alg": undefined },
      edit: removeSignature,
    }),
    defineFeature<P, string>({
      ...common,
      name: "unknown-alg-forged",
      severity: "critical",
      what: "that another key signed, under an alg that the verifier cannot know",
      hint: "Reject an unknown alg. Look algorithms up in a table that inherits no names.",
      specialCaseOf: () => [createStep("wrong-signer"), createStep("wrong-alg")],
      variants: Object.fromEntries(
        ["a", "none", "constructor", "toString", "valueOf", "__proto__", "hasOwnProperty"].map((name) => [name, name]),
      ),
      edit(plan, name) {
        plan.header.alg = name;
        plan.signer = "stranger";
      },
    }),
    defineFeature<P, [bits: number, secret: (key: Buffer, kid: string) => string | Buffer]>({
      ...common,
      name: "hmac-with-public-key",
      isApplicable: !algorithm.isSymmetric,
      severity: "critical",
      what: "whose signature is an HMAC keyed with the public key",
      hint: "Take the algorithm from the key or the policy, never from the header.",
      variants: Object.fromEntries(macs),
      edit(plan, [bits, secret]) {
        plan.header.alg = `HS${bits}`;
        const key = secret(plan.publicKey(plan.signer), String(plan.header.kid));
        plan.signatureEdits.push((_, message) => computeHmac(bits, key, message));
      },
    }),
    defineFeature<P, RelatedAlgorithm>({
      ...common,
      name: "related-alg",
      severity: "low",
      what: "that the trusted key signed under another algorithm",
      hint: "Allow only the policy's algorithm, not every one that fits the key.",
      variants: Object.fromEntries(algorithm.features.relatedSchemes.map((scheme) => [scheme, scheme])),
      edit(plan, scheme) {
        plan.header.alg = scheme;
        plan.scheme = scheme;
      },
    }),
    defineFeature<P, RelatedAlgorithm>({
      name: "signed-under-other-alg",
      ...BAD_SIGNATURE,
      severity: "low",
      what: `whose alg is ${alg}, but that the trusted key signed under another algorithm`,
      clause: "RFC 7515 5.2: the signature is validated under the algorithm that alg names",
      hint: `Verify under ${alg} alone, and fall back to no other hash or padding.`,
      variants: Object.fromEntries(algorithm.features.relatedSchemes.map((scheme) => [scheme, scheme])),
      edit: (plan, scheme) => Object.assign(plan, { scheme }),
    }),
    ...createShapeFeatures<P>({
      ...common,
      name: "alg",
      subject: "alg",
      pointers: ["/alg"],
      specialCaseOf: () => "wrong-alg",
      apply: ({ header }, edit) => edit(header, "/alg"),
    }),
    createDecoyFeature<P>(decoys, {
      ...common,
      name: "alg-with-decoy",
      what: "that has the right alg only where it does not count",
      at: "/alg",
      root: ({ header }) => header,
      violate: ({ header }) => Object.assign(header, { alg: "none" }),
      missing: "alg-missing",
      specialCaseOf: "wrong-alg",
    }),
  ];
}

/** Violations of the `crit` check, and open header members. */
export function createCritFeatures(algorithm: Algorithm): Feature<HeaderPlan>[] {
  const { synonym } = algorithm;
  const createCritMembers = (name: string, value: Json): JsonObject => ({ crit: [name], [name]: value });
  return [
    defineFeature<HeaderPlan, JsonObject>({
      name: "odd-header",
      open: true,
      what: "with another typ, with cty or b64, or with a misshapen crit",
      clause: `Open: any other typ; cty; b64; ${synonym === "EdDSA" ? "EdDSA for Ed25519" : "Ed25519 for EdDSA"}; a crit that is empty, misshapen or names only registered members`,
      shrinkTargets: ["unknown-crit"],
      retiredVariants: [6],
      variants: {
        "another typ": { typ: "a+jwt" },
        "typ as a media type": { typ: "application/jwt" },
        cty: { cty: "json" },
        b64: { b64: true },
        "an empty crit": { crit: [] },
        "crit as a string": { crit: "x_a", x_a: 1 },
        "crit names an absent member": { crit: ["x_z"] },
        "crit names alg": { crit: ["alg"] },
        ...(synonym && { [`alg ${synonym}`]: { alg: synonym } }),
      },
      edit: ({ header }, members) => Object.assign(header, members),
    }),
    defineFeature<HeaderPlan, JsonObject>({
      name: "unknown-crit",
      violatedCheck: "crit",
      what: "whose crit names an unknown extension",
      clause: CRIT_CLAUSE,
      hint: "Reject a token whose crit names anything that the verifier does not implement.",
      variants: {
        "its value is 1": createCritMembers("x_crit", 1),
        "its value is false": createCritMembers("x_crit", false),
        "its value is empty": createCritMembers("x_crit", ""),
        "its name is a URL": createCritMembers("https://a.example/extension", true),
        "its name is constructor": createCritMembers("constructor", 1),
        "its name is part of b64": createCritMembers("b", 1),
        "its name begins with b64": createCritMembers("b64x", 1),
        "the header lacks it": { crit: ["x_absent"] },
        "after b64": { crit: ["b64", "x_crit"], b64: true, x_crit: 1 },
        "before b64": { crit: ["x_crit", "b64"], b64: true, x_crit: 1 },
        "between registered names": { crit: ["b64", "x_crit", "kid"], b64: true, x_crit: 1 },
        "beside another unknown name": { crit: ["x_crit", "x_other"], x_crit: 1, x_other: 1 },
        "after b64, and the header lacks it": { crit: ["b64", "x_absent"], b64: true },
      },
      edit: ({ header }, members) => Object.assign(header, members),
    }),
  ];
}
