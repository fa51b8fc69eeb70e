import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { InputError } from "../../contracts/input-error.js";
import { parseWithSchema } from "../../contracts/parse-with-schema.js";
import type { Contract } from "../../generators/contract.js";
import { createSequence, getPrimer, markRepeat } from "../../generators/request.js";
import { readText, resolveWithinDirectory } from "../files.js";
import { omitInput } from "../finding-requests.js";
import type { DirectoryLayout } from "./directory-layout.js";
import { createIndexExtender, INDEX_FILE_NAME, readIndexEntries } from "./index-file.js";
import type { Suite, SuiteCase } from "./suite.js";
import { checkStoredExpectation, evaluateStoredCase, storedClock } from "./suite.js";

const entrySchema = v.looseObject({
  id: v.string(),
  mode: v.string(),
  now: storedClock,
  primer: v.optional(v.object({ now: storedClock })),
});

/** For contracts with no published layout: each input as `<id>.txt`, byte for byte, and an index. */
export const caseDirectoryLayout: DirectoryLayout = {
  getRefusalReason: () => null,
  writeCase(directory, { signed: { id, input }, testCase, mode, record }) {
    const primer = getPrimer(testCase);
    writeFileSync(join(directory, `${id}.txt`), input);
    if (primer) writeFileSync(join(directory, `${id}.primer.txt`), primer.input);
    return { id, text: JSON.stringify({ id, mode, ...record, primer: primer && omitInput(primer) }) };
  },
  extendIndex: createIndexExtender(entrySchema, ({ id }) => id),
};

/** Each case is judged at its own clock. */
export async function readCaseDirectory(directory: string, contract: Contract): Promise<Suite> {
  let size = 0;
  for await (const _ of readIndexEntries(directory, entrySchema)) size++;
  if (size === 0) throw new InputError(`${directory} has no ${INDEX_FILE_NAME} that lists cases`);

  async function* generateCases(): AsyncGenerator<SuiteCase> {
    for await (const entry of readIndexEntries(directory, entrySchema)) {
      const { id, now } = entry;
      const read = (ending: string) => readText(resolveWithinDirectory(directory, id + ending), true);
      const input = read(".txt");
      const sourceName = `the entry for ${id} in ${INDEX_FILE_NAME}`;
      const primer = entry.primer && { ...entry.primer, input: read(".primer.txt") };
      const request = markRepeat({ input, now }, primer);
      const { expected } = evaluateStoredCase(contract, request, sourceName);
      checkStoredExpectation(
        parseWithSchema(contract.storedExpectationSchema, entry, sourceName),
        expected,
        sourceName,
      );
      yield { id, ...createSequence(request, primer), expected };
    }
  }
  return { name: `generated ${contract.noun}s`, contract, size, otherFormats: 0, cases: generateCases };
}
