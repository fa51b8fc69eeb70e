import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import memoize from "memoize";
import { InputError } from "../../contracts/input-error.js";
import type { Dictionary } from "../../generators/search/dictionary.js";
import { tokenize } from "../../generators/search/tokenize.js";
import { readDictionaryFile } from "./dictionary-file.js";
import { readSourceFiles, SOURCE_LIMITS } from "./source-files.js";

export interface DictionaryOptions {
  /** Files and directories of the verifier's source, in any language. */
  sources?: readonly string[] | undefined;
  /** Files in libFuzzer's dictionary format. */
  dictionaries?: readonly string[] | undefined;
}

/** A dictionary as JSON in shared memory, so that a batch takes it to a worker thread without a copy. It is never stored. */
export interface SharedDictionary {
  id: string;
  readonly bytes: Uint8Array;
}

/** Validates the paths now, and reads the sources when `bytes` is first used, so that a short run never reads them. */
export function openDictionary(
  { sources = [], dictionaries = [] }: DictionaryOptions,
  onNotice: (text: string) => void,
): SharedDictionary {
  const missing = sources.find((path) => !existsSync(path));
  if (missing !== undefined) throw new InputError(`--source ${missing} does not exist`);
  const words = dictionaries.flatMap(readDictionaryFile);

  const getBytes = memoize(() => {
    const { files, oversizedCount } = readSourceFiles(sources);
    if (oversizedCount > 0) onNotice(`--source reads ${SOURCE_LIMITS}; files left unread: ${oversizedCount}`);
    const listTokens = (isDependency: boolean) =>
      files.filter((file) => file.isDependency === isDependency).flatMap(({ text }) => tokenize(text));
    const dictionary: Dictionary = { own: [...words, ...listTokens(false)], dependencies: listTokens(true) };
    const json = Buffer.from(JSON.stringify(dictionary));
    const bytes = new Uint8Array(new SharedArrayBuffer(json.length));
    bytes.set(json);
    return bytes;
  });
  return {
    id: randomUUID(),
    get bytes() {
      return getBytes();
    },
  };
}

export const decodeDictionary = ({ bytes }: SharedDictionary): Dictionary => JSON.parse(Buffer.from(bytes).toString());
