import type { Decoys } from "../../arbitraries/checks/decoys.js";
import type { InsertionPoint } from "../../arbitraries/content/content-features.js";
import { combineLabelled, defineFeature, type Feature } from "../../arbitraries/feature.js";
import { createSerializationFeatures } from "../../arbitraries/json/serialization-features.js";
import { addAfterSigning } from "../../arbitraries/jws/forgery-features.js";
import { JwsPlan, SIGNED_PARTS, type SignedPart } from "../../arbitraries/jws/jws-plan.js";
import { createOpenValueFeature } from "../../arbitraries/jws/open-segment-features.js";
import { createSubjectFeatures } from "../../arbitraries/jws/subject-features.js";
import type { PlanSetup, Sign } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createStep } from "../../arbitraries/recipe.js";
import { createDuplicateMember, sortNames, toRawJson } from "../../arbitraries/serialization.js";
import { createSizeFeatures } from "../../arbitraries/sizes/size-features.js";
import type { WindowRule } from "../../oracles/checks/window.js";
import { decodeSegments, readCompactJws, splitSignature } from "../../oracles/envelopes/compact-jws.js";
import { checkHeader, checkJwsSignature, type HeaderRule } from "../../oracles/envelopes/jws-header.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import { cloneJson, type Json, type JsonObject } from "../../oracles/json/value.js";
import { DECIDED_BYTES } from "../../oracles/limits.js";
import type { ValidationContext } from "../../oracles/validation-context.js";
import type { NamedKey } from "../contract-keys.js";
import { createJwsContent, createJwsFeatures, JWS_DECOYS, moveContentTo } from "./jws-features.js";
import {
  addEarlierDuplicate,
  createHeaderKeyProbe,
  JWS_CHECKS,
  JWS_SUGGESTED_SKIPS,
  type JwsKeys,
} from "./jws-header.js";
import type { Envelope } from "./part.js";
import { createIssuerChecks } from "./service-checks.js";
import { createTokenSizes, DECIDED_TOKEN_BYTES, type TokenList } from "./token-sizes.js";

export interface CompactJwsOptions extends JwsKeys {
  /** Keys that verify but are not trusted. A check must then say whose signature counts. */
  untrusted?: readonly NamedKey[];
  /** The baseline header, without `alg` and `kid`. */
  header: JsonObject;
  /** The baseline payload, before the checks set their members. It must depend on `serial`. */
  payload(serial: string): JsonObject;
  /** Additional insertion points for free-form values, by label. */
  insertionPoints?: Record<string, InsertionPoint<TokenPlan>>;
  /** Claims that allow any string. */
  texts?: readonly Pointer[];
  /** Evaluates a rule about the header, and returns the header with the baseline's value for what that rule decides. */
  judgeHeader?(context: ValidationContext, header: JsonObject): JsonObject;
  /** Arrays that allow additional strings. */
  lists?: readonly TokenList[];
}

/** Reserves space for the dots and the longest signature, that of a 4,096-bit key. */
const DECIDED_SIGNING_INPUT = DECIDED_TOKEN_BYTES - 700;
/** The bytes available for both JSON texts, after the checks and a few features have added their members. */
export const MAX_JSON_BYTES = Math.floor((DECIDED_SIGNING_INPUT * 3) / 4) - 500;
const CLAUSE =
  "RFC 7515 2, 5.2 and 7.1, and RFC 7519 7.2: a token is three parts of unpadded base64url, and the first two are UTF-8 JSON objects";
const SIGNATURE_CLAUSE = "RFC 7515 5.2: the signature verifies over the bytes of header.payload as they were sent";
const ANY_CONTENT = "RFC 7515 4 and RFC 7519 4: members that a verifier does not understand are ignored";

export class TokenPlan extends JwsPlan {
  constructor(
    setup: PlanSetup,
    window: WindowRule | undefined,
    readonly header: JsonObject,
    readonly payload: JsonObject,
  ) {
    super(setup, window);
  }

  signAndSerialize(sign: Sign): string {
    const [header, payload] = [this.encode("header"), this.encode("payload")];
    if (header.length + payload.length <= DECIDED_SIGNING_INPUT)
      return this.finish(this.buildToken(sign, header, payload));
    // Drops the optional white space and escapes if they would push the token past the decided size.
    for (const part of SIGNED_PARTS)
      this.serializations[part] = { order: this.serializations[part].order ?? sortNames };
    return this.finish(this.buildToken(sign));
  }
}

const DECOYS_IN_TOKEN: Decoys<TokenPlan> = { ...JWS_DECOYS, "as an earlier duplicate": addEarlierDuplicate };

/** Makes each segment longer than common limits, up to the longest decided token. */
function createLongSegmentFeature(availableBytes: number): Feature<TokenPlan> {
  const lengths = [
    ...[1024, 2048, 4096].filter((length) => length < availableBytes),
    ...(availableBytes > 0 ? [availableBytes] : []),
  ];
  return defineFeature<TokenPlan, [number, SignedPart]>({
    name: "long-part",
    isExpensive: true,
    what: "with a long header or payload",
    clause: ANY_CONTENT,
    hint: "Take a token of up to 8 KiB, however its length is shared among the parts.",
    specialCaseOf: ([length, part]) => [
      moveContentTo(part, { ...createStep("long-value"), value: "a".repeat(length) }),
    ],
    variants: combineLabelled(Object.fromEntries(lengths.map((length) => [`${length} bytes`, length])), SIGNED_PARTS),
    edit: (plan, [length, part]) => plan.extend("a".repeat(length), undefined, part),
  });
}

const tokenOwnFeatures: Feature<TokenPlan>[] = [
  defineFeature<TokenPlan, (token: string) => string>({
    open: true,
    name: "white-space-round-token",
    what: "with white space round the whole token",
    clause: "Open: white space round the whole token",
    variants: {
      "a newline after it": (token) => `${token}\n`,
      "a space after it": (token) => `${token} `,
      "a space before it": (token) => ` ${token}`,
    },
    edit: (plan, edit) => plan.textEdits.push(edit),
  }),
  defineFeature<TokenPlan, [Json, SignedPart]>({
    open: true,
    name: "duplicate-member",
    what: "with a duplicate member whose last value is valid",
    clause: "Open: a parser may reject duplicate members, or take the last (RFC 7515 4, RFC 7519 4)",
    variants: { "alg none before alg": ["none", "header"], "an unknown claim": [1, "payload"] },
    edit(plan, [first, part]) {
      if (part === "header") plan.header.alg = createDuplicateMember("alg", first, plan.header.alg ?? null);
      else plan.extend(createDuplicateMember("x_z", first, 2), "x_z");
    },
  }),
  createOpenValueFeature(
    { name: "odd-value", what: "with a lone surrogate or a number that overflows" },
    ["\ud800", toRawJson("1e400")],
    "Open: a lone surrogate; 1e400",
  ),
  createOpenValueFeature(
    { name: "huge-token", what: "of more than 8 KiB", isExpensive: true },
    ["a".repeat(7000), "a".repeat(40_000)],
    "Open: a token of more than 8 KiB",
  ),
];

const JWT_RULES = {
  decoys: DECOYS_IN_TOKEN,
  clauses: { token: CLAUSE, header: CLAUSE, payload: CLAUSE, signature: SIGNATURE_CLAUSE, content: ANY_CONTENT },
  payloadCheck: "syntax",
  mayBeTrimmed: true,
  changes: {
    "a claim added": addAfterSigning("payload", "/x_z"),
    "a header member added": addAfterSigning("header", "/x_z"),
    "typ changed": (plan: TokenPlan) => {
      const { typ } = plan.header;
      plan.header.typ = "a";
      plan.afterSigning.push(() => setAtPointer(plan.header, "/typ", typ));
    },
  },
};

/** RFC 7515 7.1, with a JSON object as its payload, under a policy of one algorithm and some trusted keys. */
export function createCompactJwsEnvelope(options: CompactJwsOptions): Envelope<TokenPlan> {
  const { keys, trusted, untrusted = [], payload } = options;
  const { algorithm } = keys;
  const header = { ...options.header, alg: algorithm.name, kid: trusted[0]?.kid ?? "" };
  const rule: HeaderRule = { algorithm, baseline: header, keys: [...trusted, ...untrusted] };
  const availableBytes = MAX_JSON_BYTES - Buffer.byteLength(JSON.stringify([header, payload("0".repeat(32))]));
  const getByteLength = (part: JsonObject) => Buffer.byteLength(JSON.stringify(part));
  const sizes = createTokenSizes(options, availableBytes, {
    header: getByteLength(header),
    payload: getByteLength(payload("0".repeat(32))),
  });

  return {
    mediaType: "application/jwt",
    checks: JWS_CHECKS,
    minimalViolations: ["payload-not-json", "wrong-alg", "unknown-crit", "wrong-signer"],
    suggestedSkipByFeature: { ...JWS_SUGGESTED_SKIPS, "no-typ": "no-typ" },
    signsBytesAsSent: true,
    decoys: DECOYS_IN_TOKEN,
    createPlan: (setup, window) => new TokenPlan(setup, window, cloneJson(header), payload(setup.recipe.serial)),

    open(context, input) {
      const token = input.trim();
      if (token !== input)
        context.addOptionalRejection("syntax", "white space round the token", "white-space-round-token");
      if (input.length > DECIDED_TOKEN_BYTES) context.addOptionalAcceptance("a token of more than 8 KiB", "huge-token");
      context.beyondDecidedLimits ||= input.length > DECIDED_BYTES;
      const jws = readCompactJws(context, "syntax", token);
      if (!jws) return undefined;
      checkHeader(context, options.judgeHeader?.(context, jws.header) ?? jws.header, rule);
      checkJwsSignature(context, jws, rule);
      return context.object(jws.payload, "the payload", "syntax");
    },
    extractSignedBytes:
      (input) =>
      ({ key }) => ({ ...splitSignature(input.trim()), key }),
    parts: (input) => (input.includes(".") ? { token: input, ...decodeSegments(input) } : { token: input }),
    findSignatureStrings: (input) => [input],
    extractPayload: (input) => decodeSegments(input).payload,
    createIssuerChecks: (deployment) => createIssuerChecks(keys, deployment),

    content: createJwsContent(
      ANY_CONTENT,
      options.insertionPoints,
      (value) => Buffer.byteLength(JSON.stringify(value)) <= availableBytes,
    ),
    cacheProbes: {
      "changed under the same signature": ["changed-after-signing", "signature", addAfterSigning("payload", "/x_z")],
      "the header changed under the same signature": [
        "changed-after-signing",
        "signature",
        addAfterSigning("header", "/x_z"),
      ],
      ...createHeaderKeyProbe(keys),
    },
    features: (editsAfterSigning) => [
      ...createSerializationFeatures(SIGNED_PARTS, true),
      ...createSizeFeatures<TokenPlan>(sizes),
      ...tokenOwnFeatures,
      ...(payload("0".repeat(32)).sub === undefined ? [] : createSubjectFeatures<TokenPlan>(JWS_DECOYS)),
      createLongSegmentFeature(availableBytes),
      ...createJwsFeatures({ ...options, ...JWT_RULES, header }, editsAfterSigning),
    ],
  };
}
