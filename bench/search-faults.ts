// npm run bench:search [-- --cases 100000 --seed 1 --faults REGEX]
import { parseArgs } from "node:util";
import { fuzz } from "../scorer/fuzz/fuzz.js";
import { SEARCH_FAULTS } from "./known-bad/search/search-faults.js";
import { fromRoot, printHeader, printRow } from "./measure.js";

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    faults: { type: "string", default: "" },
  },
});

printHeader("Family", "Contract", "Fault", "First failing case", "Title");
for (const { name, contract, family, create } of SEARCH_FAULTS) {
  if (!new RegExp(values.faults).test(name)) continue;
  const settings = contract.endsWith("jwt") ? { alg: "EdDSA" } : {};
  const { findings } = await fuzz({
    ...settings,
    contract,
    runner: { create: () => create(settings) },
    sources: [fromRoot("bench/known-bad/search/exemptions.ts")],
    seed: values.seed,
    cases: Number(values.cases),
    maxFindings: 1,
    jobs: 1,
  });
  printRow(family, contract, name, findings[0]?.first.index ?? "missed", findings[0]?.title ?? "");
}
