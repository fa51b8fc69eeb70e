import { base58 } from "@scure/base";
import { expect, test, vi } from "vitest";
import { findHashCollision } from "../../arbitraries/checks/near-misses.ts";
import { shrinkValue } from "../../arbitraries/content/shrink-value.ts";
import { findTraits, TRAITS } from "../../arbitraries/content/traits.ts";
import { createStep } from "../../arbitraries/recipe.ts";
import { BUILT_IN_NAMES } from "../../contracts/build-contract.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { generateVariantSteps } from "../support/contracts.js";
import { expectFeaturesToAgree } from "../support/feature-checks.js";

const missedPointers = vi.hoisted(() => []);

vi.mock("../../arbitraries/pointer-edits.ts", async (original) => {
  const members = await original();
  return { ...members, put: (root, at, value) => members.put(root, at, value) || !missedPointers.push(at) };
});

test.for(BUILT_IN_NAMES)("each variant of %s does what it says, at a pointer that exists", (name) => {
  // RS256, the default of the built-in JWT profiles, signs slowly. The long tests cover it.
  const contract = openContract(name, /^(oauth|oidc)-/.test(name) ? { alg: "EdDSA" } : {});
  expectFeaturesToAgree(contract, (label) => expect(missedPointers.splice(0), label).toEqual([]));
});

test("every feature that another one names is in some contract", () => {
  const contracts = BUILT_IN_NAMES.map((name) => openContract(name));
  const named = contracts.flatMap((contract) =>
    [...generateVariantSteps(contract)].flatMap(({ feature, step }) => [
      ...(feature.shrinkTargets ?? []),
      ...feature.specialCaseOf(step).map((general) => general.feature),
    ]),
  );
  expect([...new Set(named)].filter((name) => !contracts.some(({ catalog }) => catalog.has(name)))).toEqual([]);
});

test.for(TRAITS)("shrinking aims at a value that is named $name", (trait) => {
  expect(findTraits(trait.samples[0]).at(-1).name).toBe(trait.name);
});

test("smaller values hoist a child, drop from anywhere, and never split a surrogate pair", () => {
  expect([...shrinkValue({ a: { b: [2] } })]).toContainEqual({ b: [2] });
  expect([...shrinkValue([1, 2, 3])]).toEqual(
    expect.arrayContaining([
      [2, 3],
      [1, 3],
      [1, 2],
    ]),
  );
  expect([...shrinkValue("b\u{1f600}c")].every((text) => text.isWellFormed())).toBe(true);
});

test.for([31, 33])("a hash collision is another text with the same hash in base %i", (base) => {
  const hash = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, base) + letter.charCodeAt(0)) | 0, 0);
  for (const text of ["https://api.example", "urn:uuid:0a1b-0000", "AB"]) {
    expect(findHashCollision(text, base)).not.toBe(text);
    expect(hash(findHashCollision(text, base))).toBe(hash(text));
  }
});

test.for(["EdDSA", "ES256"])("each chosen nonce of %s gives the R that its label names", (alg) => {
  const contract = openContract({ extends: "jwt", alg });
  const oddR = contract.catalog.get("signature-odd-r");
  for (const variant of contract.catalog.listVariants(oddR)) {
    const used = createStep(oddR.name, variant);
    const signature = Buffer.from(buildCase(contract, createRecipe([used])).signed.input.split(".")[2], "base64url");
    const label = oddR.label(used).replaceAll("0x", "").replace("a space", "20").replace("a newline", "0a");
    const [, end, bytes] = /^R (begins|ends) with (z|[\da-f ]+)/.exec(label);
    const text = bytes === "z" ? base58.encode(signature) : signature.toString("hex", 0, 32);
    expect(text[end === "begins" ? "startsWith" : "endsWith"](bytes.replaceAll(" ", "")), label).toBe(true);
    if (label.includes("shortest")) expect(base58.encode(signature)).toHaveLength(86);
  }
});
