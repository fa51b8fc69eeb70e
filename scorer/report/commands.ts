import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { join as commandLine } from "shlex";
import { getStoredContract } from "../../corpus/stored-contract.js";
import { toStoredFlags } from "../../runners/runner-flags.js";
import type { RunRecord } from "./run-groups.js";

/** Under npm the command is not on the user's PATH. */
const getProgram = () => (process.env.npm_command === undefined ? ["trustfuzz"] : ["npx", "trustfuzz"]);

const toPathArgument = (path: string) => (path.startsWith("-") ? `./${path}` : path);

/** The stored runner flags, with a module's path relative to the working directory. */
function getStoredRunnerFlags({ directory, state: { runner, module } }: RunRecord): string[] {
  const moved = directory === undefined || module === undefined ? undefined : relative(".", resolve(directory, module));
  // In a copied directory, such as a CI artifact, the relative module path no longer resolves.
  const path = moved !== undefined && existsSync(moved) ? toPathArgument(moved) : undefined;
  return toStoredFlags(runner).map((word, index) => (path && runner[index - 1] === "--module" ? path : word));
}

export const formatReplayCommand = (path: string, record: RunRecord): string =>
  commandLine([
    ...getProgram(),
    "replay",
    toPathArgument(path),
    ...(record.liveRunner ?? getStoredRunnerFlags(record)),
    ...(getStoredContract(record.state).keys.hasUserSecret ? ["--secret-file", "FILE"] : []),
  ]);

export const formatFuzzCommand = (profile: string, module: string): string =>
  commandLine([
    ...getProgram(),
    "fuzz",
    "--contract",
    toPathArgument(profile),
    "--module",
    toPathArgument(module),
    "--cases",
    "5000",
  ]);

export const formatAcceptCommand = (shards: readonly RunRecord[], knownFile = "FILE"): string =>
  commandLine([
    ...[...getProgram(), "accept", ...shards.map(({ directory = "DIR" }) => toPathArgument(directory))],
    ...["--known", toPathArgument(knownFile)],
  ]);
