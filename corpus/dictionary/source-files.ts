import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire, findPackageJSON, isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";

export interface SourceFile {
  text: string;
  isDependency: boolean;
}

const MAX_FILE_BYTES = 2 ** 20;
const MAX_TOTAL_BYTES = 4 * 2 ** 20;
export const SOURCE_LIMITS = "1 MiB a file and 4 MiB in all";

const DEPENDENCY_DIRECTORY = /^(?:node_modules|vendor|site-packages|venv)$/;
const ENVIRONMENT_FILE = /^\.env|\.env$/i;
/** In a directory: hidden entries, keys, lock files, source maps, type declarations and prose. */
const SKIPPED_ENTRY = /^\.|^licen[cs]e|\.(?:pem|key|jwks?|lock|sum|map|d\.[cm]?ts|md|txt)$|-lock\.(?:json|yaml)$/i;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

/** The result of `read`, or undefined if the file is missing or unreadable, or the specifier does not resolve. */
function tryRead<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error && "code" in error) return undefined;
    throw error;
  }
}

/** The file that `specifier` names in the module `importer`, or its package's directory if only `import` resolves it. */
function resolveImport(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  const file = tryRead(() => createRequire(importer).resolve(specifier));
  if (file !== undefined || /^[./#]|:/.test(specifier)) return file;
  const manifest = tryRead(() => findPackageJSON(specifier, importer));
  return manifest && dirname(manifest);
}

/**
 * Reads the text files under `paths`, and the imports of each path that is a file, with the user's own files first.
 * `oversizedCount` is the number of files that the size limits excluded.
 */
export function readSourceFiles(paths: readonly string[]): { files: SourceFile[]; oversizedCount: number } {
  type Entry = { path: string; followsImports: boolean };
  const own: Entry[] = paths.map((path) => ({ path: resolve(path), followsImports: true }));
  const dependencies: Entry[] = [];
  const visited = new Set<string>();
  const files: SourceFile[] = [];
  let totalBytes = 0;
  let oversizedCount = 0;

  function visit({ path, followsImports }: Entry, isDependency: boolean): void {
    const realPath = tryRead(() => realpathSync(path));
    if (realPath === undefined || visited.has(realPath)) return;
    visited.add(realPath);
    const stats = tryRead(() => statSync(realPath));
    if (stats?.isDirectory()) {
      const entries = tryRead(() => readdirSync(realPath, { withFileTypes: true })) ?? [];
      const names = entries.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => name);
      for (const name of names.filter((name) => !SKIPPED_ENTRY.test(name)).sort()) {
        const queue = isDependency || DEPENDENCY_DIRECTORY.test(name) ? dependencies : own;
        queue.push({ path: join(realPath, name), followsImports: false });
      }
    }
    if (!stats?.isFile() || [path, realPath].some((name) => ENVIRONMENT_FILE.test(basename(name)))) return;
    if (stats.size > MAX_FILE_BYTES || totalBytes + stats.size > MAX_TOTAL_BYTES) {
      oversizedCount++;
      return;
    }
    const bytes = tryRead(() => readFileSync(realPath));
    if (!bytes || bytes.includes(0)) return;
    totalBytes += bytes.length;
    const text = bytes.toString();
    files.push({ text, isDependency });
    for (const [, specifier = ""] of followsImports ? text.matchAll(IMPORT) : []) {
      const imported = resolveImport(specifier, realPath);
      const queue = isDependency || imported?.includes("node_modules") ? dependencies : own;
      if (imported) queue.push({ path: imported, followsImports });
    }
  }

  // Both queues grow while they are read.
  for (const entry of own) visit(entry, false);
  for (const entry of dependencies) visit(entry, true);
  return { files, oversizedCount };
}
