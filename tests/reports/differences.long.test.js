import { expect, test } from "vitest";
import { BUILT_IN_NAMES } from "../../contracts/build-contract.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { escapeControlCharacters } from "../../reports/safe-text.ts";
import { listDifferences } from "../../scorer/triage/differences.ts";
import { listProbes } from "../../scorer/triage/probes.ts";

function createPair(contract, steps) {
  const recipe = createRecipe(steps);
  return [{ ...recipe, steps: [] }, recipe].map((recipe) => buildCase(contract, recipe).testCase.request.input);
}

test.for(BUILT_IN_NAMES)("the two sides differ as shown, for every variant of %s", (name) => {
  const contract = openContract(name, /^(oauth|oidc)-/.test(name) ? { alg: "EdDSA" } : {});
  for (const { step: used, feature, variant } of listProbes(contract.catalog).filter(({ draw }) => draw === "a")) {
    const [valid, input] = createPair(contract, [used]);
    const lines = listDifferences(contract, valid, input);
    const side = (sign) =>
      lines
        .filter((line) => line[0] === sign)
        .map((line) => line.slice(1).trim())
        .sort()
        .join("\n");
    const label = `${feature} ${variant}`;
    expect(side("-") !== side("+"), label).toBe(valid !== input);
    expect(lines.map(escapeControlCharacters), label).toEqual(lines);
    expect(Math.max(0, ...lines.map(({ length }) => length)), label).toBeLessThan(1300);
  }
});
