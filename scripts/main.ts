import { createRequire } from "node:module";
import { inspect } from "node:util";
import yargs from "yargs";
import { InputError } from "../contracts/input-error.js";
import { escapeControlCharacters } from "../reports/safe-text.js";
import { acceptCommand } from "./commands/accept.js";
import { contractsCommand } from "./commands/contracts.js";
import { exportCommand } from "./commands/export.js";
import { fuzzCommand } from "./commands/fuzz.js";
import { generateCommand } from "./commands/generate.js";
import { initCommand } from "./commands/init.js";
import { issuerCommand } from "./commands/issuer.js";
import { modesCommand } from "./commands/modes.js";
import { policyCommand } from "./commands/policy.js";
import { replayCommand } from "./commands/replay.js";
import { reportCommand } from "./commands/report.js";
import { scoreCommand } from "./commands/score.js";
import { verifyCommand } from "./commands/verify.js";
import { redactArguments } from "./secret-arguments.js";

function exitWithError(error: unknown): never {
  const expected = error instanceof InputError || (error instanceof Error && "syscall" in error);
  const args = process.argv.slice(2);
  const message = redactArguments(error instanceof Error ? error.message : String(error), args);
  process.stderr.write(`trustfuzz: ${expected ? "" : "internal error: "}${escapeControlCharacters(message)}\n`);
  if (process.env.TRUSTFUZZ_DEBUG) console.error(redactArguments(inspect(error), args));
  process.exit(2);
}

// A closed pipe, as after `head`, is not an error. A failure to write progress does not stop the run.
process.stdout.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || exitWithError(error));
process.stderr.on("error", () => {});
process.on("uncaughtException", exitWithError).on("unhandledRejection", exitWithError);

/** After each handler, yargs lays out the help text for an error message that `fail` never prints. No option stops it. */
function disableHelpCache(parser: object): void {
  const internals = parser as { getInternalMethods?(): { getUsageInstance?(): object } };
  Object.assign(internals.getInternalMethods?.().getUsageInstance?.() ?? {}, { cacheHelpMessage() {} });
}

const { version } = createRequire(import.meta.url)("trustfuzz/package.json");

try {
  const parser = yargs(process.argv.slice(2));
  disableHelpCache(parser);
  parser
    .scriptName("trustfuzz")
    .usage("$0 <command>\n\nFinds the inputs on which a credential verifier gives the wrong answer.")
    .parserConfiguration({
      "camel-case-expansion": false,
      "boolean-negation": false,
      "dot-notation": false,
      "parse-positional-numbers": false,
    })
    .command(fuzzCommand)
    .command(replayCommand)
    .command(reportCommand)
    .command(acceptCommand)
    .command(exportCommand)
    .command(generateCommand)
    .command(initCommand)
    .command(contractsCommand)
    .command(policyCommand)
    .command(issuerCommand)
    .command(modesCommand)
    .command(verifyCommand)
    .command(scoreCommand)
    .example("$0 fuzz --contract card --module verifier.mjs --duration 10m", "")
    .example("$0 fuzz --help", "")
    .epilogue("Exit 0: nothing wrong. Exit 1: findings, or a rejection. Exit 2: the job could not be done.")
    .demandCommand(1, "name a command; trustfuzz --help lists them")
    .strict()
    .recommendCommands()
    .detectLocale(false)
    .version(version)
    .alias("help", "h")
    .wrap(Math.min(110, process.stdout.columns || 110))
    .fail((message, error) => {
      throw message ? new InputError(message.replace(/\s*\n\s*/g, " ")) : error;
    })
    .parseSync();
} catch (error) {
  exitWithError(error);
}
