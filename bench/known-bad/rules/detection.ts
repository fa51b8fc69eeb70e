import { fuzz } from "../../../scorer/fuzz/fuzz.js";
import { listFindingGroups } from "../../../scorer/report/report.js";
import { printHeader, printRow } from "../../measure.js";
import { KNOWN_BAD_RULES } from "./rule-faults.js";

/** Prints one row for each known-bad verifier of an application's rules whose name matches `pattern`. */
export async function printRuleDetection(cases: number, seed: string, pattern: RegExp): Promise<void> {
  printHeader("Fault", "Cases to first failure", "Findings", "Features");
  for (const { name, profile, create } of KNOWN_BAD_RULES.filter((fault) => pattern.test(fault.name))) {
    const report = await fuzz({ contract: profile, runner: { create }, seed, cases, jobs: 1 });
    const { findings } = report;
    printRow(
      name,
      findings.length > 0 ? 1 + Math.min(...findings.map(({ first }) => first.index)) : "missed",
      listFindingGroups(report).length,
      findings.map(({ features }) => features.join(" + ")).join(", "),
    );
  }
}
