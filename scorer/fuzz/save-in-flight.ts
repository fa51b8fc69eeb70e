import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolveWithinDirectory } from "../../corpus/files.js";
import { PRIVATE_DIRECTORY_MODE, PRIVATE_FILE_MODE } from "../../corpus/private-directory.js";
import type { RunCounts } from "../../corpus/run-state.js";
import type { Sequence } from "../../generators/request.js";
import type { TestCase } from "../../generators/test-case.js";

const DIRECTORY = "in-flight";

/** Writes each request's input below `runDirectory`, if there is one. Files are numbered after `earlierCount`. */
export function saveInFlightRequests(
  runDirectory: string | undefined,
  sequences: readonly (Sequence & Pick<TestCase, "recipe">)[],
  earlierCount: number,
): RunCounts["inFlight"] {
  return sequences.map(({ request, recipe }, index) => {
    const features = recipe?.steps.map(({ feature }) => feature) ?? [];
    if (runDirectory === undefined) return { features };
    const file = join(DIRECTORY, `${earlierCount + index + 1}.txt`);
    mkdirSync(resolveWithinDirectory(runDirectory, DIRECTORY), { recursive: true, mode: PRIVATE_DIRECTORY_MODE });
    writeFileSync(resolveWithinDirectory(runDirectory, file), request.input, { mode: PRIVATE_FILE_MODE });
    return { file, features };
  });
}
