import * as v from "valibot";
import type { InsertionPoint } from "../../arbitraries/content/content-features.js";
import type { KeyName } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createStep } from "../../arbitraries/recipe.js";
import type { Contract, ContractSource } from "../../generators/contract.js";
import type { KeySet } from "../../generators/keys/key-set.js";
import type { WindowRule } from "../../oracles/checks/window.js";
import { getChildPointer, type Pointer } from "../../oracles/json/pointer.js";
import { cloneJson } from "../../oracles/json/value.js";
import { defineContract } from "../contract-definition.js";
import { createKeySet, createKidGenerator, listTrustedKeys, requirePublicKeys } from "../contract-keys.js";
import { type Controller, createDidDocuments, toDidKey } from "../did-document.js";
import { createJwtWindowCheck } from "../jwt/jwt-window.js";
import { createRegisteredClaimsCheck, deriveSubject } from "../jwt/registered-claims.js";
import { createTokenRules } from "../jwt/token-rules.js";
import { createMemberError } from "../parse-with-schema.js";
import { createCompactJwsEnvelope, type TokenPlan } from "../parts/compact-jws.js";
import { withUniqueJti } from "../parts/unique-id.js";
import { suggestLeeway } from "../parts/window.js";
import { assembleWithRules } from "../rules/assemble-with-rules.js";
import { listItems } from "../rules/baseline-values.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import type { ReservedMember } from "../rules/rule-set.js";
import { COMMON, createStrictObjectSchema, parseSkipList, SETTINGS, USER_KEY, withDescription } from "../settings.js";
import { BASE_CONTEXT, BASE_TYPE } from "../vc-data-model.js";
import { createAgreementCheck, createBaselineCredential, createCredentialChecks } from "./credential-check.js";
import { createIssuerCheck } from "./issuer-check.js";

const DID = /^did:([a-z\d]+):[\w.%:-]+$/;

const schema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  alg: SETTINGS.alg,
  leeway: SETTINGS.leeway,
  ...RULE_SETTINGS,
  issuer: v.optional(
    withDescription(
      "The issuer's DID",
      v.pipe(v.string(), v.regex(DID, "it needs a DID, such as did:web:issuer.example")),
    ),
  ),
});
type Settings = v.InferOutput<typeof schema>;

/** The issuer, and a second DID of the same method. A `did:key` has one key, and any other DID several. */
function createControllers(
  { issuer: did, kid, trustedKey }: Settings,
  keys: KeySet,
  several: boolean,
  sourceName: string,
): [Controller, Controller] {
  const foreign = keys.pair("foreign").publicKey;
  const method = did === undefined ? "key" : DID.exec(did)?.[1];
  if (did === undefined || method === "key") {
    const createController = (name: KeyName, key: Buffer) => ({
      did: toDidKey(keys.algorithm, key).did,
      keys: [{ name, key, kid: toDidKey(keys.algorithm, key).kid }],
    });
    const issuer = createController("primary", keys.pair("primary").publicKey);
    if (did !== undefined && did !== issuer.did)
      throw createMemberError(sourceName, "issuer", `a did:key must be that of the signing key, ${issuer.did}`);
    if (kid !== undefined && !trustedKey && !issuer.keys[0]?.kid.endsWith(kid))
      throw createMemberError(sourceName, "kid", "a did:key names its own key, so set issuer to a did:web too");
    return [issuer, createController("foreign", foreign)];
  }
  if (kid?.startsWith("did:") && !kid.startsWith(`${did}#`))
    throw createMemberError(sourceName, "kid", `it must begin with ${did}#`);
  const getFragment = createKidGenerator(kid?.slice(kid.indexOf("#") + 1));
  // The other DID has the issuer as a prefix, if the host stays reserved, so that a prefix match fails.
  const other = /^did:\w+:[\w.-]+$/.test(did) ? `${did}.other.example` : `did:${method}:other.example`;
  return [
    { did, keys: listTrustedKeys(keys, several, (index) => `${did}#${getFragment(index)}`) },
    // The same fragment, so that a lookup by fragment alone finds the wrong key.
    { did: other, keys: [{ name: "foreign", key: foreign, kid: `${other}#${getFragment(0)}` }] },
  ];
}

const createObjectInsertionPoint =
  (pointer: Pointer): InsertionPoint<TokenPlan> =>
  (plan, value) =>
    setAtPointer(plan.payload, getChildPointer(pointer, plan.createExtensionName()), value);

const JTI_TEMPLATE = "urn:uuid:00000000-0000-4000-8000-00000000000a";

const listReservedClaims = (issuer: string): ReservedMember[] => [
  { at: "/iss", check: "iss", value: issuer, advice: "set issuer (--issuer) instead" },
  { at: "/vc/type", check: "vc", value: BASE_TYPE, isList: true, takesItems: true, advice: "use contains" },
  { at: "/vc/@context", check: "vc", value: BASE_CONTEXT, isList: true, takesItems: true, advice: "use contains" },
];

function buildFromSettings(settings: Settings, source: ContractSource, sourceName: string): Contract {
  const skipped = parseSkipList(settings.skip);
  const keys = requirePublicKeys(createKeySet(source, settings, "EdDSA"), "a DID document lists public keys");
  const [issuer, other] = createControllers(settings, keys, !skipped.includes("kid"), sourceName);
  const window = createJwtWindowCheck(settings.leeway, "present", skipped);
  const sample = { vc: createBaselineCredential() };
  const reserved = listReservedClaims(issuer.did);
  const rules = createTokenRules(
    settings,
    { sample, reserved, placeholders: { "/jti": JTI_TEMPLATE } },
    source,
    sourceName,
  );
  const claims = rules.ruleSet.applyTo(cloneJson(sample));
  const { vc: _, ...addedClaims } = claims;
  // Another aud stays open, unless a rule gives its value.
  const ruleClaims = rules.claimNames.filter((name) => name !== "aud" || rules.ruleSet.fixedValues.has("/aud"));
  return assembleWithRules(
    {
      name: "vc-jwt",
      noun: "credential",
      source,
      skipped,
      keys,
      trusted: issuer.keys,
      policy: {
        issuer: issuer.did,
        didDocuments: createDidDocuments(keys.algorithm, [issuer, other]),
        ...rules.policy,
      },
      envelope: createCompactJwsEnvelope({
        keys,
        trusted: issuer.keys,
        untrusted: other.keys,
        resolvesKids: skipped.includes("binding"),
        header: { typ: "JWT", ...rules.header },
        ...rules.envelope,
        payload: (serial) => ({
          iss: issuer.did,
          sub: `did:example:${deriveSubject(serial)}`,
          ...withUniqueJti(cloneJson(claims), serial),
        }),
        insertionPoints: {
          "in vc": createObjectInsertionPoint("/vc"),
          "in credentialSubject": createObjectInsertionPoint("/vc/credentialSubject"),
        },
        lists: rules.ruleSet.fixedValues.has("/vc/type")
          ? []
          : [
              {
                at: "/vc/type",
                buildArray: (others) => [...others, BASE_TYPE],
                equivalentStep: createStep("other-types", 1),
              },
            ],
      }),
      checks: [
        createAgreementCheck(issuer.did, window.window as WindowRule),
        window,
        createIssuerCheck(issuer, other),
        ...rules.singleUseChecks,
        ...createCredentialChecks(listItems("contains", rules.ruleSet.fixedValues.get("/vc/type"))),
        createRegisteredClaimsCheck(["iss", "exp", "nbf", "vc", ...ruleClaims], addedClaims, {
          jtiIsUri: true,
          maxAge: rules.maxAge,
          leeway: settings.leeway,
        }),
      ],
      suggestSetting: suggestLeeway,
      baselineRejectionHint:
        "the verifier cannot resolve the issuer (the policy's didDocuments hold its document); it does not take " +
        `JsonWebKey2020 methods or ${keys.algorithm.name} (see --alg); or it takes \`now\` in the wrong unit.`,
    },
    rules,
  );
}

export const vcJwtDefinition = defineContract(
  "A W3C Verifiable Credential 1.1 as a JWT, from a DID",
  schema,
  buildFromSettings,
);
