// Fuzzes each known-bad service over HTTP, and prints whether its fault was caught.
//   npm run bench:service-faults -- [--all-findings] [--correct CASES] [NAME_FILTER...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { join as joinShellArguments } from "shlex";
import { findFreePort } from "./free-port.js";
import type { Configuration } from "./known-bad/service/configuration.js";
import type { Fault } from "./known-bad/service/fault.js";
import { CORRECT_CONFIGURATIONS, CORRECT_SERVICES, FAULTS } from "./known-bad/service/faults.js";
import { CLI, fromRoot, printHeader, printRow } from "./measure.js";

const SERVICE_MAIN = fromRoot("dist/bench/known-bad/service/main.js");
const CONCURRENCY = 2;

/** The members of a finding in `fuzz --json` that this benchmark reads. */
export interface ServiceFinding {
  kind: string;
  title: string;
  first?: { index: number };
}

export interface ServiceRun {
  /** Null if a signal ended the fuzzer. */
  exitCode: number | null;
  cases: number;
  findings: ServiceFinding[];
  /** Why the run did not finish, or the empty string. */
  error: string;
}

export interface RunOptions {
  cases?: number;
  /** Whether to continue after the first finding. */
  allFindings?: boolean;
}

/** Returns the flags that start and reach the service, except those that `flags` already sets. */
async function createServiceFlags(name: string, { flags, options }: Configuration): Promise<string[]> {
  const [issuerPort, servicePort] = [await findFreePort(), await findFreePort()];
  const usesHmac = flags[flags.indexOf("--alg") + 1]?.startsWith("HS");
  const command = joinShellArguments([process.execPath, SERVICE_MAIN, name, `${servicePort}`, JSON.stringify(options)]);
  return [
    ...(usesHmac ? [] : ["--serve-issuer", `${issuerPort}`]),
    ...["--start", command, "--url", `http://127.0.0.1:${servicePort}/`],
    ...(options.credential ? [] : ["--credential-header", "Authorization: Bearer"]),
    ...(flags.includes("--reject-status") ? [] : ["--reject-status", "400,401,403"]),
  ];
}

function parseRun(exitCode: number | null, stdout: string, stderr: string): ServiceRun {
  let report: { cases?: number; findings?: ServiceFinding[]; error?: string; unfinished?: string[] };
  try {
    report = JSON.parse(stdout);
  } catch {
    return { exitCode, cases: 0, findings: [], error: stderr.trim() || "the fuzzer printed no report" };
  }
  const { cases = 0, findings = [], error, unfinished = [] } = report;
  return { exitCode, cases, findings, error: error ?? unfinished.join(" ") };
}

/** Fuzzes one service with the built CLI. `name` is `lenient`, `strict` or a fault's name. */
export async function fuzzService(
  name: string,
  configuration: Configuration,
  { cases = 5000, allFindings = false }: RunOptions = {},
): Promise<ServiceRun> {
  await using directory = await mkdtempDisposable(join(tmpdir(), "trustfuzz-service-"));
  const profilePath = join(directory.path, "profile.json");
  if (configuration.profile) await writeFile(profilePath, JSON.stringify(configuration.profile));
  const args = [
    ...(configuration.profile ? ["--contract", profilePath] : []),
    ...configuration.flags,
    ...(await createServiceFlags(name, configuration)),
    ...["--wall-clock", "--cases", `${cases}`, "--seed", "1"],
    ...(allFindings ? [] : ["--max-findings", "1"]),
    ...["--out", join(directory.path, "run"), "--json"],
  ];
  const child = spawn(process.execPath, [CLI, "fuzz", ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return parseRun(exitCode, stdout, stderr);
}

/** Returns the finding that shows `fault`. A finding of an unexpected kind does not count. */
export const findExpectedFinding = ({ kind, alternativeKind }: Fault, run: ServiceRun): ServiceFinding | undefined =>
  run.findings.find((finding) => finding.kind === kind) ??
  run.findings.find((finding) => finding.kind === alternativeKind);

const escapeCell = (content: string): string => content.replace(/\s+/g, " ").replaceAll("|", "\\|");

const matchesFilters = (name: string, filters: string[]): boolean =>
  filters.length === 0 || filters.some((filter) => name.includes(filter));

/** Prints a row for each fault, in the table's order, and returns whether each was caught. */
async function benchmarkFaults(filters: string[], allFindings: boolean): Promise<boolean[]> {
  const limit = pLimit(CONCURRENCY);
  const jobs = FAULTS.filter(({ name }) => matchesFilters(name, filters)).map((fault) => ({
    fault,
    pendingRun: limit(() => fuzzService(fault.name, fault, { allFindings })),
  }));
  const outcomes: boolean[] = [];
  printHeader("Service", "Caught", "Kind", "First failing case", "Title", ...(allFindings ? ["Findings"] : []));
  for (const { fault, pendingRun } of jobs) {
    const run = await pendingRun;
    const expectedFinding = findExpectedFinding(fault, run);
    const finding = expectedFinding ?? run.findings[0];
    outcomes.push(expectedFinding !== undefined);
    printRow(
      fault.name,
      expectedFinding ? "yes" : "**no**",
      expectedFinding?.kind ?? `${finding?.kind ?? "none"} (expected ${fault.kind})`,
      finding?.first?.index ?? "",
      escapeCell(finding?.title ?? run.error),
      ...(allFindings ? [run.findings.length] : []),
    );
  }
  return outcomes;
}

/** Prints a row for each correct service and configuration, and returns whether each run exited with 0. */
async function benchmarkCorrectServices(filters: string[], cases: number): Promise<boolean[]> {
  const limit = pLimit(CONCURRENCY);
  const jobs = Object.entries(CORRECT_CONFIGURATIONS)
    .flatMap(([key, configuration]) =>
      CORRECT_SERVICES.map((name) => ({ name, label: `${name}/${key}`, configuration })),
    )
    .filter(({ label }) => matchesFilters(label, filters))
    .map(({ name, label, configuration }) => ({
      label,
      pendingRun: limit(() => fuzzService(name, configuration, { cases, allFindings: true })),
    }));
  const outcomes: boolean[] = [];
  printHeader("Service", "Exit code", "Cases", "Findings", "Details");
  for (const { label, pendingRun } of jobs) {
    const run = await pendingRun;
    const details = [...run.findings.map(({ kind, title }) => `${kind}: ${title}`), run.error].filter(Boolean);
    outcomes.push(run.exitCode === 0);
    printRow(label, run.exitCode ?? "signal", run.cases, run.findings.length, escapeCell(details.join("; ")));
  }
  return outcomes;
}

async function runBenchmark(): Promise<void> {
  const { values, positionals: filters } = parseArgs({
    allowPositionals: true,
    options: { "all-findings": { type: "boolean", default: false }, correct: { type: "string" } },
  });
  const { correct, "all-findings": allFindings } = values;
  if (correct !== undefined && !/^[1-9]\d*$/.test(correct))
    throw new Error(`--correct must be a positive integer, not ${correct}`);
  const outcomes = await (correct === undefined
    ? benchmarkFaults(filters, allFindings)
    : benchmarkCorrectServices(filters, Number(correct)));
  if (outcomes.length === 0) throw new Error(`no service name contains ${filters.join(" or ")}`);
  const successCount = outcomes.filter(Boolean).length;
  console.log(`\n${successCount} of ${outcomes.length} ${correct === undefined ? "faults caught" : "runs passed"}`);
  if (successCount < outcomes.length) process.exitCode = 1;
}

if (import.meta.main) await runBenchmark();
