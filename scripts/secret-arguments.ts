// Keeps a key or a credential that was passed as an argument out of error messages.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { findRandomStrings } from "../contracts/secret-patterns.js";
import { createRedactor } from "../runners/redaction/redactor.js";

/** The value of these flags is the path of a file that holds a secret. */
const SECRET_FILE_FLAGS = ["--key", "--secret-file", "--sample"];
/** A printed replay command has this in place of a path. */
const PLACEHOLDER = "FILE";
const FILE_NAME = /^[^\n{"]*\.[a-z][a-z\d]{0,4}$/i;
const JSON_OR_MULTILINE = /^\s*[{[]\s*["{]|\n/;
/** The shell splits an unquoted PEM into several arguments, so this is matched against the joined arguments. */
const PEM_BODY = /(?<=-----BEGIN [A-Z\d ]+-----).+?(?=-----END|$)/gs;
const FLAG_WITH_VALUE = /^(--[a-z-]+)=(.*)$/s;

/** The name of an existing file or directory is no secret, even if it is random. */
function stripExistingPath(value: string): string {
  let prefix = value;
  while (!existsSync(prefix) && prefix !== dirname(prefix)) prefix = dirname(prefix);
  return prefix.length > 1 ? value.slice(prefix.length) : value;
}

function findSecrets(argument: string, previousArgument = ""): string[] {
  const value = stripExistingPath(argument);
  const isPath = value !== argument || value === PLACEHOLDER || FILE_NAME.test(value);
  const isFileContent = JSON_OR_MULTILINE.test(value) || (SECRET_FILE_FLAGS.includes(previousArgument) && !isPath);
  return isFileContent ? [value] : findRandomStrings(value);
}

/** Removes from `message` whatever looks like a secret in `argv`, also if it was truncated, split or escaped. */
export function redactArguments(message: string, argv: readonly string[]): string {
  const args = argv.flatMap((argument) => FLAG_WITH_VALUE.exec(argument)?.slice(1) ?? argument);
  const pemTokens = (args.join(" ").match(PEM_BODY) ?? []).flatMap((body) => body.split(/[\s=]+/));
  const secrets = [...args.flatMap((argument, index) => findSecrets(argument, args[index - 1])), ...pemTokens];
  // yargs parses a secret that starts with one dash as short flags, and lists its characters one by one.
  const hasSecretFlag = args.some((argument) => /^-[^-]/.test(argument) && findSecrets(argument).length > 0);
  const redacted =
    hasSecretFlag && message.startsWith("Unknown argument")
      ? "Unknown argument: [redacted]"
      : createRedactor(secrets)(message);
  const isParsedAsFlag = pemTokens.length > 0 && message.startsWith("Not enough arguments");
  return redacted === message && !isParsedAsFlag
    ? message
    : `${redacted} (an argument may be a key or a credential, so it is not shown; a file flag needs a path, not the content)`;
}
