import { expect, test } from "vitest";
import { listOpenInputs } from "../../arbitraries/open-inputs.ts";
import { createStep } from "../../arbitraries/recipe.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { fuzz, openContract } from "../../index.ts";
import { parseTime, SECOND } from "../../oracles/codecs/time.ts";
import { renderModesText } from "../../reports/modes-list.ts";
import { runCli } from "../support/cli.js";
import { createExpectingVerifier } from "../support/expecting-verifier.js";

const openJwt = (verdicts, settings) => openContract("jwt", { alg: "EdDSA", expect: verdicts, ...settings });
const buildWith = (contract, ...steps) => buildCase(contract, createRecipe(steps), true);

test("the documented ids exist, and the modes list gives each with its meaning", () => {
  const contract = openContract("vc-jwt");
  const ids = "no-exp no-iat no-sub no-kid unknown-kid other-typ future-iat duplicate-members issuer-mismatch";
  expect(listOpenInputs(contract.catalog).map(({ id }) => id)).toEqual(expect.arrayContaining(ids.split(" ")));
  expect(renderModesText([contract])).toMatch(/no-kid +a credential with no kid\n/);
});

test("settings merge with a profile's entries by id, and the policy has expect only if it is given", () => {
  const profile = { extends: "jwt", alg: "EdDSA", expect: { "no-sub": "reject", "no-kid": "reject" } };
  const contract = openContract(profile, { expect: { "no-kid": "accept", "no-exp": "reject" } });
  const merged = { "no-exp": "reject", "no-kid": "accept", "no-sub": "reject" };
  expect(JSON.stringify(contract.description.expect)).toBe(JSON.stringify(merged));
  expect(contract.context.policy.expect).toEqual(merged);
  expect(openJwt({}).context.policy).not.toHaveProperty("expect");
  expect(openJwt({}).description).not.toHaveProperty("expect");
});

test.for([
  ["jwt", { "no-kids": "reject" }, /cannot expect "no-kids".*the nearest is no-kid,/],
  ["jwt", { "issuer-mismatch": "reject" }, /no open input of this contract under these settings/],
  ["jwt", { constructor: "reject" }, /cannot expect "constructor"/],
  ["jwt", { "no-kid": "deny" }, /it needs "accept" or "reject"/],
  ["badge", { "odd-key": "accept" }, /cannot expect odd-key=accept/],
])("%s refuses expect %j", ([choice, verdicts, message]) => {
  expect(() => openContract(choice, { expect: verdicts })).toThrow(message);
});

test("an unknown id on the command line is exit 2", async () => {
  const { code, stderr } = await runCli(["modes", "--contract", "jwt", "--expect", "nokid=reject"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("the nearest is no-kid")]);
});

test("a rejected id is a check, a mode and a value for skip", () => {
  const contract = openJwt({ "no-kid": "reject" });
  expect(contract.checks).toContain("no-kid");
  expect(contract.modes.map(({ name }) => name)).toContain("no-kid");
  expect(contract.catalog.listVariants(contract.catalog.get("kid-misleads"))).toEqual([1, 2, 3]);
  const skipping = openJwt({ "no-kid": "reject" }, { skip: ["no-kid"] });
  expect(skipping.catalog.allows(createStep("expect-no-kid"))).toBe(false);
  expect(skipping.judge(buildWith(contract, createStep("expect-no-kid")).signed).expected.accept).toBe(null);
});

test("an accepted id holds only where nothing else is wrong or open", () => {
  const contract = openJwt({ "no-kid": "accept" });
  const getVerdict = (...names) =>
    buildWith(contract, ...["expect-no-kid", ...names].map((name) => createStep(name))).judgement.expected.accept;
  expect([getVerdict(), getVerdict("wrong-signer"), getVerdict("odd-claim")]).toEqual([true, false, null]);
});

test.for(["card", "badge"])("the stages or reason of %s stay open", (choice) => {
  for (const verdict of ["accept", "reject"]) {
    const contract = openContract(choice, { expect: { "byte-order-mark": verdict } });
    const { judgement } = buildWith(contract, createStep("expect-byte-order-mark"));
    expect(judgement.expected).toEqual({ accept: verdict === "accept", detail: null });
  }
});

test.for([
  [{ "future-iat": "reject" }, [-5, 5], false],
  [{ "future-iat": "reject" }, [-5, 10], null],
  [{ "future-iat": "accept" }, [-5, 10], true],
  [{ "future-iat": "accept" }, [-291, 0], null],
  [{ "future-iat": "reject" }, [-291, 0], null],
  [{ "future-iat": "reject", "far-future-iat": "reject" }, [-291, 0], false],
])("an iat 10 s ahead under %j, at clocks %j s off, has the verdict %s", ([verdicts, offsets, accept]) => {
  const { signed } = buildWith(openJwt({}), createStep("future-iat", 2));
  const [earliest, latest] = offsets.map((offset) => parseTime(signed.now).instant + BigInt(offset) * SECOND);
  expect(openJwt(verdicts).judge(signed, undefined, { earliest, latest }).expected.accept).toBe(accept);
});

test("accepting a rejected id is one finding that names the setting, and no accepted open input", async () => {
  const report = await fuzz({
    ...{ contract: "jwt", alg: "EdDSA", expect: { "no-kid": "reject" }, modes: ["no-kid", "open"] },
    ...{ runner: createExpectingVerifier([]), seed: "1", cases: 200, jobs: 1 },
  });
  expect(report.findings).toMatchObject([
    { kind: "wrong-accept", severity: "high", check: "no-kid", title: "accepts a token with no kid" },
  ]);
  expect(report.findings[0].explanations[0].clause).toContain("no-kid=reject");
  const ids = report.coverage[0].openInputs.map(({ id }) => id);
  expect([ids.includes("unknown-kid"), ids.includes("no-kid")]).toEqual([true, false]);
});
