import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { isSignedBy, splitToken } from "../fixtures/correct/jws.mjs";
import { createKeyFile } from "../support/contracts.js";
import { createSampleToken } from "../support/tokens.js";

const isBaselineSigned = (contract) =>
  isSignedBy(splitToken(buildCase(contract, createRecipe([])).signed.input), contract.context.policy.keys[0]);

test.for([
  ["RS256", ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"]],
  ["EdDSA", ["EdDSA", "Ed25519"]],
  ["ES384", ["ES384"]],
  ["ES512", ["ES512"]],
  ["ES256K", ["ES256K"]],
])("a user's %s key signs under each algorithm that it fits", ([defaultAlg, algs]) => {
  const { path: key } = createKeyFile(defaultAlg);
  expect(openContract("jwt", { key }).context.policy.alg).toBe(defaultAlg);
  for (const alg of algs) {
    expect(isBaselineSigned(openContract("jwt", { key, alg })), alg).toBe(true);
    const sample = createSampleToken({}, { alg });
    expect(openContract({ extends: "jwt", sample }, { key }).context.policy.alg).toBe(alg);
  }
  expect(() => openContract("jwt", { key, alg: "ES256" })).toThrow(`the key is for ${algs.join(" or ")}, but`);
  expect(() => openContract("jwt", { key, alg: "HS256" })).toThrow("--secret-file");
});
