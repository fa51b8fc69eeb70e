import { chmodSync, type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const DEFAULT_RUN_DIRECTORY = ".trustfuzz";
export const PRIVATE_DIRECTORY_MODE = 0o700;
export const PRIVATE_FILE_MODE = 0o600;

const GITIGNORE = ".gitignore";
const IGNORE_ALL = "*";
const RUN_ENTRY = /^(run\.json(\.unfinished)?|findings|in-flight|issuer-tls|\.lock(-\d+)?|\.gitignore)$/;
const FINDINGS_ENTRY = /^([\da-f]{12}(-[\da-f]+)*|\.unfinished|\.discarded)$/;
/** The same names as `FINDINGS_ENTRY`, so that git still tracks a user's files in a shared `findings` directory. */
const FINDINGS_PATTERNS = [`/${"[0-9a-f]".repeat(12)}*/`, "/.unfinished/", "/.discarded/", `/${GITIGNORE}`];

/** Another user's file, and a file system without POSIX modes, refuse `chmod`. The run can still use them. */
const UNCHANGEABLE_MODE_CODES = ["EPERM", "ENOTSUP"];

function setMode(path: string, mode: number): void {
  try {
    chmodSync(path, mode);
  } catch (error) {
    if (!UNCHANGEABLE_MODE_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

const listEntries = (directory: string): Dirent[] => readdirSync(directory, { withFileTypes: true });

/** Recursive. Symbolic links are skipped, since `chmod` would change their targets. */
function restrictEntry(entry: Dirent): void {
  const path = join(entry.parentPath, entry.name);
  if (entry.isFile()) setMode(path, PRIVATE_FILE_MODE);
  if (!entry.isDirectory()) return;
  setMode(path, PRIVATE_DIRECTORY_MODE);
  listEntries(path).forEach(restrictEntry);
}

function createGitignore(directory: string, patterns: readonly string[]): void {
  const path = join(directory, GITIGNORE);
  if (lstatSync(path, { throwIfNoEntry: false })) return;
  writeFileSync(path, `${patterns.join("\n")}\n`, { mode: PRIVATE_FILE_MODE, flag: "wx" });
}

/** Does nothing if the run directory ignores itself. */
export function ignoreFindingsInGit(findingsDirectory: string): void {
  const runGitignore = join(dirname(findingsDirectory), GITIGNORE);
  const isFile = lstatSync(runGitignore, { throwIfNoEntry: false })?.isFile();
  if (isFile && readFileSync(runGitignore, "utf8").trim() === IGNORE_ALL) return;
  createGitignore(findingsDirectory, FINDINGS_PATTERNS);
}

function protectFindingsDirectory(directory: string): void {
  const entries = listEntries(directory).filter(({ name }) => name !== GITIGNORE);
  const findings = entries.filter(({ name }) => FINDINGS_ENTRY.test(name));
  if (findings.length === entries.length) setMode(directory, PRIVATE_DIRECTORY_MODE);
  findings.forEach(restrictEntry);
  ignoreFindingsInGit(directory);
}

/**
 * Makes a run's files readable by their owner alone, and hides them from git. The working directory, and a directory
 * that also holds other files, keeps its mode and gets no `.gitignore`: only the run's own entries change.
 */
export function protectRunDirectory(directory: string): void {
  const entries = listEntries(directory);
  const isWorkingDirectory = realpathSync(directory) === realpathSync(".");
  if (!isWorkingDirectory && entries.every(({ name }) => RUN_ENTRY.test(name))) {
    setMode(directory, PRIVATE_DIRECTORY_MODE);
    createGitignore(directory, [IGNORE_ALL]);
  }
  for (const entry of entries) {
    if (entry.name === "run.json") restrictEntry(entry);
    if (entry.name === "findings" && entry.isDirectory()) protectFindingsDirectory(join(directory, entry.name));
  }
}
