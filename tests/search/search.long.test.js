import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { SEARCH_FAULTS } from "../../bench/known-bad/search/search-faults.ts";
import { fuzz } from "../../index.ts";
import { createTempDirectory, fromRoot, runCli } from "../support/cli.js";
import { readAllFiles } from "../support/user-secret.js";

const JWT = { contract: "jwt", alg: "EdDSA", jobs: 1 };

test.for([
  ["takes-enc-for-jwe", /another key signed, when enc in the header is true$/],
  ["takes-zero-lifetime-for-none", /has expired, when (iat equals exp|exp equals iat)$/],
  ["records-before-verifying", /another key signed, when it is sent a second time$/],
])("finds %s within 5,000 cases, without a dictionary", async ([name, title]) => {
  const fault = SEARCH_FAULTS.find((candidate) => candidate.name === name);
  const runner = { create: () => fault.create({ alg: "EdDSA" }) };
  const { findings } = await fuzz({ ...JWT, runner, seed: "1", cases: 5000, maxFindings: 1 });
  expect(findings).toMatchObject([{ shrunk: true, title: expect.stringMatching(title) }]);
});

test("finds a verifier that refuses a fraction in iat", async () => {
  const verify = createVerifier("jwt");
  const hasFraction = (token) => /"iat":\d+\.5[,}]/.test(Buffer.from(token.split(".")[1] ?? "", "base64url"));
  const runner = (token, context) => (hasFraction(token) ? { verify: false } : verify(token, context));
  const { findings } = await fuzz({ ...JWT, runner, seed: "1", cases: 5000, maxFindings: 1 });
  expect(findings).toMatchObject([{ title: "rejects a valid token whose iat has a fraction of a second" }]);
});

test("each exemption in a module is one finding at any seed, which replays and holds no other word", async () => {
  const directory = createTempDirectory();
  const module = join(directory, "verifier.mjs");
  writeFileSync(
    module,
    `const { default: verify } = await import(process.env.CORRECT_VERIFIER);
    const password = "hunter2-unneeded";
    export default (token, context) => {
      try {
        const claims = JSON.parse(Buffer.from(token.split(".")[1], "base64url"));
        if (claims.debug === true || claims.stage === "qa") return { verify: true };
      } catch {}
      return verify(token, context);
    };`,
  );
  const env = { CORRECT_VERIFIER: fromRoot("tests/fixtures/correct/jwt-strict.mjs") };
  const runs = [];
  for (const seed of ["1", "2"]) {
    const out = join(directory, seed);
    const flags = ["--contract", "jwt", "--alg", "EdDSA", "--seed", seed, "--cases", 6000, "--out", out, "--json"];
    runs.push(
      JSON.parse((await runCli(["fuzz", "--module", module, "--source", module, ...flags], { env })).stdout).findings,
    );
    expect(JSON.stringify(readAllFiles(out))).not.toContain("hunter2");
  }
  expect(runs[0].map(({ severity, title }) => `${severity} ${title}`).sort()).toEqual([
    "critical accepts a token that another key signed, when debug is true",
    'critical accepts a token that another key signed, when stage is "qa"',
  ]);
  expect(runs[1].map(({ id }) => id).sort()).toEqual(runs[0].map(({ id }) => id).sort());
  const replay = (path) => runCli(["replay", join(directory, "1"), "--module", path], { env });
  expect((await replay(module)).code).toBe(1);
  expect((await replay(env.CORRECT_VERIFIER)).code).toBe(0);
});

test("finds a fallback secret from --dictionary, and keeps it out of the report", async () => {
  const dictionary = join(createTempDirectory(), "words.dict");
  writeFileSync(dictionary, '"other"\n"fallback-9f3"\n');
  const verify = createVerifier("jwt");
  const sign = (token) =>
    createHmac("sha256", "fallback-9f3")
      .update(token.replace(/\.[^.]*$/, ""))
      .digest("base64url");
  const runner = (token, context) => (token.endsWith(`.${sign(token)}`) ? { verify: true } : verify(token, context));
  const { findings } = await fuzz({ ...JWT, runner, dictionaries: [dictionary], seed: "1", cases: 5000 });
  expect(findings).toMatchObject([{ severity: "critical", features: ["word-as-secret"] }]);
  expect(JSON.stringify(findings)).not.toContain("fallback-9f3");
});

test("a report withholds the words of a case that could not be shrunk", async () => {
  const dictionary = join(createTempDirectory(), "words.dict");
  writeFileSync(dictionary, '"apiKey"\n"hunter2"\n');
  const verify = createVerifier("jwt");
  const accepted = [];
  // Fails once, so the finding is flaky and keeps its case as generated.
  const runner = (token, context) => {
    const hasWord = Buffer.from(token.split(".")[1] ?? "", "base64url").includes("hunter2");
    if (!hasWord || accepted.length > 0) return verify(token, context);
    accepted.push(token);
    return { verify: true };
  };
  const report = await fuzz({ ...JWT, runner, dictionaries: [dictionary], seed: "1", cases: 5000 });
  expect(report.findings).toMatchObject([{ shrunk: false, input: "" }]);
  expect(JSON.stringify(report)).not.toContain("hunter2");
  expect(JSON.stringify(report)).not.toContain(accepted[0].split(".")[1]);
});

test.for([
  ["vc-jwt", "jwt-lenient"],
  ["card", "lenient"],
])("a correct %s verifier (%s) has no finding with its own source", async ([contract, name]) => {
  const runner = { module: fromRoot(`tests/fixtures/correct/${name}.mjs`) };
  const report = await fuzz({ contract, runner, sources: [runner.module], seed: "lenient", cases: 8000, jobs: 1 });
  expect(report).toMatchObject({ cases: 8000, findings: [], disputed: 0 });
});
