import { chmodSync, chownSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTempDirectory, runCli } from "../support/cli.js";

const OTHER_USER_ID = 65_534;

const runGenerate = (cacheHome, env) =>
  runCli(["generate", "--seed", "1"], {
    env: { XDG_CACHE_HOME: cacheHome, NODE_COMPILE_CACHE: undefined, NODE_DISABLE_COMPILE_CACHE: undefined, ...env },
  });
const listFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

describe.skipIf(process.platform === "win32")("the compile cache", () => {
  test("is private to the user, and does not change the output", async () => {
    const cacheHome = createTempDirectory();
    const [cold, warm] = [await runGenerate(cacheHome), await runGenerate(cacheHome)];
    expect(cold.code).toBe(0);
    expect(warm).toEqual(cold);
    expect(statSync(join(cacheHome, "trustfuzz")).mode & 0o777).toBe(0o700);
    expect(listFiles(cacheHome).length).toBeGreaterThan(0);
  });

  test.for([
    ["is writable by others", (directory) => chmodSync(directory, 0o777)],
    ["is in a directory that is writable by others", (directory) => chmodSync(join(directory, ".."), 0o777)],
    ...(process.geteuid?.() === 0
      ? [["belongs to another user", (directory) => chownSync(directory, OTHER_USER_ID, OTHER_USER_ID)]]
      : []),
  ])("is not used if its directory %s", async ([, changeDirectory]) => {
    const cacheHome = createTempDirectory();
    mkdirSync(join(cacheHome, "trustfuzz"), 0o700);
    changeDirectory(join(cacheHome, "trustfuzz"));
    expect((await runGenerate(cacheHome)).code).toBe(0);
    expect(listFiles(cacheHome)).toEqual([]);
  });

  test("does not follow a symbolic link", async () => {
    const [cacheHome, target] = [createTempDirectory(), createTempDirectory()];
    symlinkSync(target, join(cacheHome, "trustfuzz"));
    expect((await runGenerate(cacheHome)).code).toBe(0);
    expect(readdirSync(target)).toEqual([]);
  });

  test("is optional, so a directory that cannot be created is no error", async () => {
    const cacheHome = createTempDirectory();
    writeFileSync(join(cacheHome, "trustfuzz"), "");
    expect(await runGenerate(cacheHome)).toMatchObject({ code: 0, stderr: "" });
  });

  test("is disabled by NODE_DISABLE_COMPILE_CACHE", async () => {
    const cacheHome = createTempDirectory();
    expect((await runGenerate(cacheHome, { NODE_DISABLE_COMPILE_CACHE: "1" })).code).toBe(0);
    expect(readdirSync(cacheHome)).toEqual([]);
  });
});
