import memoize from "memoize";
import { describe, expect, test } from "vitest";
import { API_PROFILE, KNOWN_BAD_RULES } from "../../bench/known-bad/rules/rule-faults.ts";
import { CORRECT_RULES, createRuleVerifier } from "../../bench/known-bad/rules/rule-verifier.ts";
import { fuzz, openContract } from "../../index.ts";
import lenient from "../fixtures/correct/jwt-lenient.mjs";
import strict from "../fixtures/correct/jwt-strict.mjs";

const getContract = memoize((profile) => openContract(profile));

// Without this, a mistake in the correct verifier would pass for every fault being caught.
test("the verifier without a fault has no finding", async () => {
  const runner = createRuleVerifier(CORRECT_RULES);
  expect(await fuzz({ contract: API_PROFILE, runner, seed: "1", cases: 2500, jobs: 1 })).toMatchObject({
    findings: [],
  });
});

// `npm run bench:faults -- --contracts rules` runs the mix of all modes for 5,000 cases.
test.for(KNOWN_BAD_RULES)("catches $name as $feature", async ({ profile, feature, create }) => {
  const contract = getContract(profile);
  const { violatedCheck, check } = contract.catalog.get(feature);
  const modes = violatedCheck ? [feature === "after-valid-twin" ? "tid" : check] : ["accept"];
  const limits = violatedCheck ? { cases: 400 } : { cases: 2500, maxFindings: 1 };
  const { findings } = await fuzz({ contract, runner: { create }, modes, seed: "1", jobs: 1, ...limits });
  expect(findings.map(({ features }) => features)).toContainEqual([feature]);
  expect(findings.length).toBeLessThanOrEqual(2);
});

describe.for([
  { name: "an API", contract: API_PROFILE },
  { name: "an OpenID client", contract: { extends: "oidc-id-token", alg: "EdDSA", maxAge: "5m", leeway: "0s" } },
])("$name", ({ contract }) => {
  test.for([
    ["lenient", lenient],
    ["strict", strict],
  ])("has no finding if it is %s", async ([seed, runner]) => {
    expect(await fuzz({ contract, runner, seed, cases: 2500, jobs: 1 })).toMatchObject({ findings: [], disputed: 0 });
  });
});
