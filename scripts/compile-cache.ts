import { existsSync, lstatSync, mkdirSync, statSync } from "node:fs";
import { enableCompileCache } from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";

const GROUP_AND_OTHER_PERMISSIONS = 0o077;
const GROUP_AND_OTHER_WRITE_PERMISSIONS = 0o022;

/**
 * Enables Node's compile cache in the user's cache directory. Cached code is executed, so a directory that another user
 * can write to is never used, and Node's default is in the shared temporary directory.
 */
export function enablePrivateCompileCache(): void {
  const { XDG_CACHE_HOME = "", NODE_DISABLE_COMPILE_CACHE } = process.env;
  // Without POSIX user ids, as on Windows, the owner cannot be checked.
  const userId = process.geteuid?.();
  if (NODE_DISABLE_COMPILE_CACHE || userId === undefined) return;
  try {
    const parent = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(homedir(), ".cache");
    const directory = join(parent, "trustfuzz");
    // Under sudo, HOME may belong to another user, who could replace the directory.
    const { uid, mode } = statSync(existsSync(parent) ? parent : dirname(parent));
    if (!isAbsolute(parent) || uid !== userId || mode & GROUP_AND_OTHER_WRITE_PERMISSIONS) return;
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const stats = lstatSync(directory);
    if (stats.isDirectory() && stats.uid === userId && (stats.mode & GROUP_AND_OTHER_PERMISSIONS) === 0)
      enableCompileCache(directory);
  } catch {
    // A missing or read-only home directory only makes the start slower.
  }
}
