import { basename } from "node:path";
import { InputError } from "../contracts/input-error.js";
import { findProgramIndex, splitCommand } from "./redaction/command-secrets.js";
import { redactUrl } from "./redaction/http-secrets.js";
import type { RunnerSpec } from "./runner-spec.js";

const SCRIPT = /^[\w.-]+\.([cm]?[jt]s|py|rb|pl|php|sh|jar|go|lua|exs)$/;

const toFlagName = (member: string) => `--${member.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/**
 * The flags that choose a runner, as the live run prints them. Header values, the body and the secrets of a URL are
 * replaced by VALUE. A command is whole.
 */
export function toRunnerFlags(spec: RunnerSpec): string[] {
  if ("create" in spec) return [];
  return Object.entries(spec).flatMap(([member, value]) => {
    if (value === undefined || value === false) return [];
    if (value === true) return [toFlagName(member)];
    if (member === "headers") return Object.keys(value).flatMap((name) => ["--header", `${name}: VALUE`]);
    if (member === "url") return ["--url", redactUrl(value)];
    return [toFlagName(member), member === "body" ? "VALUE" : String(value)];
  });
}

const isCommandName = (text: string): boolean => /^<[\w.+ -]+>$/.test(text);

export function checkIsCommand(command: string): void {
  if (isCommandName(command))
    throw new InputError(`${command} is only a name, since commands are not stored; put your own command in its place`);
}

/** The program and its script, such as `<python3 verifier.py>`. Any other argument could be a token. */
function getCommandName(command: string): string {
  if (isCommandName(command)) return command;
  const args = splitCommand(command);
  const start = findProgramIndex(args);
  const [program = "", script = ""] = args.slice(start).map((argument) => basename(argument));
  if (start < 0 || !/^[\w.+-]+$/.test(program)) return "<command>";
  return SCRIPT.test(script) ? `<${program} ${script}>` : `<${program}>`;
}

/** The same flags as they are stored and reported, with a name in place of a command. Format 1 stored commands. */
export const toStoredFlags = (flags: readonly string[]): string[] =>
  flags.map((argument, index) => {
    const flag = flags[index - 1];
    if (flag === "--stream" || flag === "--verifier" || flag === "--start") return getCommandName(argument);
    return flag === "--url" ? redactUrl(argument) : argument;
  });
