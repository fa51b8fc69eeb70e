import { expect, test } from "vitest";
import { createVerifier, KNOWN_BAD } from "../../bench/known-bad/known-bad.ts";
import { fuzz } from "../../index.ts";
import { fuzzFaults } from "../support/runs.js";

const CONTRACTS = ["jwt", "vc-jwt"];

// Without this, a mistake in the plain verifier would pass for every fault being caught.
test.for(CONTRACTS.flatMap((contract) => ["EdDSA", "ES256", "RS256"].map((alg) => ({ contract, alg }))))(
  "the plain $contract verifier has no finding with $alg",
  async (settings) => {
    expect(await fuzzFaults([], { ...settings, cases: 2000 })).toMatchObject({ cases: 2000, findings: [] });
  },
);

test.for(KNOWN_BAD.filter(({ contract }) => CONTRACTS.includes(contract)))(
  "catches $contract $name",
  async ({ contract, name, settings }) => {
    const { findings } = await fuzzFaults([name], { contract, ...settings, cases: 5000, maxFindings: 1 });
    expect(findings).toMatchObject([{ shrunk: true }]);
    // A fault in a signature's bytes needs no feature. No fault fails on every token.
    expect(findings[0].features.length > 0 || findings[0].byChance).toBe(true);
  },
);

test.for([
  ["splits-any-length-in-half", "ES256", "low"],
  ["passes-empty-signature", "ES256", "critical"],
])("the worst finding of %s with %s is %s", async ([name, alg, severity]) => {
  const { findings } = await fuzzFaults([name], { contract: "jwt", alg, modes: ["signature"], cases: 500 });
  expect(findings[0].severity).toBe(severity);
});

test("a verifier that takes a zero expiry for none has one finding", async () => {
  const { findings } = await fuzzFaults(["ignores-zero-exp"], { contract: "jwt", modes: ["exp"], cases: 1000 });
  expect(findings.map(({ features }) => features)).toEqual([["zero-expiry"]]);
});

test.for([
  ["passes-missing-iss", "iss"],
  ["passes-missing-aud", "aud"],
  ["defaults-missing-alg", "alg"],
])("%s is not also blamed on a look-alike of the member", async ([fault, mode]) => {
  const { findings } = await fuzzFaults([fault], { contract: "jwt", modes: [mode], cases: 600 });
  expect(findings.map(({ features }) => features)).toEqual([[`${mode}-missing`]]);
});

test("a signature that had to be searched for is shown beside the true one, and the search is not", async () => {
  const verify = createVerifier("jwt");
  const padded = (part) => Buffer.concat([Buffer.from(part, "base64url")], 64).toString("base64url");
  const runner = (token, context) => verify(token.replace(/(?<=\.)[\w-]{84}$/, padded), context);
  const { findings } = await fuzz({ contract: "jwt", runner, modes: ["signature"], seed: "1", cases: 600, jobs: 1 });
  expect(findings).toMatchObject([{ features: ["signature-too-short"] }]);
  expect(findings[0].differences.map((line) => line.slice(0, 8))).toEqual(["- token:", "+ token:"]);
});
