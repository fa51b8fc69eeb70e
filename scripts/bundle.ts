// Bundles the programs into a few files. Loading the modules separately would double the time of a small job.
import { rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { lazyBuiltinsPlugin } from "./lazy-builtins.js";
import { renderNotices } from "./notices.js";

const outdir = "dist/bin";

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    cli: "scripts/cli.ts",
    worker: "scripts/worker.ts",
    "module-host": "runners/module-host.ts",
  },
  outdir,
  bundle: true,
  metafile: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  plugins: [lazyBuiltinsPlugin],
  alias: { "string-width": "./scripts/plain-width.ts" },
  // These load files of their own, or Node's modules through `require`.
  external: ["@peculiar/x509", "reflect-metadata", "cli-progress", "tinypool", "tweetnacl", "xmlbuilder2"],
});
writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, renderNotices(Object.keys(metafile.inputs)));
