import * as v from "valibot";
import { parseWithSchema } from "../../contracts/parse-with-schema.js";
import { CONTRACT_SETTING_SCHEMAS } from "../../corpus/contract-settings.js";
import { SEVERITIES } from "../../corpus/kinds.js";
import { MAX_TIMEOUT_MS } from "../../corpus/schema.js";
import { runnerSchema as runner } from "../../runners/runner-spec.js";

const positive = v.pipe(v.number(), v.safeInteger(), v.minValue(1));
const milliseconds = v.pipe(v.number(), v.minValue(1));

const contract = v.union(
  [v.string(), v.looseObject({ extends: v.string() }), v.looseObject({ judge: v.function() })],
  'a contract is a name, the path of a profile, or a profile with "extends"',
);

const optional = v.partial(
  v.object({
    ...CONTRACT_SETTING_SCHEMAS,
    modes: v.array(v.string()),
    sources: v.array(v.string()),
    dictionaries: v.array(v.string()),
    seed: v.string(),
    cases: positive,
    shard: v.pipe(
      v.object({ index: positive, count: positive }),
      v.check(({ index, count }) => index <= count, "index is above count"),
    ),
    durationMs: milliseconds,
    timeoutMs: v.pipe(milliseconds, v.maxValue(MAX_TIMEOUT_MS)),
    maxFindings: positive,
    jobs: positive,
    requireStages: v.boolean(),
    wallClock: v.boolean(),
    resume: v.boolean(),
    known: v.union(
      [v.string(), v.record(v.pipe(v.string(), v.length(12)), v.string())],
      "known is the path of a file that `trustfuzz accept` wrote",
    ),
    failOn: v.picklist(SEVERITIES),
    name: v.string(),
    out: v.string(),
    signal: v.instance(AbortSignal),
    onEvent: v.function(),
  }),
);

const optionsSchema = v.strictObject({ contract, runner, ...optional.entries }, (issue) =>
  issue.expected === "never" ? "there is no such option" : "it is required",
);

/** Validates options from untyped callers. A misspelled limit would otherwise start an endless run. */
export function checkOptions(options: unknown): void {
  parseWithSchema(optionsSchema, options, "the argument of fuzz()");
}
