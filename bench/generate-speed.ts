import { join } from "node:path";
import { listAutoDetectedContracts } from "../contracts/built-in.js";
import { getPublishedDirectory } from "../corpus/suites/uta-vectors.js";
import { CLI, formatRate, measure, measureInterleaved, printHeader, printRow, ROUNDS } from "./measure.js";

const PEER = join(getPublishedDirectory(), "generate-accept-vectors.mjs");
const COUNT = 50_000;

const runPeer = (count: number, ...more: string[]) => measure([PEER, "--count", String(count), "--seed", "1", ...more]);
const runTrustfuzz = (count: number, ...more: string[]) =>
  measure([CLI, "generate", "--count", String(count), "--seed", "1", ...more]);
const formatRatio = (ratio: number) => `${ratio.toFixed(2)}x`;

export async function generateSpeed(tempDirectory: string): Promise<void> {
  printHeader("`generate`", "Peer", "trustfuzz", "Ratio");
  for (const mode of ["accept", "wrong-ca", "self-signed"]) {
    const flags = ["--mode", mode];
    const [theirs = 0, all = 0, one = 0] = await measureInterleaved(
      ROUNDS,
      () => runPeer(COUNT, ...flags),
      () => runTrustfuzz(COUNT, ...flags, "--jsonl"),
      () => runTrustfuzz(COUNT, ...flags, "--jsonl", "--jobs", "1"),
    );
    printRow(`50,000 ${mode}`, formatRate(COUNT, theirs), formatRate(COUNT, all), formatRatio(theirs / all));
    printRow(`50,000 ${mode}, one job`, formatRate(COUNT, theirs), formatRate(COUNT, one), formatRatio(theirs / one));
  }

  let directories = 0;
  const out = () => ["--out", join(tempDirectory, `out-${directories++}`)];
  const [theirs = 0, own = 0] = await measureInterleaved(
    ROUNDS,
    () => runPeer(10_000, ...out()),
    () => runTrustfuzz(10_000, ...out()),
  );
  printRow("10,000 into a directory", formatRate(10_000, theirs), formatRate(10_000, own), formatRatio(theirs / own));

  const card = join(getPublishedDirectory(), "valid-atc-2.json");
  const [ten = 0, ...small] = await measureInterleaved(
    21,
    () => runPeer(10),
    () => runTrustfuzz(10),
    () => measure([CLI, "verify", card]),
  );
  for (const [index, name] of ["10 cards", "`verify` of one file"].entries()) {
    const seconds = small[index] ?? 0;
    printRow(
      name,
      `${Math.round(ten * 1000)} ms`,
      `${Math.round(seconds * 1000)} ms`,
      `${formatRatio(seconds / ten)} the time`,
    );
  }
}

export async function measureModeSpeed(): Promise<void> {
  printHeader("50,000 of a mode", "Rate", "Share of `accept`");
  const modes = listAutoDetectedContracts()
    .flatMap((contract) => [...contract.modes, contract])
    .map(({ name }) => name);
  const seconds = await measureInterleaved(
    ROUNDS,
    ...modes.map((mode) => () => runTrustfuzz(COUNT, "--mode", mode, "--jsonl")),
  );
  const accept = seconds[modes.indexOf("accept")] ?? 0;
  for (const [index, mode] of modes.entries()) {
    const own = seconds[index] ?? 0;
    printRow(mode, formatRate(COUNT, own), `${Math.round((100 * accept) / own)}%`);
  }
  const million = await measure([CLI, "generate", "--count", "1000000"], { peak: true });
  printRow("1,000,000 accept", formatRate(1e6, million.seconds), `${Math.round(million.megabytes)} MB at most`);
}
