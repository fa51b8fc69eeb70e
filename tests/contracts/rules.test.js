import { describe, expect, test } from "vitest";
import { createStep } from "../../arbitraries/recipe.ts";
import { API_PROFILE } from "../../bench/known-bad/rules/rule-faults.ts";
import { getPolicyContract } from "../../contracts/reference.ts";
import { withRunFlags } from "../../corpus/stored-contract.ts";
import { Keyring } from "../../generators/keys/keyring.ts";
import { Schedule } from "../../generators/schedule.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { InputError, openContract } from "../../index.ts";
import { formatTime } from "../../oracles/codecs/time.ts";
import { readJson } from "../support/cli.js";
import { createKeyFile, getProfilePath } from "../support/contracts.js";
import { createSampleToken, decodeToken } from "../support/tokens.js";

const JWT = { extends: "jwt", alg: "EdDSA" };
const api = openContract(API_PROFILE);
const buildWith = (contract, ...features) =>
  buildCase(contract, createRecipe(features.map((name) => createStep(name))));
const decodeBaseline = (contract) => decodeToken(buildWith(contract).signed.input);
const listFeatureNames = ({ catalog }) => catalog.features.map(({ name }) => name);

/** The expected verdict on the baseline after `edit`, which gets its plan and its clock in seconds. */
function getVerdict(contract, edit) {
  const recipe = createRecipe([]);
  const plan = contract.plan(recipe);
  edit(plan, Number(plan.clock / 1_000_000n));
  const input = plan.signAndSerialize((message) => new Keyring(contract.keys, recipe.serial).sign(plan, message));
  return contract.judge({ input, now: formatTime(plan.clock) }).expected.accept;
}

describe("the oracle", () => {
  test.for([
    [{ scope: "a profile orders:read" }, true],
    [{ scope: "orders:read" }, false],
    [{ scope: "profile orders:reader" }, false],
    [{ scope: "profile ORDERS:READ" }, false],
    [{ scope: "profile,orders:read" }, null],
    [{ scope: "profile\torders:read" }, null],
    [{ scope: ["profile", "orders:read"] }, null],
    [{ scope: ["profile"] }, false],
    [{ sub: undefined }, false],
    [{ sub: null }, null],
    [{ exp: undefined }, false],
    [{ email_verified: "true" }, false],
    [{ ver: "2" }, false],
    [{ realm_access: { roles: ["a", "auditor", "admin"] } }, true],
    [{ realm_access: { roles: ["admin"] } }, false],
    [{ client_id: undefined }, null],
    [{ jti: undefined }, null],
    [{ iat: undefined }, false],
  ])("gives %j the verdict %s", ([claims, verdict]) => {
    const edit = ({ payload }) => {
      for (const [name, value] of Object.entries(claims))
        if (value === undefined) delete payload[name];
        else payload[name] = value;
    };
    expect(getVerdict(api, edit)).toBe(verdict);
  });

  test.for([
    [3600, true],
    [3601, null],
    [3630, null],
    [3631, false],
  ])("gives an age of %i s the verdict %s", ([age, verdict]) => {
    expect(getVerdict(api, ({ payload }, now) => Object.assign(payload, { iat: now - age }))).toBe(verdict);
  });

  test("decides application/ only where the contract lists it", () => {
    const types = ["at+jwt", "application/at+jwt", "AT+JWT", "JWT", 1];
    const listVerdicts = (contract) =>
      types.map((typ) => getVerdict(contract, ({ header }) => Object.assign(header, { typ })));
    expect(listVerdicts(api)).toEqual([true, true, null, false, false]);
    expect(listVerdicts(openContract(JWT, { typ: "at+jwt" }))).toEqual([true, null, null, false, false]);
  });

  test("decides a registered claim that a rule governs", () => {
    const contract = openContract(JWT, { require: ["client_id"] });
    expect(getVerdict(contract, ({ payload }) => Object.assign(payload, { client_id: "any" }))).toBe(true);
  });
});

describe("the cases", () => {
  test("each minimal violation fails its own check alone, at both kinds of clock", () => {
    for (const contract of [api, withRunFlags(api, { wallClock: true })]) {
      const steps = contract.catalog.minimalViolations.filter(({ feature }) => feature !== "payload-not-json");
      for (const step of steps) {
        const { failedChecks } = buildCase(contract, createRecipe([step])).judgement;
        expect(failedChecks, step.feature).toEqual([contract.catalog.get(step.feature).check]);
      }
    }
  });

  test("a violation keeps the other words of its scope, and those of the sample", () => {
    const sample = createSampleToken({ aud: "api", scope: "openid b" });
    const contract = openContract({ ...JWT, sample }, { scope: ["a", "b"] });
    expect(decodeBaseline(contract).claims.scope).toBe("openid b a");
    expect(decodeToken(buildWith(contract, "wrong-scope").signed.input).claims.scope).toBe("openid b other");
  });

  test.for([false, true])("under maxAge, the expiry probe repeats one token (system clock: %s)", (usesSystemClock) => {
    const contract = withRunFlags(openContract(JWT, { maxAge: "20s", leeway: "0s" }), { wallClock: usesSystemClock });
    const { request, setupSteps } = buildWith(contract, "seen-while-valid").testCase;
    expect(setupSteps[0].request.input).toBe(request.input);
    expect(contract.judge(setupSteps[0].request).expected.accept).toBe(true);
  });

  test("5,000 cases hold every variant under twelve rules", () => {
    const schedule = new Schedule(api, { modes: [api.name], seed: "1" });
    const drawn = new Set(
      Array.from({ length: 5000 }, (_, index) => schedule.at(index).recipe.steps)
        .flat()
        .map(({ feature, variant }) => `${feature} ${variant}`),
    );
    const variants = api.catalog.features
      .filter(({ check }) => check !== undefined)
      .flatMap((feature) => api.catalog.listVariants(feature).map((variant) => `${feature.name} ${variant}`));
    expect(variants.filter((variant) => !drawn.has(variant))).toEqual([]);
  });

  test("a rule retires the variants that it contradicts", () => {
    const names = listFeatureNames(openContract(JWT, { require: ["exp", "nbf", "jti=a"], typ: "JWT" }));
    expect(names.filter((name) => ["no-nbf", "bound-absent", "no-typ", "jti"].includes(name))).toEqual([]);
    expect(names).toEqual(expect.arrayContaining(["exp-missing", "nbf-missing", "typ-missing", "odd-claim"]));
  });

  test("a rule about an unsigned member can be undone", () => {
    const contract = openContract(readJson(getProfilePath("voucher")), { require: ["/auth/note=a"] });
    expect(buildWith(contract, "unsigned-note").testCase.unsignedCheck).toEqual({ primerAccepted: false });
  });

  test.for([
    ["card", "/payload/x_tier"],
    ["badge", "/credentialSubject/tier"],
  ])("%s rejects a violation with any stages or reason", ([name, at]) => {
    const contract = openContract(name, { require: [`${at}=gold`] });
    const check = contract.checks.at(-1);
    expect(contract.modes.map((mode) => mode.name)).toContain(check);
    expect(buildWith(contract, `wrong-${check}`).judgement.expected).toEqual({ accept: false, detail: null });
  });
});

describe("the settings", () => {
  test("flags add to a profile's checks, and again change nothing", () => {
    const settings = { require: ["exp", "ok=true", "n=1", "https://a.example/x=a=b", "/a/b"], scope: ["a b", "a"] };
    const { description } = openContract({ ...JWT, checks: [{ type: "present", at: "/exp" }] }, settings);
    expect(description.checks).toEqual([
      { type: "present", at: "/exp" },
      { type: "equals", at: "/ok", value: true },
      { type: "equals", at: "/n", value: "1" },
      { type: "equals", at: "/https:~1~1a.example~1x", value: "a=b" },
      { type: "present", at: "/a/b" },
      { type: "scope", at: "/scope", value: "a" },
      { type: "scope", at: "/scope", value: "b" },
    ]);
    expect(openContract(description, settings).description).toEqual(description);
  });

  test("a check is named after its claim, and is a mode and a --skip value", () => {
    const require = ["exp", "iss", "custom:x", "https://a.example/roles", "typ=Bearer", "/a/id", "/b/id", "123"];
    const contract = openContract(JWT, { require, typ: "JWT", skip: ["custom-x"] });
    const names = ["typ", "custom-x", "a.example-roles", "typ-claim", "id", "id-claim", "claim"];
    expect(contract.checks.slice(contract.checks.indexOf("aud") + 1)).toEqual(names);
    expect(names.filter((name) => !contract.modes.some((mode) => mode.name === name))).toEqual(["custom-x"]);
  });

  const withChecks = (...checks) => ({ ...JWT, checks });
  test.for([
    [JWT, { require: ["a=1", "a=2"] }, 'checks.1: the rule that /a equals "2" contradicts the rule that /a equals "1"'],
    [JWT, { require: ["scope=a"], scope: ["b"] }, 'lists the word "b" contradicts'],
    [withChecks({ type: "contains", at: "/scope", value: "a" }), { scope: ["a"] }, "contradicts"],
    [JWT, { require: ["a=1", "/a/b"] }, "/a/b is present contradicts"],
    [JWT, { require: ["iss=a"] }, "set issuer (--issuer) instead"],
    [{ ...JWT, audience: null }, { require: ["aud"] }, "set audience (--audience) instead"],
    [JWT, { require: ["exp=1"] }, "a rule can only require its presence"],
    [JWT, { require: ["x_a"] }, "reserved for generated members"],
    [JWT, { require: ["a="] }, "--require needs NAME or NAME=VALUE"],
    [JWT, { maxAge: "0s" }, "at maxAge: it needs at least a second"],
    [withChecks({ type: "present", at: "/a", name: "kid" }), {}, "the name kid is taken"],
    [withChecks({ type: "absent", at: "/a" }), {}, "it needs one of present, equals"],
    ["vc-jwt", { require: ["/vc/issuer=a"] }, "issuer in vc disagrees with its JWT claim"],
    ["a2a-card", { require: ["tenant"] }, "an unknown member"],
    ["atc-v2", { require: ["status=a"] }, "which sets /status"],
    ["card", { require: ["/payload/agent_name=a"] }, "every member but /payload/x_*"],
    ["badge", { require: ["issuer=a"] }, "the published contract decides issuer"],
    ["eddsa-jcs-2022", { typ: "a" }, "at typ: this contract cannot use that setting"],
  ])("a rule that cannot hold is refused with its cause: %#", ([profile, settings, message]) => {
    expect(() => openContract(profile, settings)).toThrow(InputError);
    expect(() => openContract(profile, settings)).toThrow(message);
  });

  test("--wall-clock needs a maxAge that exceeds the clock skew", () => {
    expect(() => withRunFlags(openContract(JWT, { maxAge: "10s" }), { wallClock: true })).toThrow("at least 20 s");
  });
});

describe("the policy and the built-in profiles", () => {
  test("the policy has rules only if there are some, and the reference verifier follows them", () => {
    expect(Object.keys(openContract(JWT).context.policy)).toEqual([
      "contract",
      "alg",
      "leeway",
      "issuer",
      "audience",
      "keys",
    ]);
    const { policy } = api.context;
    expect(policy).toMatchObject({
      contract: "oauth-access-token",
      typ: ["at+jwt", "application/at+jwt"],
      maxAge: 3600,
    });
    const reference = getPolicyContract(policy.contract, policy);
    expect(reference.context.policy).toEqual(policy);
    expect(reference.judge(buildWith(api, "wrong-tid").signed).causes).toEqual(['tid is not "tenant-1"']);
  });

  test("the algorithm is RS256, unless a sample or a key has another", () => {
    const listed = [{}, { sample: createSampleToken({ aud: "a" }) }, { key: createKeyFile("EdDSA").path }].map(
      (members) => openContract({ extends: "oidc-id-token", ...members }).context.policy.alg,
    );
    expect(listed).toEqual(["RS256", "ES256", "EdDSA"]);
  });

  test("--require replaces the nonce, and further audiences and azp are generated as open", () => {
    const contract = openContract("oidc-id-token", { alg: "EdDSA", require: ["nonce=n-1"] });
    expect([contract.context.policy.nonce, decodeBaseline(contract).claims.nonce]).toEqual(["n-1", "n-1"]);
    for (const name of ["other-audiences", "azp", "no-jti"]) {
      expect(listFeatureNames(contract)).toContain(name);
      expect(buildWith(contract, name).judgement.expected.accept, name).toBe(null);
    }
  });

  test("each access token has its own jti", () => {
    const schedule = new Schedule(api, { modes: ["accept"], seed: "1" });
    const ids = Array.from({ length: 600 }, (_, index) => api.plan(schedule.at(index).recipe).payload.jti);
    expect(new Set(ids).size).toBe(ids.length);
  });
});
