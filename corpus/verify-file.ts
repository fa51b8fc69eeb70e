import { isUtf8 } from "node:buffer";
import { findContractByDocument } from "../contracts/built-in.js";
import { InputError } from "../contracts/input-error.js";
import type { Contract } from "../generators/contract.js";
import { readJson } from "../oracles/json/read.js";
import { isObject } from "../oracles/json/value.js";
import type { Judgement } from "../oracles/judgement.js";
import { MAX_INPUT_BYTES, TOO_LARGE } from "../oracles/limits.js";
import { readLeadingBytes } from "./files.js";

function detectContract(input: string, problem: string | undefined, path: string): Contract {
  const source = problem ? { problem } : readJson(input);
  const document = "value" in source && isObject(source.value) ? source.value : {};
  const contract = findContractByDocument(document);
  if (contract) return contract;
  const why = "problem" in source ? source.problem : "does not show by its members which contract it is for";
  throw new InputError(`${path} ${why}; with --contract it gets a verdict`);
}

/** If a contract is given, every readable file gets a verdict. */
export function verifyFile(
  path: string,
  chosen: Contract | undefined,
  now: string | undefined,
): { contract: Contract; judgement: Judgement } {
  const bytes = readLeadingBytes(path);
  const problem =
    bytes.length > MAX_INPUT_BYTES ? TOO_LARGE : isUtf8(bytes) ? undefined : "is not UTF-8, which RFC 8259 requires";
  const input = problem ? "" : bytes.toString();
  const contract = chosen ?? detectContract(input, problem, path);
  const judgement = contract.judge({ input, now });
  return { contract, judgement: problem ? { ...judgement, causes: [`the file ${problem}`], open: [] } : judgement };
}
