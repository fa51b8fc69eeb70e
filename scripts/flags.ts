import { readDuration } from "../contracts/duration.js";
import { InputError } from "../contracts/input-error.js";
import { SEVERITIES } from "../corpus/kinds.js";
import { MAX_TIMEOUT_MS } from "../corpus/schema.js";
import { formatTime, parseTime } from "../oracles/codecs/time.js";

const MAX_JOBS = 256;

/** A flag with one value. `read` returns undefined for an invalid value, and `expected` describes a valid one. */
export function createValueOption<T>(
  name: string,
  describe: string,
  expected: string,
  read: (text: string) => T | undefined,
) {
  const parseValue = (text: string | string[]): T => {
    if (Array.isArray(text)) throw new InputError(`--${name} is given more than once`);
    const value = read(text);
    if (value === undefined) throw new InputError(`--${name} needs ${expected}, not "${text}"`);
    return value;
  };
  return { type: "string", requiresArg: true, describe, coerce: parseValue } as const;
}

export const createStringOption = (name: string, describe: string) =>
  createValueOption(name, describe, "a value", (value) => (value.trim() ? value : undefined));

/** A flag that may repeat, with one value each time. */
export const createRepeatedOption = (describe: string) =>
  ({ type: "string", array: true, nargs: 1, describe }) as const;

export const createChoiceOption = <const T extends string>(name: string, describe: string, choices: readonly T[]) =>
  createValueOption(name, `${describe}: ${choices.join(", ")}`, `one of ${choices.join(", ")}`, (value) =>
    choices.find((choice) => choice === value),
  );

export const createIntegerOption = (name: string, describe: string, max = Number.MAX_SAFE_INTEGER) =>
  createValueOption(
    name,
    describe,
    `a whole number from 1${max === Number.MAX_SAFE_INTEGER ? " up" : ` to ${max}`}`,
    (value) => (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= max ? Number(value) : undefined),
  );

export const createDurationOption = (name: string, describe: string, maxMs = Infinity) =>
  createValueOption(name, describe, "a duration with a unit, such as 500ms, 30s, 10m or 8h", (value) => {
    const ms = readDuration(value) ?? 0;
    return ms >= 1 && ms <= maxMs ? ms : undefined;
  });

export function readClock(value: string): string | undefined {
  const time = parseTime(value);
  return time && !time.open ? formatTime(time.instant) : undefined;
}

export const A_CLOCK = "an RFC 3339 time such as 2026-09-11T00:00:00Z";

export const createClockOption = (describe: string) => createValueOption("now", describe, A_CLOCK, readClock);

export const createBooleanOption = (describe: string) => ({ type: "boolean", describe }) as const;

const SWITCH_VALUES = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

/** yargs reads `--switch=VALUE` as off for every value but `true`, so such values are read again from the arguments. */
export function withSwitchValues<Flags extends object>(flags: Flags, args: readonly string[]): Flags {
  const values: Record<string, unknown> = { ...(flags as object) };
  for (const arg of args) {
    const [, name = "", value] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (typeof values[name] !== "boolean" || value === undefined) continue;
    values[name] = SWITCH_VALUES.get(value.toLowerCase());
    if (values[name] === undefined) throw new InputError(`--${name} takes no value, or yes or no, not "${value}"`);
  }
  return values as Flags;
}

export const json = createBooleanOption("Print the result as JSON");
export const jobs = createIntegerOption("jobs", "Work done side by side (default: one for each core)", MAX_JOBS);
export const timeout = createDurationOption("timeout", "The longest wait for one answer (default: 5s)", MAX_TIMEOUT_MS);
export const seed = createValueOption(
  "seed",
  "Any text; the same seed gives the same cases (default: a random one)",
  "a value",
  (value) => value || undefined,
);
export const requireStages = createBooleanOption("Fail a verifier that does not report all stages, or the reason");
export const known = createStringOption("known", "A file of accepted findings, which `trustfuzz accept` writes");
export const failOn = createChoiceOption(
  "fail-on",
  "Pass if every finding is milder than this (default: low)",
  SEVERITIES,
);
export const verbose = createBooleanOption("Also print the counts by feature, by expected answer and by open input");
export const findingPaths = {
  type: "string",
  array: true,
  demandOption: true,
  describe: "Findings, or directories that hold some",
} as const;
