// npm run bench:services [-- NAME... --cases N --seed S]
import { listFindingGroups } from "../scorer/report/report.js";
import { fromRoot, printHeader, printRow } from "./measure.js";
import { fuzzService, getServicesDirectory } from "./services/fuzz-service.js";
import { SERVICES } from "./services/table.js";
import { getVersion, install } from "./third-party/install.js";
import { parseOptions } from "./third-party/options.js";
import { resetOutputDirectory } from "./third-party/output-directory.js";

const { selected, cases, seed } = parseOptions(SERVICES, "service");
const root = fromRoot("");
install(selected, getServicesDirectory(root));

printHeader("Service", "Version", "Contract", "Settings", "Findings", "Kinds and features");
for (const service of selected) {
  const out = resetOutputDirectory(".trustfuzz/services", service.name);
  const report = fuzzService(service, { root, cases, seed, out });
  printRow(
    service.name,
    getVersion(service, getServicesDirectory(root)),
    `${service.contract} ${service.alg}`,
    service.flags.join(" "),
    listFindingGroups(report).length,
    report.findings.map(({ kind, features }) => `${kind} ${features.join("+")}`).join(", "),
  );
}
console.log("\nThe findings are in .trustfuzz/services, a directory for each service.");
