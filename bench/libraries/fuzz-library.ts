import { join } from "node:path";
import type { Report } from "../../scorer/report/report.js";
import { type RunOptions, runFuzzer } from "../third-party/run-fuzzer.js";
import type { Library } from "./library.js";

export const getLibrariesDirectory = (root: string): string => join(root, "examples/libraries");

const buildArguments = ({ contract, runner, alg, skip, flags = [] }: Library): string[] => [
  ...["--contract", contract],
  ...Object.entries(runner).flatMap(([kind, target]) => [`--${kind}`, target]),
  ...(alg ? ["--alg", alg] : []),
  ...(skip ? ["--skip", skip.join()] : []),
  ...flags,
];

export const fuzzLibrary = (library: Library, options: RunOptions): Report =>
  runFuzzer({ name: library.name, args: buildArguments(library), cwd: getLibrariesDirectory(options.root) }, options);
