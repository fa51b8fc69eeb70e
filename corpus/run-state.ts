import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { parseWithSchema } from "../contracts/parse-with-schema.js";
import { isObject, type JsonObject } from "../oracles/json/value.js";
import { LEVELS } from "../oracles/response-format.js";
import { writeFileAtomically } from "./atomic-file.js";
import { readJsonFile, resolveWithinDirectory } from "./files.js";
import { flagsSchema } from "./finding.js";
import { FAILURE_KINDS, SEVERITIES } from "./kinds.js";
import { knownEntrySchema } from "./known-file.js";
import { count, description, formatVersion, migrateFormat1 } from "./schema.js";
import { verifierIdentitySchema } from "./verifier-identity.js";

const STATE = "run.json";
/** It holds the entries of a `--known` file of up to 4 MiB, which take up to 16 times as much as indented JSON. */
const MAX_STATE_BYTES = 80 * 2 ** 20;

const positive = v.pipe(count, v.minValue(1));
const createRecordSchema = <S extends v.GenericSchema>(row: S) => v.record(v.string(), row);

const STOP_REASONS = [
  /** The run is in progress, or was killed. */
  "running",
  /** The run reached its limit, or had none and was stopped. */
  "complete",
  /** A signal arrived before the limit. */
  "interrupted",
  /** A signal arrived while a failure was still unconfirmed. */
  "unexamined",
  "max-findings",
  /** The verifier rejects the baseline credential. */
  "rejects-all",
  /** The run aborted with `error`. */
  "error",
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** The configuration of a run. */
const planSchema = v.object({
  format: formatVersion,
  /** The verifier's name in reports. */
  name: v.optional(v.string()),
  contract: v.string(),
  description,
  modes: v.array(v.string()),
  seed: v.string(),
  /** ISO 8601. A resumed run keeps it. */
  startedAt: v.optional(v.string()),
  shard: v.object({ index: positive, count: positive }),
  /** `--cases`, which counts all shards. */
  limit: v.nullable(positive),
  flags: flagsSchema,
  /** The runner's flags, for display only. Credentials are removed, and a command is replaced by its name. */
  runner: v.array(v.string()),
  /** The `--module` path relative to the run directory, so that a replay command works from any working directory. */
  module: v.optional(v.string()),
  verifier: v.optional(verifierIdentitySchema),
  /** The entries of the `--known` file, and its path. */
  known: v.array(knownEntrySchema),
  knownFile: v.optional(v.string()),
  failOn: v.optional(v.picklist(SEVERITIES)),
});
export type RunPlan = v.InferOutput<typeof planSchema>;

/** The progress counters of a run. */
const countsSchema = v.object({
  /** The number of completed cases in this shard. */
  cases: count,
  seconds: v.number(),
  level: v.nullable(v.picklist(LEVELS)),
  failing: count,
  sidestepped: count,
  /** The number of cases that the runner could not send, by reason. */
  leftOut: createRecordSchema(count),
  /** The checks that those cases were meant to test. */
  leftOutChecks: v.optional(v.array(v.string()), []),
  stalls: count,
  /** Time spent waiting for a server's rate limit. */
  throttledSeconds: v.optional(v.number(), 0),
  /** The module is async, and its calls did not overlap. */
  racesUntried: v.optional(v.boolean(), false),
  disputed: count,
  /** Under the system clock: how often an accepted credential was sent again after its expiry. */
  expiryProbes: v.optional(count, 0),
  /** The rotation and the outages of the key set have been tried. */
  hasTriedKeySets: v.optional(v.boolean(), false),
  /** The last requests that a server received before it went down. `file` is relative to the run directory. */
  inFlight: v.optional(v.array(v.object({ file: v.optional(v.string()), features: v.array(v.string()) })), []),
  /** `led` counts the cases in which the feature was the main one, combined only with valid features. */
  features: createRecordSchema(v.object({ tried: count, failed: count, led: v.optional(count, 0) })),
  /** Cases by their expected stages or reason. */
  answers: createRecordSchema(count),
  /** Verdicts on open inputs, by `toOpenAnswerKey`. */
  open: createRecordSchema(v.object({ accepted: count, rejected: count })),
  /** The number of failing cases, by finding id. */
  hits: createRecordSchema(count),
  /** The failures that did not reproduce on a new instance. */
  unrepeated: v.array(
    v.object({ id: v.string(), kind: v.picklist(FAILURE_KINDS), severity: v.picklist(SEVERITIES), failures: count }),
  ),
});
export type RunCounts = v.InferOutput<typeof countsSchema>;

/** `run.json`: the checkpoint, and all that a report needs beside the findings. */
const runStateSchema = v.object({
  ...planSchema.entries,
  ending: v.picklist(STOP_REASONS),
  error: v.optional(v.string()),
  /** A later run in this directory failed before its first case. */
  superseded: v.optional(v.boolean()),
  ...countsSchema.entries,
});
export type RunState = v.InferOutput<typeof runStateSchema>;

export const extractPlan = (state: RunState): RunPlan => v.parse(planSchema, state);

export const extractCounts = (state: RunState): RunCounts => v.parse(countsSchema, state);

/** This shard's share of `--cases`. */
export const getRequestedCaseCount = ({ limit, shard }: Pick<RunPlan, "limit" | "shard">): number =>
  limit === null ? Infinity : Math.ceil((limit - shard.index + 1) / shard.count);

/** Format 1 stored bare known ids and no stop reason. Only the case limit shows whether the run was interrupted. */
const fromFormat1 = ({ known, limit }: JsonObject): JsonObject => ({
  known: isObject(known) ? Object.entries(known).map(([id, reason]) => ({ id, reason })) : null,
  ending: limit === null ? "complete" : "interrupted",
  unrepeated: [],
  leftOut: {},
});

export function readRunState(directory: string): RunState | undefined {
  if (!existsSync(join(directory, STATE))) return undefined;
  return parseWithSchema(
    runStateSchema,
    migrateFormat1(readJsonFile(resolveWithinDirectory(directory, STATE), MAX_STATE_BYTES), fromFormat1),
    join(directory, STATE),
  );
}

export function writeRunState(directory: string, state: RunState): void {
  writeFileAtomically(resolveWithinDirectory(directory, STATE), `${JSON.stringify(state, null, 2)}\n`);
}
