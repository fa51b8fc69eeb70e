import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { readRunFindings } from "../../corpus/finding-store.ts";
import { fuzz, openContract } from "../../index.ts";
import { redactSignatures } from "../../scorer/shareable/signature-redaction.ts";
import { createTempDirectory, runCli } from "../support/cli.js";
import { createSecretFile } from "../support/contracts.js";
import { renderReports } from "../support/runs.js";
import { createSecretVerifier, findSecretFragment, readAllFiles, SECRET } from "../support/user-secret.js";

test("a user's secret is in no output, and only replay and --resume need it again", async () => {
  const { secretFile, module, received } = createSecretVerifier("also-tries-secret-encoded-as-hex");
  const out = createTempDirectory();
  const settings = ["--contract", "jwt", "--secret-file", secretFile];
  const fuzzFlags = ["--module", module, "--out", out, "--mode", "signature", "--seed", 1, "--cases", 400];
  const run = await runCli(["fuzz", ...settings, ...fuzzFlags, "--json"]);
  const { findings } = JSON.parse(run.stdout);
  expect(findings).toMatchObject([
    { features: ["reencoded-secret"], replay: expect.stringContaining("--secret-file") },
  ]);

  const replay = ["replay", out, "--module", module];
  const commands = {
    policy: ["policy", ...settings],
    report: ["report", out, "--json"],
    explanation: ["replay", out, "--json"],
    markdown: ["export", out, "--as", "markdown"],
    vectors: ["export", out, "--as", "vectors"],
    replay: [...replay, "--secret-file", secretFile, "--json"],
    withoutSecret: replay,
    withOtherSecret: [...replay, "--secret-file", createSecretFile("another")],
    secretAsPath: [...replay, "--secret-file", SECRET],
    resume: ["fuzz", "--contract", "jwt", ...fuzzFlags, "--resume"],
  };
  const outputs = Object.fromEntries(
    await Promise.all(Object.entries(commands).map(async ([name, args]) => [name, await runCli(args)])),
  );
  expect(outputs).toMatchObject({
    report: { code: 1 },
    explanation: { code: 0 },
    markdown: { code: 0 },
    replay: { code: 1 },
    withoutSecret: { code: 2, stderr: expect.stringContaining("give --secret-file again") },
    withOtherSecret: { code: 2, stderr: expect.stringContaining("not the bytes of --secret-file") },
    secretAsPath: { code: 2 },
    resume: { code: 2, stderr: expect.stringContaining("give it with --secret-file") },
  });

  // The verifier prints its own secret, which a command that is given another one cannot recognize.
  const { withOtherSecret: _, ...otherOutputs } = outputs;
  const views = JSON.stringify([run, otherOutputs, await renderReports([out])]);
  expect(findSecretFragment(readFileSync(module, "utf8"))).toBeDefined();
  for (const text of [views, readAllFiles(out), readFileSync(received, "utf8")])
    expect(findSecretFragment(text)).toBeUndefined();
  // A MAC under the secret, or the digest of a token with one, would confirm a guess.
  for (const name of ["case.json", "control.json"]) {
    const token = readFileSync(join(findings[0].path, name), "utf8");
    expect(views).not.toContain(token.slice(-20));
    expect(views).not.toContain(hash("sha256", token).slice(0, 8));
  }

  const [vector] = JSON.parse(outputs.vectors.stdout);
  expect(vector).toMatchObject({ resigned: true, expected_verify: false });
  const verifiers = [createVerifier("jwt"), createVerifier("jwt", "also-tries-secret-encoded-as-hex")];
  expect(verifiers.map((verify) => verify(vector.input, vector).verify)).toEqual([false, true]);
});

test("a finding under one secret is signed again under another, and is fixed only if the verifier is", async () => {
  const out = createTempDirectory();
  const run = async (givenSecret, verifierSecret, ...faults) => {
    const keys = [{ kid: "key-1", jwk: { kty: "oct", k: Buffer.from(verifierSecret).toString("base64url") } }];
    const verify = createVerifier("jwt", ...faults);
    const runner = (input, context) => verify(input, { ...context, policy: { ...context.policy, keys } });
    const secretFile = createSecretFile(givenSecret);
    await fuzz({ contract: "jwt", secretFile, runner, out, modes: ["crit"], seed: "1", cases: 10, jobs: 1 });
    return readRunFindings(out)
      .map(({ kind, status }) => `${kind} ${status}`)
      .sort();
  };
  expect(await run("mistyped", "first")).toEqual(["wrong-reject open"]);
  expect(await run("first", "first", "ignores-crit")).toEqual(["wrong-accept open", "wrong-reject fixed"]);
  expect(await run("second", "second", "ignores-crit")).toEqual(["wrong-accept open", "wrong-reject fixed"]);
  expect(await run("second", "second")).toEqual(["wrong-accept fixed", "wrong-reject fixed"]);
});

test("a MAC that is truncated, or that looks like words, is withheld from a verifier's output", () => {
  const contract = openContract("jwt", { secretFile: createSecretFile(SECRET) });
  expect(redactSignatures(contract, `expected ${"Word".padEnd(43, "s")}`)).toBe("expected [withheld]");
  expect(redactSignatures(contract, `${"e1".repeat(20)}.Ab3dE`)).toBe("[withheld].[withheld]");
});
