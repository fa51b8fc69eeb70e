import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { buildContract } from "../../contracts/build-contract.js";
import { isAutoDetected } from "../../contracts/built-in.js";
import { InputError } from "../../contracts/input-error.js";
import { parseWithSchema } from "../../contracts/parse-with-schema.js";
import type { Contract, ContractDescription } from "../../generators/contract.js";
import { isObject, isString } from "../../oracles/json/value.js";
import { DEFAULT_FILE_MODE, writeFileAtomically } from "../atomic-file.js";
import { readJsonFile, resolveWithinDirectory } from "../files.js";
import { MANIFEST } from "./badge-corpus.js";
import { INDEX_FILE_NAME } from "./index-file.js";

const FILE = "_contract.json";

export const descriptionOfSuite = v.custom<ContractDescription>(
  (value) => isObject(value) && isString(value.extends),
  'it needs an object with "extends"',
);

/** The contract stored in a generated directory, if any. */
export function readDirectoryContract(directory: string): Contract | undefined {
  const path = join(directory, FILE);
  if (!existsSync(path)) return undefined;
  return buildContract(
    { description: parseWithSchema(descriptionOfSuite, readJsonFile(resolveWithinDirectory(directory, FILE)), path) },
    path,
  );
}

/** Stores the contract in a directory. Throws if the directory holds cases of a different contract. */
export function assignDirectoryContract(directory: string, { description }: Contract): void {
  const stored = readDirectoryContract(directory)?.description;
  const holdsImplied = !stored && readdirSync(directory).some((name) => name === INDEX_FILE_NAME || name === MANIFEST);
  if (stored ? !isDeepStrictEqual(stored, description) : holdsImplied && !isAutoDetected(description)) {
    throw new InputError(`${directory} holds cases of another contract, or of other settings; choose another --out`);
  }
  if (!stored && !isAutoDetected(description))
    writeFileAtomically(join(directory, FILE), `${JSON.stringify(description, null, 2)}\n`, DEFAULT_FILE_MODE);
}
