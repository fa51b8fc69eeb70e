import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../contracts/input-error.js";
import { resolveModes } from "../../contracts/resolve-modes.js";
import type { Severity } from "../../corpus/kinds.js";
import { createBareEntries, readKnownFile } from "../../corpus/known-file.js";
import {
  extractCounts,
  extractPlan,
  getRequestedCaseCount,
  type RunCounts,
  type RunPlan,
  type RunState,
  readRunState,
} from "../../corpus/run-state.js";
import { FORMAT } from "../../corpus/schema.js";
import { withRunFlags } from "../../corpus/stored-contract.js";
import type { Contract } from "../../generators/contract.js";
import { createRandomSeed } from "../../generators/schedule.js";
import { getDeployment } from "../../runners/deployment.js";
import type { Issuer } from "../../runners/issuer/issuer.js";
import type { RunnerSpec } from "../../runners/runner.js";
import { DEFAULT_TIMEOUT_MS } from "../../runners/verifier.js";
import { createEmptyCounts } from "./progress.js";
import { type ContractOptions, openRunContract } from "./run-contract.js";
import { describeResumedVerifier, describeVerifier } from "./run-verifier.js";

export interface RunOptions extends ContractOptions {
  /** What reports call the verifier. By default, the runner's file or program. */
  name?: string | undefined;
  /** By default, the contract's mix. */
  modes?: readonly string[] | undefined;
  /** By default, a random one. */
  seed?: string | undefined;
  /** Counts the whole run: all shards, and the part before a resume. */
  cases?: number | undefined;
  /** This run takes case `index - 1` and every `count`th after it. */
  shard?: { index: number; count: number } | undefined;
  timeoutMs?: number | undefined;
  requireStages?: boolean | undefined;
  wallClock?: boolean | undefined;
  /** The path of a file that `trustfuzz accept` wrote. Reasons by id are bare ids, which accept nothing. */
  known?: string | Readonly<Record<string, string>> | undefined;
  /** Milder findings are listed, but do not fail the run. */
  failOn?: Severity | undefined;
}

export interface Setup {
  contract: Contract;
  plan: RunPlan;
  counts: RunCounts;
}

function loadKnownEntries(known: NonNullable<RunOptions["known"]>): Pick<RunPlan, "known" | "knownFile"> {
  return typeof known === "string"
    ? { known: readKnownFile(known), knownFile: known }
    : { known: createBareEntries(known), knownFile: undefined };
}

export function createRunSetup(
  options: RunOptions,
  runner: RunnerSpec,
  directory: string | undefined,
  issuer?: Issuer,
): Setup {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, requireStages = false, wallClock = false, known = {}, failOn } = options;
  const flags = { requireStages, wallClock, timeoutMs, deployment: getDeployment(runner, issuer) };
  const contract = withRunFlags(openRunContract(options, undefined, issuer?.origin), flags);
  const { modes = [contract.name], seed = createRandomSeed(), cases = null, shard = { index: 1, count: 1 } } = options;
  if (resolveModes(contract, modes).length === 0) throw new InputError("--mode needs the name of a mode");
  if (shard.count > 1 && options.seed === undefined)
    throw new InputError("--shard needs --seed, so that all shards split the same cases");
  if (cases !== null && cases < shard.index) {
    throw new InputError(`--cases ${cases} leaves shard ${shard.index}/${shard.count} with no case`);
  }
  if (requireStages && contract.answers.detailName === undefined) {
    throw new InputError(`--require-stages does not apply to ${contract.name}, whose answer is a verdict alone`);
  }
  const plan: RunPlan = {
    ...{ format: FORMAT, contract: contract.name, description: contract.description },
    ...{ modes: [...modes], seed, shard, limit: cases, ...loadKnownEntries(known), failOn },
    ...describeVerifier(runner, options.name, directory),
    flags,
    startedAt: new Date().toISOString(),
  };
  return { contract, plan, counts: createEmptyCounts() };
}

export function readCheckpoint(directory: string | undefined): RunState {
  const stored = directory === undefined ? undefined : readRunState(directory);
  if (!stored) throw new InputError(`there is no run to resume in ${directory}`);
  return stored;
}

/** The options that determine the cases and their expectations cannot change. The limits and the runner can. */
export function createResumedRunSetup(
  options: RunOptions,
  runner: RunnerSpec,
  directory: string | undefined,
  issuer?: Issuer,
): Setup {
  const stored = readCheckpoint(directory);
  const contract = openRunContract(options, stored, issuer?.origin);
  const fixed = {
    "--seed": [options.seed, stored.seed],
    "--mode": [options.modes, stored.modes],
    "--shard": [options.shard, stored.shard],
    "--require-stages": [options.requireStages, stored.flags.requireStages],
    "--wall-clock": [options.wallClock, stored.flags.wallClock],
  };
  for (const [flag, [given, before]] of Object.entries(fixed)) {
    if (given === undefined || isDeepStrictEqual(given, before)) continue;
    throw new InputError(`cannot resume with another ${flag}: the run in ${directory} has ${JSON.stringify(before)}`);
  }
  const plan: RunPlan = {
    ...extractPlan(stored),
    flags: {
      ...stored.flags,
      timeoutMs: options.timeoutMs ?? stored.flags.timeoutMs,
      deployment: getDeployment(runner, issuer),
    },
    limit: options.cases ?? stored.limit,
    ...describeResumedVerifier(runner, options.name, directory ?? ".", stored),
    failOn: options.failOn ?? stored.failOn,
    ...(options.known !== undefined && loadKnownEntries(options.known)),
  };
  if (stored.cases >= getRequestedCaseCount(plan)) {
    throw new InputError(
      `the run in ${directory} has finished its ${plan.limit} cases, so --resume would test nothing; raise --cases, or start a new run without --resume`,
    );
  }
  const counts = extractCounts(stored);
  // With --start, a request that ends the service becomes a finding.
  if ("start" in runner && runner.start !== undefined) counts.inFlight = [];
  return { contract: withRunFlags(contract, plan.flags), plan, counts };
}
