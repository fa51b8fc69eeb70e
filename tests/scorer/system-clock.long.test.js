import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { readNamedFindings } from "../../corpus/finding-store.ts";
import { withRunFlags } from "../../corpus/stored-contract.ts";
import { cases, checkCase, fuzz, openContract } from "../../index.ts";
import { replayFindings } from "../../scorer/replay.ts";
import verifyLeniently from "../fixtures/correct/jwt-lenient.mjs";
import verifyStrictly from "../fixtures/correct/jwt-strict.mjs";
import { createTempDirectory, fromRoot, runCli, runFuzzCommand } from "../support/cli.js";
import { createKeyFile, getProfilePath } from "../support/contracts.js";
import { expectFeaturesToAgree } from "../support/feature-checks.js";
import { createSampleToken, decodeToken, getSystemTime } from "../support/tokens.js";

const DAY_SECONDS = 86_400;

afterEach(() => vi.useRealTimers());

const advanceClock = (seconds) =>
  vi.useFakeTimers({ now: Date.now() + seconds * 1000, toFake: ["Date"], shouldAdvanceTime: true });

const atSystemClock =
  (verify, skewSeconds = 0) =>
  (input, context) =>
    verify(input, { ...context, now: getSystemTime(skewSeconds) });

const withLeeway =
  (leeway) =>
  (input, { now, policy }) =>
    verifyLeniently(input, { now, policy: { ...policy, leeway } });

const fuzzAtSystemClock = (runner, options) =>
  fuzz({ contract: "jwt", alg: "EdDSA", runner, wallClock: true, seed: "1", cases: 300, jobs: 1, ...options });

const replayOn = (out, verify, options) => replayFindings(readNamedFindings([out]), { create: () => verify }, options);

async function getFirstClaims(contract) {
  const tokens = [];
  const runner = (input, context) => tokens.push(input) && verifyLeniently(input, context);
  await fuzzAtSystemClock(runner, { contract, cases: 1 });
  return decodeToken(tokens[0]).claims;
}

test.for(["card", "badge", "jwt", "vc-jwt", "atc-v2", getProfilePath("passport"), getProfilePath("ticket")])(
  "each feature of %s keeps its answer at every clock within the skew",
  (choice) => {
    const contract = withRunFlags(openContract(choice), { wallClock: true });
    expect(contract.catalog.features.map(({ name }) => name)).toContain("just-expired");
    expectFeaturesToAgree(contract);
  },
);

test("the baseline was issued 30 s ago and lasts ten minutes", async () => {
  const { iat, nbf, exp } = await getFirstClaims("jwt");
  expect(Date.now() / 1000 - iat).toBeGreaterThanOrEqual(30);
  expect(Date.now() / 1000 - iat).toBeLessThan(60);
  expect(nbf).toBe(iat);
  expect(exp - iat).toBe(600);
});

test("the baseline lasts as long as the sample", async () => {
  const sample = createSampleToken({ aud: "a", iat: 1000, exp: 1060 });
  const { iat, exp } = await getFirstClaims({ extends: "jwt", sample });
  expect(exp - iat).toBe(60);
});

test.for([-4, 4])("a strict verifier with a maximum age and a skew of %i s gets no finding", async (skewSeconds) => {
  const verify = (input, context) => {
    const answer = verifyStrictly(input, context);
    return { verify: answer.verify && Date.parse(context.now) / 1000 - decodeToken(input.trim()).claims.iat < 90 };
  };
  const report = await fuzzAtSystemClock(atSystemClock(verify, skewSeconds), {
    modes: ["accept", "exp", "nbf"],
    cases: 1200,
  });
  expect(report.findings).toEqual([]);
  expect(report.exitCode).toBe(0);
});

test("a system clock after 2037 works", async () => {
  advanceClock(30 * 365 * DAY_SECONDS);
  expect((await fuzzAtSystemClock(atSystemClock(verifyStrictly))).exitCode).toBe(0);
});

test.for([100 * DAY_SECONDS, 300 + 20])("a leeway of %i s is found", async (leeway) => {
  const { findings } = await fuzzAtSystemClock(atSystemClock(withLeeway(leeway)), { modes: ["exp"] });
  expect(findings[0]).toMatchObject({ kind: "wrong-accept", check: "exp", severity: "high" });
});

test("a verifier that refuses a fractional exp keeps its finding", async () => {
  const verify = (input, context) => ({
    verify:
      verifyLeniently(input, context).verify && !/"exp":\d+\.\d*[1-9]/.test(JSON.stringify(decodeToken(input).claims)),
  });
  const report = await fuzzAtSystemClock(atSystemClock(verify), { modes: ["accept"], cases: 1000 });
  expect(report.findings.flatMap(({ features }) => features)).toContain("fractional-time");
  expect(report.otherFindings).toBe(0);
});

test("an answer that comes after the right one has changed is no finding", async () => {
  const verifyLate = (input, context) => {
    advanceClock(20);
    return verifyStrictly(input, { ...context, now: getSystemTime() });
  };
  const report = await fuzzAtSystemClock(verifyLate, { modes: ["accept"], cases: 600 });
  expect(report.findings).toEqual([]);
  expect(report.leftOut[0].reason).toContain("the right answer changed");
});

test("replay signs a finding again a day later, unless the verifier takes the stored clock", async () => {
  const out = createTempDirectory();
  const faulty = withLeeway(900);
  const { findings } = await fuzzAtSystemClock(atSystemClock(faulty), { modes: ["exp"], out });
  advanceClock(DAY_SECONDS);
  expect((await replayOn(out, atSystemClock(faulty))).exitCode).toBe(1);
  expect((await replayOn(out, atSystemClock(verifyStrictly), { wallClock: true })).exitCode).toBe(0);

  const spy = vi.fn(faulty);
  expect((await replayOn(out, spy)).exitCode).toBe(1);
  expect(spy).toHaveBeenCalledWith(findings[0].input, expect.objectContaining({ now: findings[0].now }));
});

test("a fault in one signature of 256 does not replay as fixed under a new signature", async () => {
  const out = createTempDirectory();
  const faulty = atSystemClock((input, context) => ({
    verify: verifyLeniently(input, context).verify && Buffer.from(input.split(".")[2], "base64url")[5] !== 7,
  }));
  const { findings } = await fuzzAtSystemClock(faulty, { modes: ["accept"], cases: 3000, maxFindings: 1, out });
  expect(findings[0].byChance).toBe(true);
  advanceClock(3600);
  expect((await replayOn(out, faulty)).exitCode).toBe(1);
});

test("without the key, a finding near a bound is not fixed by a verifier that ignores its clock", async () => {
  const out = createTempDirectory();
  const faulty = withLeeway(900);
  await fuzzAtSystemClock(faulty, { wallClock: false, key: createKeyFile().path, modes: ["exp"], out });
  expect((await replayOn(out, atSystemClock(faulty))).exitCode).toBe(2);
  expect((await replayOn(out, faulty)).exitCode).toBe(1);
  expect((await replayOn(out, verifyStrictly)).exitCode).toBe(0);
});

test("a fault at the bound itself is not shown fixed under the system clock", async () => {
  const out = createTempDirectory();
  const faulty = withLeeway(301);
  await fuzzAtSystemClock(faulty, { wallClock: false, modes: ["exp"], out });
  expect((await replayOn(out, atSystemClock(faulty), { wallClock: true })).exitCode).toBe(2);
});

test("replay --wall-clock needs --key for a finding that a user's key signed", async () => {
  const [out, key] = [createTempDirectory(), createKeyFile().path];
  const module = ["--module", fromRoot("tests/fixtures/system-clock-jwt.mjs")];
  const options = { env: { FAULT: "long-leeway" } };
  const flags = ["--contract", "jwt", "--mode", "exp", "--cases", 200, "--out", out];
  expect((await runFuzzCommand([...flags, ...module, "--key", key, "--wall-clock"], options)).code).toBe(1);
  const replayWith = (...more) => runCli(["replay", out, ...module, "--wall-clock", ...more], options);
  expect(await replayWith()).toMatchObject({ code: 2, stdout: expect.stringContaining("needs --key") });
  expect((await replayWith("--key", key)).code).toBe(1);
});

test("a badge verifier that reads the system clock passes", async () => {
  const verify = createVerifier("badge", "uses-system-clock");
  const options = { contract: "badge", alg: undefined, skip: ["seen-while-valid"], modes: ["badge-accept"] };
  expect((await fuzzAtSystemClock(verify, options)).findings).toEqual([]);
});

test("cases() gives times that are offsets from the present", async () => {
  const createProperty = (verify) =>
    fc.asyncProperty(cases("exp", { contract: "jwt", wallClock: true }), (signed) =>
      checkCase(atSystemClock(verify), signed),
    );
  await fc.assert(createProperty(verifyStrictly), { seed: 1 });
  await expect(fc.assert(createProperty(withLeeway(DAY_SECONDS)), { seed: 1 })).rejects.toThrow("expired");
});
