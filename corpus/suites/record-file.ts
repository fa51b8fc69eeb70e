import { createReadStream } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { buildContract } from "../../contracts/build-contract.js";
import { findContractByMode } from "../../contracts/built-in.js";
import { InputError } from "../../contracts/input-error.js";
import { parseWithSchema } from "../../contracts/parse-with-schema.js";
import type { Contract } from "../../generators/contract.js";
import { findModes } from "../../generators/mode.js";
import { createSequence, markRepeat } from "../../generators/request.js";
import { MAX_INPUT_BYTES, TOO_LARGE } from "../../oracles/limits.js";
import { parseJson } from "../files.js";
import { LineSplitter } from "../line-splitter.js";
import { descriptionOfSuite } from "./directory-contract.js";
import { checkStoredExpectation, evaluateStoredCase, type Suite, type SuiteCase, storedClock } from "./suite.js";

const recordSchema = v.looseObject({
  mode: v.string(),
  contract: v.optional(descriptionOfSuite),
  input: v.string(),
  now: storedClock,
  primer: v.optional(v.object({ input: v.string(), now: storedClock })),
});

async function* readLines(path: string): AsyncGenerator<string> {
  const splitter = new LineSplitter();
  for await (const chunk of createReadStream(path, "utf8")) {
    yield* splitter.push(chunk);
    if (splitter.unfinished.length > MAX_INPUT_BYTES) throw new InputError(`a line of ${path} ${TOO_LARGE}`);
  }
  yield splitter.unfinished;
}

/** Reads JSON Lines, and the array from `generate`, which also has one record per line. */
async function* readRecords(path: string) {
  let number = 0;
  let inArray = false;
  for await (const line of readLines(path)) {
    const sourceName = `line ${++number} of ${path}`;
    const text = line.trim().replace(/,$/, "");
    if (text === "[" || text === "]") inArray = text === "[";
    else if (text !== "")
      yield { sourceName, record: parseWithSchema(recordSchema, parseJson(text, sourceName), sourceName) };
  }
  if (inArray) throw new InputError(`${path} is cut off: it ends before its JSON does`);
}

/**
 * Reads the output of `generate`. Each record is evaluated at its own clock, under the contract of the first record.
 */
export async function readRecordFile(path: string, systemClock: string, chosen?: Contract): Promise<Suite> {
  const records = readRecords(path);
  const { value: first } = await records.next();
  await records.return();
  if (!first) throw new InputError(`${path} holds no records`);
  const { contract: description, mode } = first.record;
  const contract =
    chosen ?? (description ? buildContract({ description }, first.sourceName) : findContractByMode(mode));

  async function* generateCases(): AsyncGenerator<SuiteCase> {
    for await (const { sourceName, record } of readRecords(path)) {
      const isOther = !chosen && record.contract && !isDeepStrictEqual(record.contract, description);
      if (isOther || (!chosen && findModes(contract, record.mode).length === 0)) {
        throw new InputError(`${sourceName} is not a ${contract.name}, as the first record is, or has other settings`);
      }
      const { input, primer } = record;
      const now = contract.needsClock ? (record.now ?? systemClock) : undefined;
      const request = markRepeat({ input, now }, primer);
      const { expected } = evaluateStoredCase(contract, request, sourceName);
      const claim = parseWithSchema(contract.storedExpectationSchema, record, sourceName);
      checkStoredExpectation(claim, expected, sourceName);
      yield { id: claim.id ?? sourceName, ...createSequence(request, primer), expected };
    }
  }
  return { name: `generated ${contract.noun}s`, contract, size: undefined, otherFormats: 0, cases: generateCases };
}
