import { EARLIEST_CLOCK, LATEST_CLOCK } from "../../arbitraries/plan.js";
import { isAutoDetected } from "../../contracts/built-in.js";
import { InputError } from "../../contracts/input-error.js";
import { resolveModes } from "../../contracts/resolve-modes.js";
import type { Contract } from "../../generators/contract.js";
import { getPrimer } from "../../generators/request.js";
import { createRandomSeed } from "../../generators/schedule.js";
import { formatTime, parseTime, SECOND } from "../../oracles/codecs/time.js";
import { type Batch, runInBatches, type Task } from "../threads/batches.js";
import { getSchedule, type StreamSpec } from "../threads/stream-spec.js";
import { generateCheckedCases } from "./checked-cases.js";
import { encodeJsonPieces } from "./json-bytes.js";

export interface Generation {
  contract: Contract;
  spec: StreamSpec;
  count: number;
  jobs: number;
}

export function createGeneration(request: {
  contract: Contract;
  mode: string;
  count: number;
  jobs: number;
  seed: string | undefined;
  now: string | undefined;
}): Generation {
  const { contract, mode, count, jobs, seed = createRandomSeed(), now } = request;
  const clock = now === undefined ? undefined : parseTime(now)?.instant;
  if (clock !== undefined && (clock < EARLIEST_CLOCK || clock > LATEST_CLOCK || clock % SECOND !== 0n)) {
    throw new InputError(
      `--now needs a whole second from ${formatTime(EARLIEST_CLOCK)} to ${formatTime(LATEST_CLOCK)}`,
    );
  }
  resolveModes(contract, [mode]);
  const spec = { contract: contract.source(), modes: [mode], seed, now };
  // Fills this thread's cache, so that its batches do not build the contract again.
  getSchedule(spec, contract);
  return { contract, spec, count, jobs };
}

/** A contract description longer than this is written only in the first record. */
const SHORT_DESCRIPTION = 300;

export const GENERATE_BATCH = 128;

/** `extra` is true for JSON Lines, and false for the items of an array. */
function* serializeRecords(batch: Batch<boolean>): Generator<string> {
  let separator = batch.first === 0 ? "[" : ",";
  const { description } = batch.spec.contract;
  const isNamed = !isAutoDetected(description);
  const isShort = JSON.stringify(description).length <= SHORT_DESCRIPTION;
  for (const { built, mode, record } of generateCheckedCases(batch)) {
    const [primer, { input }] = [getPrimer(built.testCase), built.testCase.request];
    const contract = isNamed && (isShort || separator === "[") ? description : undefined;
    const text = JSON.stringify({ mode, contract, ...record, primer, input });
    yield batch.extra ? `${text}\n` : `${separator}\n${text}`;
    separator = ",";
  }
}

export const recordsTask: Task<boolean, Uint8Array> = {
  name: "records",
  run: (batch) => encodeJsonPieces(serializeRecords(batch)),
};

/** The bytes that `generate` prints. */
export async function* generateRecords(
  { spec, count, jobs }: Generation,
  asLines: boolean,
): AsyncGenerator<Uint8Array> {
  yield* runInBatches(recordsTask, {
    spec,
    first: 0,
    stride: 1,
    count,
    extra: asLines,
    batchSize: GENERATE_BATCH,
    threads: jobs - 1,
  });
  if (!asLines) yield Buffer.from("\n]\n");
}
