import { defineCommand } from "../command.js";
import { json } from "../flags.js";
import { printJson, printResult } from "../output.js";

export const contractsCommand = defineCommand(
  "contracts",
  "List the contracts, each with its checks",
  (yargs) => yargs.options({ json }).example("$0 contracts", ""),
  async (flags) => {
    const { CONTRACT_DEFINITIONS, buildContract } = await import("../../contracts/build-contract.js");
    const rows = [...CONTRACT_DEFINITIONS].map(([name, { summary, needsProfile = false }]) => ({
      name,
      summary,
      needsProfile,
      checks: needsProfile ? [] : buildContract({ description: { extends: name } }).checks,
    }));
    if (flags.json) printJson(rows);
    else {
      const describeChecks = ({ name, needsProfile, checks }: (typeof rows)[number]) =>
        needsProfile ? `use a profile with "extends": "${name}"` : `checks: ${checks.join(", ")}`;
      printResult(
        rows.map((row) => `${row.name.padEnd(20)}${row.summary}\n${" ".repeat(20)}${describeChecks(row)}\n`).join(""),
      );
    }
    return 0;
  },
);
