// npm run bench:libraries [-- NAME... --cases N --seed S]
import { fuzzLibrary, getLibrariesDirectory } from "./libraries/fuzz-library.js";
import { LIBRARIES } from "./libraries/table.js";
import { fromRoot, printHeader, printRow } from "./measure.js";
import { getVersion, install } from "./third-party/install.js";
import { parseOptions } from "./third-party/options.js";
import { resetOutputDirectory } from "./third-party/output-directory.js";

const { selected, cases, seed } = parseOptions(LIBRARIES, "library");
const root = fromRoot("");
install(selected, getLibrariesDirectory(root));

printHeader("Library", "Version", "Contract", "Skipped", "Findings", "Kinds and features");
for (const library of selected) {
  const out = resetOutputDirectory(".trustfuzz/libraries", library.name);
  const { findings } = fuzzLibrary(library, { root, cases, seed, out });
  printRow(
    library.name,
    getVersion(library, getLibrariesDirectory(root)),
    [library.contract, library.alg].join(" ").trim(),
    library.skip?.join(", ") ?? "",
    findings.length,
    findings.map(({ kind, features }) => `${kind} ${features.join("+")}`).join(", "),
  );
}
console.log("\nThe findings are in .trustfuzz/libraries, a directory for each library.");
