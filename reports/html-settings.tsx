import { getStoredContract } from "../corpus/stored-contract.js";
import { isObject, type Json } from "../oracles/json/value.js";
import { formatNumber } from "../scorer/format-number.js";
import type { Report } from "../scorer/report/report.js";
import { escapeControlCharacters } from "./safe-text.js";

type Run = Report["runs"][number];

const formatTimestamp = (isoTime: string) => isoTime.replace(/^(.{10})T(\d\d:\d\d).*Z$/, "$1 $2 UTC");

/** A run from an earlier release has no `startedAt`, but its findings have the time at which they came up. */
export function describeRunDate({ runs, findings, fixed, unconfirmed }: Report): string | undefined {
  const [startedAt] = runs.flatMap((run) => run.startedAt ?? []).sort();
  if (startedAt) return `${runs.length > 1 ? "The first run started" : "Started"} ${formatTimestamp(startedAt)}.`;
  const foundAt = [...findings, ...fixed, ...unconfirmed].map(({ first }) => first.at).sort();
  return foundAt[0] && `The first finding came up ${formatTimestamp(foundAt[0])}.`;
}

const MAX_SETTING_LENGTH = 100;

/** A profile's sample and structure are too long for a list, and the sample may hold personal data. */
function formatSetting(name: string, value: Json): string {
  const items = [value].flat();
  const text = items.join(", ");
  return name === "sample" || items.some(isObject) || text.length > MAX_SETTING_LENGTH ? "set in the profile" : text;
}

function listSettings(run: Run): [name: string, value: string][] {
  const { name, contract, description, modes, seed, shard, cases, limit, flags, failOn, startedAt } = run;
  const { extends: _, trustedKey, ...settings } = description;
  const values: Record<string, string | false | undefined> = {
    verifier: name,
    started: startedAt && formatTimestamp(startedAt),
    contract,
    ...Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, formatSetting(key, value)])),
    key: trustedKey ? `the user's own (${getStoredContract({ description }).keys.userKeyFlag})` : "the test keys",
    modes: modes.join() === contract ? "all" : modes.join(", "),
    seed,
    shard: shard.count > 1 && `${shard.index}/${shard.count}`,
    cases: `${formatNumber(cases)}${limit === null ? "" : ` (--cases ${limit})`}`,
    clock: flags.wallClock ? "the system's (--wall-clock)" : "given with each case",
    timeout: `${flags.timeoutMs / 1000} s`,
    "require-stages": flags.requireStages && "yes",
    "fail-on": failOn ?? "low",
  };
  return Object.entries(values).filter((entry): entry is [string, string] => !!entry[1]);
}

export function SettingsSection({ runs }: Pick<Report, "runs">) {
  return (
    <section>
      <h2>Settings</h2>
      {runs.map((run, index) => (
        <dl key={index} class="settings">
          {listSettings(run).map(([name, value]) => (
            <div key={name}>
              <dt>{escapeControlCharacters(name)}</dt>
              <dd>{escapeControlCharacters(value)}</dd>
            </div>
          ))}
        </dl>
      ))}
    </section>
  );
}
