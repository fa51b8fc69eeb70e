import type { Plugin } from "esbuild";

/** An `import` of one of these reads every export, and their getters load streams, Web Crypto, workers and more. */
const MODULES_WITH_GETTERS = /^(node:)?(crypto|fs|util)$/;

/** Replaces such a module with one that reads only the exports that remain after tree shaking. */
export const lazyBuiltinsPlugin: Plugin = {
  name: "lazy-builtins",
  setup(build) {
    const namespace = "builtin";
    build.onResolve({ filter: MODULES_WITH_GETTERS }, ({ path }) => ({ path: path.replace("node:", ""), namespace }));
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: [
        `const builtin = process.getBuiltinModule("${path}");`,
        "const getExport = (name) => builtin[name];",
        "export default builtin;",
        ...Object.keys(process.getBuiltinModule(path) ?? {}).map(
          (name) => `export const ${name} = /* @__PURE__ */ getExport("${name}");`,
        ),
      ].join("\n"),
    }));
  },
};
