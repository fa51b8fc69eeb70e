import { InputError } from "../../contracts/input-error.js";
import { defineCommand } from "../command.js";
import * as flag from "../flags.js";
import { printJson, printResult } from "../output.js";
import { getIssuerSpec, getRunnerSpec, issuerOptions, runnerOptions } from "../runner-choice.js";

export const replayCommand = defineCommand(
  "replay <paths..>",
  "Run saved findings against a verifier, or without one explain them",
  (yargs) =>
    yargs
      .positional("paths", flag.findingPaths)
      .options({
        ...runnerOptions,
        ...issuerOptions,
        known: flag.known,
        "wall-clock": flag.createBooleanOption(
          "For a verifier that reads the system clock: sign each case again at the present time",
        ),
        key: flag.createStringOption(
          "key",
          "The private key file of a run with --key, so that its cases can be signed again",
        ),
        "secret-file": flag.createStringOption("secret-file", "The HMAC secret file of a run with --secret-file"),
        duration: flag.createDurationOption("duration", "The time for the tries of a flaky finding (default: 1m)"),
        jobs: flag.jobs,
        timeout: flag.timeout,
        json: flag.json,
      })
      .example('$0 replay .trustfuzz --stream "python3 verifier.py"', "")
      .example("$0 replay .trustfuzz/findings/0123456789ab", ""),
  async (flags) => {
    const runner = getRunnerSpec(flags);
    const [{ readNamedFindings }, { readKnownFile }, { sortWorstFirst }, views, { replayFindings }] = await Promise.all(
      [
        import("../../corpus/finding-store.js"),
        import("../../corpus/known-file.js"),
        import("../../scorer/severity.js"),
        import("../../reports/replay-text.js"),
        import("../../scorer/replay.js"),
      ],
    );
    const findings = sortWorstFirst(readNamedFindings(flags.paths));
    if (!runner) {
      if (flags.known !== undefined) throw new InputError("--known needs a runner to replay the findings on");
      if (flags.json) printJson(views.getExplanationData(findings));
      else printResult(views.renderExplanations(findings));
      return 0;
    }

    const known = flags.known === undefined ? [] : readKnownFile(flags.known);
    const kid = findings.map(({ description }) => description.kid).find((value) => typeof value === "string");
    const { readUserKey } = await import("../../corpus/user-key.js");
    const report = await replayFindings(
      findings,
      { ...runner, ...getIssuerSpec(flags) },
      {
        timeoutMs: flags.timeout,
        jobs: flags.jobs,
        flakyMs: flags.duration,
        known,
        wallClock: flags["wall-clock"],
        privateKey: readUserKey({ key: flags.key, secretFile: flags["secret-file"], kid })?.privateKey,
      },
    );
    if (flags.json) printJson(views.toReplayJson(report));
    else printResult(views.renderReplayText(report));
    return report.exitCode;
  },
);
