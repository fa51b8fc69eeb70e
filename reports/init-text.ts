import { join as commandLine } from "shlex";
import type { ProposedRule } from "../contracts/signed-json/infer/inferred-profile.js";
import type { StarterFiles } from "../corpus/starter-files.js";
import { formatFuzzCommand } from "../scorer/report/commands.js";
import { escapeControlCharacters } from "./safe-text.js";

const renderSection = (title: string, lines: readonly string[]) =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ""] : [];

const formatSetting = (setting: ProposedRule["setting"]) =>
  Array.isArray(setting) ? commandLine(setting) : JSON.stringify(setting).slice(1, -1);

export function renderInitText({
  proved,
  guessed,
  replaced = [],
  proposed = [],
  profile,
  adapter,
  keptAdapter,
}: StarterFiles): string {
  const lines = [
    ...renderSection("Proved, since the sample's signature verifies:", proved),
    ...renderSection(`Guessed. Confirm each, or change that member of ${profile}:`, guessed),
    ...renderSection(
      `Not written, since only you know what the verifier checks. Add each flag to the command, or member to ${profile}:`,
      proposed.map(({ setting, condition }) => `${formatSetting(setting)}  if ${condition}`),
    ),
    ...renderSection(
      "Replaced by dummies, since they look personal or secret. If the verifier checks one, put a test value in the sample:",
      replaced,
    ),
    "A service needs no adapter: give --url and its flags in place of --module.",
    keptAdapter
      ? `Wrote ${profile}, and kept ${adapter}. Next:`
      : `Wrote ${profile} and ${adapter}. Fill the adapter in, and then:`,
    `  ${formatFuzzCommand(profile, adapter)}`,
  ];
  return `${lines.map(escapeControlCharacters).join("\n")}\n`;
}
