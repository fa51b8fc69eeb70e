import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { InputError } from "../contracts/input-error.js";
import { DEFAULT_FILE_MODE, writeFileAtomically } from "./atomic-file.js";
import { acceptedExtentSchema, formatVariantRanges, splitVariantRanges } from "./extent.js";
import { readText } from "./files.js";
import type { Finding } from "./finding.js";
import { FAILURE_KINDS } from "./kinds.js";
import { getSettingsKey } from "./stored-contract.js";

/** One finding in a `--known` file. A bare id has no `scope` and no `extent`, and accepts nothing. */
export const knownEntrySchema = v.object({
  id: v.string(),
  reason: v.string(),
  /** The contract and settings under which the extent was measured, as `getScope` gives them. */
  scope: v.optional(v.string()),
  features: v.optional(v.array(v.string())),
  extent: v.optional(acceptedExtentSchema),
  /** For a 5xx response: a digest of its status and the form of its body. It is accepted whatever its input. */
  response: v.optional(v.string()),
});
export type KnownEntry = v.InferOutput<typeof knownEntrySchema>;

export const createBareEntries = (reasons: Readonly<Record<string, string>>): KnownEntry[] =>
  Object.entries(reasons).map(([id, reason]) => ({ id, reason }));

/** The contract's name, and a digest of its settings if it has any. */
export const getScope = (stored: Pick<Finding, "contract" | "description">): string =>
  toSingleLine(stored.contract) +
  (Object.keys(stored.description).length > 1 ? ` ${getSettingsKey(stored).slice(0, 8)}` : "");

const ID_LINE = /^([0-9a-f]{12})\b(?:[\s:,;]|#\s)*([^\s:,;].*)$/i;
const SCOPE_LINE = /^contract\s+(\S.*)$/;
const FEATURES_LINE = /^features\s+(\S.*)$/;
const RESPONSE_LINE = /^response\s+([0-9a-f]{12})$/;
const VARIANTS_LINE = /^(\S+)\s+(\S+):\s+(.*)$/;
const RATE_LINE = /^(\S+) at random:\s+(\d{1,15}) in (\d{1,15})$/;

/** Prevents text from an untrusted finding from injecting lines. */
const toSingleLine = (text: string) => text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim();

/** An entry with its source lines, or lines outside any entry. */
interface Block {
  lines: string[];
  entry?: KnownEntry;
}

/** Parses an extent line into `entry`. Returns false if `line` is not an extent line. */
function parseExtentLine(entry: KnownEntry, line: string): boolean {
  const [, scope] = SCOPE_LINE.exec(line) ?? [];
  if (scope && !entry.extent) {
    Object.assign(entry, { scope, extent: { variants: [], rates: [] } });
    return true;
  }
  const [, features] = FEATURES_LINE.exec(line) ?? [];
  if (features && entry.extent) {
    entry.features = features.split(/\s+/);
    return true;
  }
  const [, response] = RESPONSE_LINE.exec(line) ?? [];
  if (response && entry.extent) {
    entry.response = response;
    return true;
  }
  const kind = FAILURE_KINDS.find((kind) => kind === line.split(/\s/)[0]);
  if (!kind || !entry.extent) return false;
  const [, , failures, cases] = RATE_LINE.exec(line) ?? [];
  const [, , feature = "", ranges = ""] = VARIANTS_LINE.exec(line) ?? [];
  const failing = splitVariantRanges(ranges);
  if (Number(cases) > 0) entry.extent.rates.push({ kind, failures: Number(failures), cases: Number(cases) });
  else if (failing && /^[!-~]+$/.test(feature)) entry.extent.variants.push({ kind, feature, failing });
  else return false;
  return true;
}

function parseKnownFile(text: string, path: string): Block[] {
  const blocks: Block[] = [];
  let current: Block | undefined;
  for (const [index, raw] of (text === "" ? [] : text.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/)).entries()) {
    const line = raw.trim();
    const [, id, reason] = ID_LINE.exec(line) ?? [];
    if (id && reason) {
      current = { lines: [raw], entry: { id: id.toLowerCase(), reason } };
      blocks.push(current);
    } else if (line === "" || line.startsWith("#")) {
      if (current && current === blocks.at(-1) && /^\s+#/.test(raw)) current.lines.push(raw);
      else blocks.push({ lines: [raw] });
    } else if (current?.entry && parseExtentLine(current.entry, line)) current.lines.push(raw);
    else {
      throw new InputError(
        `${path}, line ${index + 1}: expected a finding's id and a reason, or a line of its extent, as \`trustfuzz accept\` writes them`,
      );
    }
  }
  return blocks;
}

export const readKnownFile = (path: string): KnownEntry[] =>
  parseKnownFile(readText(path), path).flatMap(({ entry }) => entry ?? []);

export interface NewEntry extends KnownEntry {
  title: string;
}

function formatEntry({ id, reason, title, scope, features = [], extent, response }: NewEntry): string[] {
  return [
    `${id} ${toSingleLine(reason)}`,
    `  # ${toSingleLine(title)}`,
    `  contract ${scope}`,
    ...(features.length > 0 ? [`  features ${toSingleLine(features.join(" "))}`] : []),
    ...(response ? [`  response ${response}`] : []),
    ...(extent?.variants ?? []).map(
      ({ kind, feature, failing }) => `  ${kind} ${feature}: ${formatVariantRanges(failing)}`,
    ),
    ...(extent?.rates ?? []).map(({ kind, failures, cases }) => `  ${kind} at random: ${failures} in ${cases}`),
  ];
}

/**
 * Replaces entries with the same id and scope, or the same bare id, and appends the others. All other lines are
 * preserved.
 */
export function updateKnownFile(path: string, entries: readonly NewEntry[]): void {
  const text = existsSync(path) ? readText(path) : "";
  let blocks = parseKnownFile(text, path);
  for (const added of entries) {
    const isReplaced = ({ entry }: Block) => entry?.id === added.id && (entry.scope ?? added.scope) === added.scope;
    const index = blocks.findIndex(isReplaced);
    const block = { lines: formatEntry(added), entry: added };
    blocks = blocks.filter((block) => !isReplaced(block));
    if (index >= 0) blocks.splice(index, 0, block);
    else blocks.push(...(blocks.at(-1)?.lines.at(-1)?.trim() ? [{ lines: [""] }] : []), block);
  }
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  mkdirSync(dirname(path), { recursive: true });
  const target = existsSync(path) ? realpathSync(path) : path;
  writeFileAtomically(
    target,
    blocks.flatMap(({ lines }) => lines.map((line) => line + newline)).join(""),
    DEFAULT_FILE_MODE,
  );
}
