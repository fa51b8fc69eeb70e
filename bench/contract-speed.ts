import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openContract } from "../corpus/open-contract.js";
import { buildCase, createRecipe } from "../generators/test-case.js";
import { CLI, formatRate, fromRoot, measure, measureInterleaved, printHeader, printRow, ROUNDS } from "./measure.js";
import { install } from "./third-party/install.js";

const COUNT = 50_000;

const generate = (count: number, ...flags: string[]) =>
  measure([CLI, "generate", "--count", String(count), "--seed", "1", "--jsonl", ...flags]);

const compare = (name: string, count: number, [runPeer = 0, own = 0]: number[]) =>
  printRow(name, formatRate(count, runPeer), formatRate(count, own), `${(runPeer / own).toFixed(2)}x`);

const buildBaselineDocument = (contract: string) =>
  JSON.parse(buildCase(openContract(contract), createRecipe([])).testCase.request.input);

const CARD_PROFILE = {
  extends: "signed-json",
  signature: { at: "/signature/value", encoding: "hex" },
  signed: { without: ["/signature"] },
  publicKey: { at: "/payload/identity/public_key", encoding: "spki-base64" },
  notBefore: { at: "/payload/metadata/issued_at", format: "rfc3339" },
  expires: { at: "/payload/metadata/expires_at", format: "rfc3339" },
  status: { at: "/status", good: ["active"] },
  free: ["/payload"],
  text: ["/payload/agent_name"],
};

export async function measureContractSpeed(tempDirectory: string): Promise<void> {
  install([], fromRoot("examples/libraries"));
  printHeader("`generate`", "Peer", "trustfuzz", "Ratio");
  for (const alg of ["ES256", "EdDSA", "RS256"]) {
    const count = alg === "RS256" ? COUNT / 10 : COUNT;
    const jose = () => measure([fromRoot("dist/bench/jose-loop.js"), alg, String(count)]);
    const own = () => generate(count, "--contract", "jwt", "--alg", alg);
    compare(`\`jwt\` with ${alg}, against jose`, count, await measureInterleaved(ROUNDS, jose, own));
  }

  const profile = join(tempDirectory, "card-profile.json");
  writeFileSync(profile, JSON.stringify({ ...CARD_PROFILE, name: "described", sample: buildBaselineDocument("card") }));
  const card = () => generate(COUNT, "--mode", "card");
  const generateDescribed = () => generate(COUNT, "--contract", profile, "--mode", "described");
  compare(
    "The mix of a profile that describes the card, against `card`",
    COUNT,
    await measureInterleaved(ROUNDS, card, generateDescribed),
  );
}
