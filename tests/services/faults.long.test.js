import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { writeTempFile } from "../runners/support.js";
import { createTempDirectory, launch, listDiagnoses, runCli, runFuzzCommand } from "../support/cli.js";
import { CONTRACT_FLAGS, createUrlFlags, findFreePort, fuzzService, SERVICE } from "./support.js";

const ISSUER = ["--issuer", "https://issuer.example"];
const ROTATION = ["--jwks-max-age", "200ms"];

test.for(
  [
    ["optional-header", "request", [], "wrong-accept no-credential", "critical"],
    ["exact-scheme", "accept", [], "wrong-reject scheme-case", "medium"],
    ["any-scheme", "request", [], "wrong-accept other-scheme", "low"],
    ["ignores-use", "key-use", [], "wrong-accept encryption-key", "high"],
    ["fetches-jku", "signature", [], "untrusted-fetch untrusted-issuer", "medium"],
    ["header-subject", "open", ["--claims-member", "/user"], "wrong-claims sub-beside-lookalike", "high"],
    ["never-refreshes", "iss", ROTATION, "wrong-reject added-key", "medium"],
    ["keeps-removed-keys", "iss", ROTATION, "wrong-accept removed-key", "high"],
    ["fails-on-unknown-type", "iss", ROTATION, "wrong-reject unknown-key-type", "medium"],
    ["fails-open", "iss", ROTATION, "wrong-accept forged-in-outage", "critical"],
    ["exits", "crit", [], "crash unknown-crit", "high"],
    ["exits-after-answer", "crit", [], "crash unknown-crit", "high"],
  ].map(([fault, mode, runnerFlags, diagnosis, severity]) => ({ fault, mode, runnerFlags, diagnosis, severity })),
)(
  "$fault gives one finding, which replays until it is fixed",
  async ({ fault, mode, runnerFlags, diagnosis, severity }) => {
    const caseCount = { crit: 6, iss: 6, request: 40, "key-use": 10 }[mode] ?? 600;
    const { report, replay, out } = await fuzzService(fault, ["--mode", mode, "--cases", caseCount], { runnerFlags });
    expect(listDiagnoses(report)).toEqual([diagnosis]);
    expect(report.findings[0].severity).toBe(severity);
    expect((await runCli(["report", out, "--html", join(out, "report.html")])).code).toBe(1);
    expect((await runCli(["export", out, "--as", "markdown"])).code).toBe(0);
    expect((await replay(fault)).code).toBe(1);
    expect((await replay("none")).code).toBe(0);
  },
);

test("a service that trusts jku is reported for the forgery, and for the fetch where it then rejects", async () => {
  const { report } = await fuzzService("trusts-jku", ["--mode", "signature", "--cases", 600]);
  expect(listDiagnoses(report)).toEqual(["untrusted-fetch untrusted-issuer", "wrong-accept untrusted-issuer"]);
  expect(report.findings.map(({ severity }) => severity)).toEqual(["critical", "medium"]);
});

test("a correct service passes rotation and outages over TLS", async () => {
  const { code, report } = await fuzzService("none", ["--cases", 50], { runnerFlags: [...ROTATION, "--issuer-tls"] });
  expect(report.coverage[0].notes).toEqual([]);
  expect(code).toBe(0);
});

test("a gateway that rejects with 500 gets one finding, and none once --reject-status lists 500", async () => {
  const { report, out } = await fuzzService("rejects-with-500", ["--cases", 400, ...ISSUER]);
  const known = join(out, "known.txt");
  await runCli(["accept", out, "--known", known, "--reason", "by design"]);
  const otherSeed = await fuzzService("rejects-with-500", ["--cases", 100, "--seed", 2, "--known", known, ...ISSUER]);
  expect(otherSeed.report.findings[0].id).not.toBe(report.findings[0].id);
  expect(otherSeed.report).toMatchObject({ exitCode: 0, staleKnown: [] });
  expect(report.findings).toMatchObject([
    { kind: "crash", setting: expect.stringContaining("add 500 to --reject-status") },
  ]);
  expect((await fuzzService("rejects-with-500", ["--cases", 400], { rejectStatus: "500" })).code).toBe(0);
});

test("a finding about the request is neither exported as a vector nor called fixed by a module", async () => {
  const { out } = await fuzzService("any-scheme", ["--mode", "request", "--cases", 40]);
  expect(await runCli(["export", out, "--as", "vectors"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("HTTP request"),
  });
  const module = writeTempFile("export default () => ({ verify: true });");
  expect((await runCli(["replay", out, "--module", module])).code).toBe(2);
});

test("without --start, the last requests of a server that goes down are saved, and --resume does not end it again", async () => {
  const [port, out] = [await findFreePort(), createTempDirectory()];
  const policy = (await runCli(["policy", "--contract", "jwt", "--alg", "EdDSA"])).stdout;
  const { issuer, audience } = JSON.parse(policy);
  const env = {
    TRUSTFUZZ_POLICY: writeTempFile(policy, "policy.json"),
    TRUSTFUZZ_ISSUER: issuer,
    TRUSTFUZZ_AUDIENCE: audience,
  };
  const runOnNewServer = async (...flags) => {
    const service = launch(process.execPath, [SERVICE, port, "exits"], { env });
    while (!(await fetch(`http://127.0.0.1:${port}/`).catch(() => undefined))) await sleep(20);
    const options = [
      ...CONTRACT_FLAGS,
      ...createUrlFlags(port),
      "--mode",
      "crit,iss",
      "--cases",
      60,
      "--timeout",
      "500ms",
    ];
    return { service, ...(await runFuzzCommand([...options, "--out", out, ...flags])) };
  };

  const first = await runOnNewServer();
  expect(first.code).toBe(2);
  const [, file] = /([^;]+?in-flight\/\d\.txt) \(unknown-crit/.exec(
    first.report.unfinished.join(" ").split("were ")[1],
  );
  expect(Buffer.from(readFileSync(file.trim(), "utf8").split(".")[0], "base64url").toString()).toContain('"crit"');

  const resumed = await runOnNewServer("--resume");
  expect(resumed.service.child.exitCode).toBeNull();
  expect(resumed.report.cases).toBe(60);
  expect(resumed.code).toBe(2);
});

test("a user's secret is not in the environment or the policy of a started service, or in what it prints", async () => {
  const secret = "correct-horse-battery-staple-4711";
  const [out, dump] = [createTempDirectory(), join(createTempDirectory(), "dump")];
  const secretFile = writeTempFile(`${secret}\n`, "secret.txt");
  const command = `(env; cat "$TRUSTFUZZ_POLICY") > '${dump}'; cat '${secretFile}' >&2; exit 1`;
  const flags = [
    "--contract",
    "jwt",
    "--secret-file",
    secretFile,
    "--serve-issuer",
    await findFreePort(),
    "--out",
    out,
  ];
  const { code, stderr } = await runFuzzCommand([
    ...flags,
    ...createUrlFlags(await findFreePort()),
    "--start",
    command,
  ]);
  expect(code).toBe(2);
  expect(stderr).toContain("its output ends: [redacted]");
  const seen = readFileSync(dump, "utf8");
  expect(seen).toContain('"kty":"oct"');
  for (const encoding of ["utf8", "hex", "base64url"])
    expect(seen + stderr).not.toContain(Buffer.from(secret).toString(encoding));
});
