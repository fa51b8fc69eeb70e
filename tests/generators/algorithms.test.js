import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStep } from "../../arbitraries/recipe.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { writeStarterFiles } from "../../corpus/starter-files.ts";
import { ALGORITHM_NAMES, ALGORITHMS } from "../../generators/keys/algorithms.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { P256, P384, P521, SECP256K1 } from "../../oracles/algorithms/curves.ts";
import { isSignedBy, splitToken } from "../fixtures/correct/jws.mjs";
import { createTempDirectory } from "../support/cli.js";
import { createSecretFile, getProfilePath } from "../support/contracts.js";
import { createSampleToken } from "../support/tokens.js";

const buildWith = (contract, ...steps) => buildCase(contract, createRecipe(steps), true);

describe.for(ALGORITHM_NAMES)("%s", (alg) => {
  test("signs deterministically, and the witness confirms a valid and an invalid signature", async () => {
    const contract = openContract("jwt", { alg });
    expect(isSignedBy(splitToken(buildWith(contract).signed.input), contract.context.policy.keys[0])).toBe(true);
    expect(buildWith(contract).signed).toEqual(buildWith(contract).signed);
    for (const [isValid, ...steps] of [[true], [false, createStep("wrong-signer")]]) {
      const { signed, judgement } = buildWith(contract, ...steps);
      expect(judgement.signed.valid).toBe(isValid);
      expect(await contract.witness(signed.input, judgement)).toBe("confirms");
    }
  });

  test("is the algorithm of a profile from such a sample", () => {
    const [sample, out] = ["token.jwt", "profile.json"].map((name) => join(createTempDirectory(), name));
    writeFileSync(sample, createSampleToken({ iss: "a", aud: "b" }, { alg }));
    writeStarterFiles({ sample, out });
    expect(openContract(out).context.policy.alg).toBe(alg);
  });
});

test.for(ALGORITHM_NAMES.filter((alg) => !alg.startsWith("Ed")))(
  "each related-alg variant of %s has a true signature under its own alg",
  (alg) => {
    const contract = openContract("jwt", { alg });
    const [key] = contract.context.policy.keys;
    const feature = contract.catalog.get("related-alg");
    expect(feature.variants).toBeGreaterThan(1);
    for (const step of contract.catalog.listVariants(feature).map((variant) => createStep(feature.name, variant))) {
      const { signed, judgement } = buildWith(contract, step);
      const jwk = { ...key.jwk, alg: feature.label(step) };
      expect(isSignedBy(splitToken(signed.input), { ...key, jwk }), jwk.alg).toBe(true);
      expect(judgement.expected.accept).toBe(false);
    }
  },
);

test.for([
  [P256, "zDn"],
  [P384, "z82"],
  [P521, "z2J9"],
  [SECP256K1, "zQ3s"],
])("curve %# has noble's order, and the prefix of its did:key", ([curve, prefix]) => {
  expect(curve.order).toBe(curve.loadNoble().Point.Fn.ORDER);
  expect(openContract("vc-jwt", { alg: curve.alg }).context.policy.issuer).toMatch(new RegExp(`^did:key:${prefix}`));
});

test("the HMAC policy has one key, whose secret is the bytes of its JWK", () => {
  const { keys } = openContract("jwt", { alg: "HS512" }).context.policy;
  const k = Buffer.from(keys[0].secret).toString("base64url");
  expect(keys).toEqual([
    {
      kid: "key-1",
      jwk: { kty: "oct", k, kid: "key-1", alg: "HS512", use: "sig" },
      secret: expect.stringMatching(/^[!-~]{64}$/),
    },
  ]);
  expect(ALGORITHM_NAMES.filter((alg) => ALGORITHMS[alg].isSymmetric)).toEqual(["HS256", "HS384", "HS512"]);
});

test.for([
  ["vc-jwt", /a DID document lists public keys/],
  ["a2a-card", /verified with a public key/],
  ["card", /EdDSA/],
  [getProfilePath("licence"), /puts the key or its digest in each credential/],
])("contract %# refuses HMAC", ([choice, message]) => {
  expect(() => openContract(choice, { alg: "HS256" })).toThrow(message);
  expect(() => openContract(choice, { alg: "HS256", secretFile: createSecretFile("a") })).toThrow(message);
});

test.for([
  ["a default", "secret"],
  ["a default with zero padding", "changeme\0\0"],
  ["the empty string with zero padding", "\0"],
  ["the kid", "key-1"],
  ["the issuer", "https://issuer.example"],
  ["longer than a block, and so equal to its digest", "x".repeat(65)],
])("no forgery is signed with a trusted secret that is %s", ([, secret]) => {
  const contract = openContract("jwt", { secretFile: createSecretFile(secret) });
  const forgeries = contract.catalog.features
    .filter(({ name }) => name.includes("secret"))
    .flatMap((feature) => contract.catalog.listVariants(feature).map((variant) => createStep(feature.name, variant)));
  expect(forgeries.length).toBeGreaterThan(100);
  for (const step of forgeries) {
    const { signed, judgement } = buildWith(contract, step);
    const { signingInput, signature } = splitToken(signed.input);
    expect(signature.equals(createHmac("sha256", secret).update(signingInput).digest())).toBe(false);
    expect(judgement.expected.accept).toBe(false);
  }
});
