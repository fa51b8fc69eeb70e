import { readFileSync, statSync } from "node:fs";
import { InputError } from "../../contracts/input-error.js";
import { createStringToken, type Token } from "../../generators/search/dictionary.js";

const MAX_FILE_BYTES = 2 ** 20;
/** libFuzzer's format: an optional `name=`, and a quoted word with the escapes `\\`, `\"` and `\xAB`. */
const ENTRY = /^(?:[\w@.-]+\s*=\s*)?"((?:[^\\]|\\[\\"]|\\x[\da-fA-F]{2})*)"$/;

function decodeWord(escaped: string): string {
  const bytes = escaped.replace(/\\(?:x(..)|(.))/g, (_, hex?: string, char = "") =>
    hex === undefined ? char : String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return Buffer.from(bytes, "latin1").toString();
}

/** Throws an `InputError` that names a malformed line by its number, since its text may be a secret. */
export function readDictionaryFile(path: string): Token[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`--dictionary ${path} is not a file`);
  if (stats.size > MAX_FILE_BYTES) throw new InputError(`--dictionary ${path} is larger than 1 MiB`);
  return readFileSync(path, "latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split(/\r\n?|\n/)
    .flatMap((untrimmed, index) => {
      const line = untrimmed.trim();
      if (line === "" || line.startsWith("#")) return [];
      const escaped = ENTRY.exec(line)?.[1];
      if (escaped === undefined)
        throw new InputError(`line ${index + 1} of --dictionary ${path} is neither "word" nor name="word"`);
      const word = decodeWord(escaped);
      const isInteger = /^-?\d{1,15}$/.test(word);
      return [createStringToken(word) ?? [], isInteger ? { value: Number(word) } : []].flat();
    });
}
