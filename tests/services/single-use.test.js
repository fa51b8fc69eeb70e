import { expect, test } from "vitest";
import { referenceVerifier } from "../../contracts/reference.ts";
import { readRunFindings } from "../../corpus/finding-store.ts";
import { fuzz, openContract } from "../../index.ts";
import { replayFindings } from "../../scorer/replay.ts";
import { createTempDirectory, listDiagnoses, runCli } from "../support/cli.js";
import { decodeToken } from "../support/tokens.js";

const contract = { extends: "jwt", alg: "HS256", singleUse: "jti" };

/** All instances share one store, as they would a database. It keeps an id for `retentionMs`. */
function createVerifier(retentionMs = Infinity) {
  const usedAtById = new Map();
  return (input, context) => {
    if (!referenceVerifier(input, context).verify) return { verify: false };
    const [{ jti }, now] = [decodeToken(input.trim()).claims, Date.parse(context.now)];
    const isUsed = usedAtById.has(jti) && now - usedAtById.get(jti) <= retentionMs;
    usedAtById.set(jti, now);
    return { verify: !isUsed };
  };
}

test("a correct verifier passes twice at one seed, with one store", async () => {
  const runner = createVerifier();
  for (const cases of [700, 100])
    expect((await fuzz({ contract, runner, seed: "1", cases, jobs: 1 })).exitCode).toBe(0);
});

test("a short retention is found, and replays until it is fixed", async () => {
  const [out, runner] = [createTempDirectory(), createVerifier(60_000)];
  const report = await fuzz({ contract, runner, modes: ["single-use"], seed: "1", cases: 20, jobs: 1, out });
  expect(listDiagnoses(report)).toEqual(["wrong-accept replayed-later"]);
  const replay = (verify) => replayFindings(readRunFindings(out), { create: () => verify });
  expect((await replay(runner)).exitCode).toBe(1);
  expect((await replay(createVerifier())).exitCode).toBe(0);
});

test("a generated suite expects a repeat to be rejected", async () => {
  const out = createTempDirectory();
  await runCli([
    "generate",
    "--contract",
    "jwt",
    "--single-use",
    "jti",
    "--mode",
    "single-use",
    "--count",
    4,
    "--out",
    out,
  ]);
  const { stdout } = await runCli(["score", "--generated", out, "--json"]);
  expect(JSON.parse(stdout).suites[0].scores[0]).toMatchObject({ passed: 4, total: 4 });
});

test("a claim that cannot be unique is refused", () => {
  expect(() => openContract("jwt", { singleUse: "sub" })).toThrow("sub cannot have a new value in each token");
});
