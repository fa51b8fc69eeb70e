import { describe, expect, test } from "vitest";
import { createCacheFeatures } from "../../arbitraries/cache-features.ts";
import { DECOYS } from "../../arbitraries/checks/decoys.ts";
import { createEdgeByteFeature, createSignatureFeatures } from "../../arbitraries/signatures/signature-features.ts";
import { BUILT_IN_NAMES } from "../../contracts/build-contract.ts";
import { OMITTED_FEATURES } from "../../contracts/omitted-features.ts";
import { createStatusCheck } from "../../contracts/parts/checks.ts";
import { createCompactJwsEnvelope } from "../../contracts/parts/compact-jws.ts";
import { createJwsHeaderFeatures } from "../../contracts/parts/jws-header.ts";
import { createWindowCheck } from "../../contracts/parts/window.ts";
import { createDeclaredKeyFeatures } from "../../contracts/signed-json/key-features.ts";
import { createProfileEnvelope } from "../../contracts/signed-json/profile-envelope.ts";
import { createProfileFormat } from "../../contracts/signed-json/profile-format.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { ALGORITHMS } from "../../generators/keys/algorithms.ts";
import { createRecipe } from "../../generators/test-case.ts";
import { readJson } from "../support/cli.js";
import { getProfilePath } from "../support/contracts.js";

const getWindowRule = (contract) => contract.plan(createRecipe([])).window;
const getJwsKeys = ({ keys }) => ({
  keys,
  trusted: [{ name: "primary", kid: "a", key: keys.pair("primary").publicKey }],
});
const listEnvelopeFeatures = (envelope) => [...envelope.content, ...envelope.features({})];

/** A format with a declared key, a key id, free members and unsigned members, and a signature in `encoding`. */
function createReferenceFormat(encoding) {
  const profile = readJson(getProfilePath("voucher"));
  profile.signature.encoding = encoding;
  profile.sample.auth.note = "a";
  return createProfileFormat({ ...profile, message: { prefix: "a" } }, openContract("card").keys, "voucher", {});
}

const TOKEN_CONTRACTS = ["jwt", "oauth-access-token", "oidc-id-token", "vc-jwt"];
const SIGNATURE_ENCODINGS = { card: "hex", "atc-v2": "hex", "eddsa-jcs-2022": "base58btc", "a2a-card": "base64url" };

/** Each part: the contracts that have it, and the features that it gives a contract which omits none. */
const PARTS = {
  algorithm: {
    contracts: BUILT_IN_NAMES,
    listFeatures: ({ keys: { algorithm } }) => [
      createEdgeByteFeature(algorithm),
      ...createSignatureFeatures(algorithm),
    ],
  },
  cache: {
    contracts: BUILT_IN_NAMES,
    listFeatures: (contract) => createCacheFeatures(getWindowRule(contract)?.expires?.check, {}, {}),
  },
  "JWS header": {
    contracts: [...TOKEN_CONTRACTS, "badge", "a2a-card"],
    listFeatures: (contract) => createJwsHeaderFeatures(getJwsKeys(contract), DECOYS),
  },
  "compact JWS": {
    contracts: [...TOKEN_CONTRACTS, "badge"],
    listFeatures: (contract) =>
      listEnvelopeFeatures(createCompactJwsEnvelope({ ...getJwsKeys(contract), header: {}, payload: () => ({}) })),
  },
  "signed JSON": {
    contracts: Object.keys(SIGNATURE_ENCODINGS),
    listFeatures({ name }) {
      const format = createReferenceFormat(SIGNATURE_ENCODINGS[name]);
      const otherParts = [...createDeclaredKeyFeatures(format), ...createSignatureFeatures(ALGORITHMS.EdDSA)].map(
        (feature) => feature.name,
      );
      return listEnvelopeFeatures(createProfileEnvelope(format)).filter(
        (feature) => !otherParts.includes(feature.name),
      );
    },
  },
  "declared key": {
    contracts: ["card", "eddsa-jcs-2022"],
    listFeatures: ({ name }) => createDeclaredKeyFeatures(createReferenceFormat(SIGNATURE_ENCODINGS[name])),
  },
  window: {
    contracts: BUILT_IN_NAMES.filter((name) => getWindowRule(openContract(name))),
    listFeatures: (contract) => createWindowCheck(getWindowRule(contract)).features(DECOYS),
  },
  status: {
    contracts: ["card", "atc-v2"],
    listFeatures: () => createStatusCheck({ check: "status", at: "/status", good: ["active"] }).features(DECOYS),
  },
};

describe.for(BUILT_IN_NAMES)("%s", (name) => {
  const contract = openContract(name);
  const generated = contract.catalog.features.map((feature) => feature.name);
  const omissions = OMITTED_FEATURES[name] ?? {};
  const shared = Object.values(PARTS)
    .filter(({ contracts }) => contracts.includes(name))
    .flatMap(({ listFeatures }) => listFeatures(contract));

  test("has every shared feature of its parts, unless the list of omissions says why not", () => {
    const missing = shared.filter(
      (feature) => feature.variants > 0 && !generated.includes(feature.name) && !omissions[feature.name],
    );
    expect(missing.map((feature) => feature.name)).toEqual([]);
  });

  test("lists only real omissions, and generates each replacement", () => {
    const isReal = ([omitted, [, replacement]]) =>
      shared.some((feature) => feature.name === omitted) &&
      (omitted === replacement || !generated.includes(omitted)) &&
      (replacement === undefined || generated.includes(replacement));
    expect(Object.entries(omissions).filter((omission) => !isReal(omission))).toEqual([]);
  });
});

test("every built-in contract has one of the envelopes above", () => {
  expect([...PARTS["compact JWS"].contracts, ...PARTS["signed JSON"].contracts].sort()).toEqual(
    BUILT_IN_NAMES.toSorted(),
  );
});
