import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../contracts/input-error.js";
import { parseWithSchema } from "../contracts/parse-with-schema.js";
import { isObject, type Json, type JsonObject } from "../oracles/json/value.js";
import { writeFileAtomically } from "./atomic-file.js";
import { readJsonFile, readText, resolveWithinDirectory } from "./files.js";
import { type FindingWithInput, findingSchema, type StoredFinding } from "./finding.js";
import { ignoreFindingsInGit, PRIVATE_DIRECTORY_MODE, PRIVATE_FILE_MODE } from "./private-directory.js";
import { migrateFormat1 } from "./schema.js";
import { getSettingsKey, hasSameSettings } from "./stored-contract.js";
import { isSameVerifier } from "./verifier-identity.js";

const FINDING = "finding.json";
const CASE = "case.json";
const PRIMER = "primer.json";
const CONTROL = "control.json";
/** Readers skip names that start with a dot. */
const UNFINISHED = ".unfinished";

export const getFindingsDirectory = (runDirectory: string): string => join(runDirectory, "findings");

function serializeFinding({
  input: _,
  primerInput: __,
  controlInput: ___,
  path: ____,
  ...finding
}: FindingWithInput & { path?: string }): string {
  return `${JSON.stringify(finding, null, 2)}\n`;
}

/**
 * A fault has the same id under all settings and verifiers, so a colliding finding gets a directory name with a suffix.
 */
function chooseFindingDirectory(runDirectory: string, finding: FindingWithInput): string {
  const path = join(getFindingsDirectory(runDirectory), finding.id);
  const isAvailable = (candidate: string) => {
    const stored = existsSync(candidate) ? readFinding(candidate) : finding;
    return hasSameSettings(stored, finding) && isSameVerifier(stored.verifier, finding.verifier);
  };
  const bySettings = `${path}-${getSettingsKey(finding)}`;
  const byVerifier = `${bySettings}-${hash("sha256", JSON.stringify(finding.verifier ?? null)).slice(0, 8)}`;
  return [path, bySettings].find(isAvailable) ?? byVerifier;
}

/** Writes the finding's directory atomically. An existing fixed finding with the same id is archived. */
export function saveFinding(runDirectory: string, finding: FindingWithInput): StoredFinding {
  const temporaryPath = join(getFindingsDirectory(runDirectory), UNFINISHED);
  const path = chooseFindingDirectory(runDirectory, finding);
  const files = {
    [CASE]: finding.input,
    [PRIMER]: finding.primerInput,
    [CONTROL]: finding.controlInput,
    "canonical.txt": finding.canonical?.text,
    [FINDING]: serializeFinding(finding),
  };
  try {
    rmSync(temporaryPath, { recursive: true, force: true });
    mkdirSync(temporaryPath, { recursive: true, mode: PRIVATE_DIRECTORY_MODE });
    ignoreFindingsInGit(getFindingsDirectory(runDirectory));
    for (const [name, text] of Object.entries(files)) {
      if (text !== undefined) writeFileSync(join(temporaryPath, name), text, { flush: true, mode: PRIVATE_FILE_MODE });
    }
    if (existsSync(path)) archiveFinding(path, finding);
    renameSync(temporaryPath, path);
  } finally {
    rmSync(temporaryPath, { recursive: true, force: true });
  }
  return { ...finding, path };
}

function archiveFinding(path: string, successor: FindingWithInput): void {
  const { input, description, first } = readFinding(path);
  // Views show the path, and a digest of the input would confirm a guess of a user's HMAC secret.
  const aside = `${path}-${hash("sha256", description.trustedKey ? JSON.stringify(first) : input).slice(0, 8)}`;
  if (input === successor.input || existsSync(aside)) discardFinding(path);
  else renameSync(path, aside);
}

/** Deletes a draft finding after its shrunk form has been saved. */
export function discardFinding(path: string): void {
  const trashPath = join(path, "..", ".discarded");
  rmSync(trashPath, { recursive: true, force: true });
  renameSync(path, trashPath);
  rmSync(trashPath, { recursive: true });
}

/** Rewrites `finding.json`. The inputs beside it never change. */
export function updateFinding(finding: StoredFinding): StoredFinding {
  const [path, text] = [resolveWithinDirectory(finding.path, FINDING), serializeFinding(finding)];
  if (readText(path) !== text) writeFileAtomically(path, text);
  return finding;
}

/** Format 1 did not distinguish a draft from a case that could not be shrunk. */
const fromFormat1 = ({ shrunk, kind }: JsonObject) => ({ draft: !shrunk && kind !== "flaky" });

/** Before findings had a `recipe`, a draft had its `serial` beside its `steps`. */
const migrateDraftSerial = (stored: Json): Json =>
  isObject(stored) && stored.serial
    ? { recipe: { serial: stored.serial, steps: stored.steps ?? [] }, ...stored }
    : stored;

function readFinding(path: string): StoredFinding {
  const finding = parseWithSchema(
    findingSchema,
    migrateDraftSerial(migrateFormat1(readJsonFile(resolveWithinDirectory(path, FINDING)), fromFormat1)),
    join(path, FINDING),
  );
  const primerInput = finding.primer && readText(resolveWithinDirectory(path, PRIMER), true);
  const controlInput = finding.control && readText(resolveWithinDirectory(path, CONTROL), true);
  return { ...finding, path, input: readText(resolveWithinDirectory(path, CASE), true), primerInput, controlInput };
}

/** Reads findings recursively. Symbolic links are not followed. */
export function readFindings(directory: string): StoredFinding[] {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`${directory} does not exist, or is not a directory`);
  const entries = readdirSync(directory, { withFileTypes: true });
  if (entries.some(({ name }) => name === FINDING)) return [readFinding(directory)];
  const below = entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith(".")).map(({ name }) => name);
  return below.sort().flatMap((name) => readFindings(join(directory, name)));
}

/** Each path is a finding's directory, one of its files, or an ancestor directory. */
export const readNamedFindings = (paths: readonly string[]): StoredFinding[] =>
  paths.flatMap((path) => {
    const found = readFindings([FINDING, CASE].includes(basename(path)) ? dirname(path) : path);
    if (found.length === 0) throw new InputError(`${path} holds no finding`);
    return found;
  });

export const readRunFindings = (runDirectory: string): StoredFinding[] =>
  existsSync(resolveWithinDirectory(runDirectory, "findings")) ? readFindings(getFindingsDirectory(runDirectory)) : [];
