import { InputError } from "../../contracts/input-error.js";
import { DEFAULT_RUN_DIRECTORY } from "../../corpus/private-directory.js";
import { defineCommand } from "../command.js";
import { contractOption, getSettings, settingOptions } from "../contract-choice.js";
import * as flag from "../flags.js";
import { printJson, printNotice, printResult } from "../output.js";
import { getIssuerSpec, getRunnerSpec, issuerOptions, runnerOptions } from "../runner-choice.js";

function readShard(text: string) {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : undefined;
}

export const fuzzCommand = defineCommand(
  "fuzz",
  "Run a verifier on fresh cases, and shrink each fault that it shows",
  (yargs) =>
    yargs
      .options({
        ...runnerOptions,
        ...issuerOptions,
        contract: { ...contractOption, demandOption: true },
        ...settingOptions,
        mode: {
          type: "string",
          array: true,
          requiresArg: true,
          describe: "Modes to draw from (default: all of the contract's)",
        },
        source: flag.createRepeatedOption(
          "A file or directory of the verifier's source, whose names and literals join the cases; repeatable",
        ),
        dictionary: flag.createRepeatedOption("A file of further words, in libFuzzer's format; repeatable"),
        seed: flag.seed,
        cases: flag.createIntegerOption("cases", "Stop after this many cases, counting all shards and resumes"),
        duration: flag.createDurationOption(
          "duration",
          "Stop after this long. With neither limit, the run ends at Ctrl-C",
        ),
        "max-findings": flag.createIntegerOption("max-findings", "Stop after this many new findings"),
        out: flag.createStringOption("out", "The directory for findings and the checkpoint (default: .trustfuzz)"),
        jobs: flag.jobs,
        timeout: flag.timeout,
        resume: flag.createBooleanOption("Go on from the directory's checkpoint"),
        shard: flag.createValueOption(
          "shard",
          "Take one share of the seed's cases, such as 2/8",
          "the form 2/8, counting from 1",
          readShard,
        ),
        known: flag.known,
        "fail-on": flag.failOn,
        name: flag.createStringOption("name", "What reports call the verifier (default: the runner's file or program)"),
        "require-stages": flag.requireStages,
        "wall-clock": flag.createBooleanOption(
          "For a verifier that reads the system clock: sign each case at the time it is sent",
        ),
        verbose: flag.verbose,
        json: flag.json,
      })
      .example('$0 fuzz --contract card --stream "python3 verifier.py" --duration 10m', "")
      .example("$0 fuzz --contract badge --module verifier.mjs --cases 5000 --seed 1", "")
      .example("$0 fuzz --contract card --url http://127.0.0.1:8080/ --duration 8h --resume", "")
      .example(
        '$0 fuzz --contract oauth-access-token --serve-issuer 9400 --start "npm start" --url http://127.0.0.1:3000/me --credential-header "Authorization: Bearer" --reject-status 400,401,403 --wall-clock',
        "",
      ),
  async (flags) => {
    const runner = getRunnerSpec(flags);
    if (!runner) throw new InputError("name the verifier with --module, --stream, --verifier or --url");
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
    // Node resets the SIGHUP handling that nohup sets, so a redirected output is the only sign that the run should
    // outlive its terminal.
    const writesToTerminal = process.stdout.isTTY || process.stderr.isTTY;
    process.on("SIGHUP", () => writesToTerminal && stop.abort());

    const [{ fuzz }, { renderTerminalReport }, { createFuzzProgress }, v8] = await Promise.all([
      import("../../scorer/fuzz/fuzz.js"),
      import("../../reports/terminal-report.js"),
      import("../fuzz-progress.js"),
      import("node:v8"),
    ]);
    // By default V8 lets the heap grow to four times the live data. A factor of two saves 50 MB at the same speed.
    v8.setFlagsFromString("--heap-growing-percent=100");
    const { contract, seed, cases, jobs, resume, shard, known, name, out = DEFAULT_RUN_DIRECTORY } = flags;
    const progress = createFuzzProgress();
    const report = await fuzz({
      runner: { ...runner, ...getIssuerSpec(flags) },
      ...{ contract, seed, cases, jobs, resume, shard, known, name, out },
      ...getSettings(flags),
      modes: flags.mode?.flatMap((names) => names.split(",")),
      sources: flags.source,
      dictionaries: flags.dictionary,
      durationMs: flags.duration,
      timeoutMs: flags.timeout,
      maxFindings: flags["max-findings"],
      requireStages: flags["require-stages"],
      wallClock: flags["wall-clock"],
      failOn: flags["fail-on"],
      signal: stop.signal,
      onEvent: progress.onEvent,
    }).finally(progress.clear);

    if (flags.json) printJson(report);
    else printResult(renderTerminalReport(report, flags.verbose));
    if (report.error) printNotice(`trustfuzz: ${report.error}; --resume goes on from the last checkpoint`);
    else if (report.exitCode === 2) printNotice(`trustfuzz: ${report.unfinished.join(" ")}`);
    return report.exitCode;
  },
);
