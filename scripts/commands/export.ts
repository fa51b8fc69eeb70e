import { InputError } from "../../contracts/input-error.js";
import type { ShareableFinding } from "../../scorer/shareable/shareable-finding.js";
import { defineCommand } from "../command.js";
import * as flag from "../flags.js";
import { printJson, printNotice, printResult } from "../output.js";

/** An issue can describe a fault without its input. A vector cannot. */
function getSkipReason(finding: ShareableFinding, needsInput: boolean): string | undefined {
  const { edited, withheld, delivery } = finding;
  if (edited) return "its input has changed since it was saved, and may no longer show the fault";
  if (withheld && needsInput) return `${withheld}; test it with \`trustfuzz replay\``;
  const needsService = delivery?.fields ?? delivery?.keySet ?? delivery?.untrustedPath;
  if (needsInput && (needsService !== undefined || finding.features.includes("removed-key")))
    return "it depends on the HTTP request or the issuer, which a vector does not hold; test it with `trustfuzz replay`";
  return undefined;
}

export const exportCommand = defineCommand(
  "export <paths..>",
  "Print findings as issues for the verifier's maintainer, or as vectors for a regression test",
  (yargs) =>
    yargs
      .positional("paths", flag.findingPaths)
      .options({
        as: { ...flag.createChoiceOption("as", "The form to print", ["markdown", "vectors"]), demandOption: true },
      })
      .example("$0 export .trustfuzz/findings/0123456789ab --as markdown", "")
      .example("$0 export .trustfuzz --as vectors > vectors.json", ""),
  async ({ paths, as }) => {
    const [
      { readNamedFindings },
      { toShareableFinding },
      { sortWorstFirst },
      { toVector },
      views,
      { groupByRunAndCause },
    ] = await Promise.all([
      import("../../corpus/finding-store.js"),
      import("../../scorer/shareable/shareable-finding.js"),
      import("../../scorer/severity.js"),
      import("../../scorer/vectors.js"),
      import("../../reports/export.js"),
      import("../../scorer/report/shared-causes.js"),
    ]);
    // A fixed finding is still a good regression test, but it is no issue to file.
    const selected = readNamedFindings(paths).filter(({ status }) => as === "vectors" || status !== "fixed");
    if (selected.length === 0) throw new InputError("these findings are all fixed, so there is no issue to file");

    const findings = sortWorstFirst(selected.map(toShareableFinding)).filter((finding) => {
      const reason = getSkipReason(finding, as === "vectors");
      if (reason) printNotice(`trustfuzz: ${finding.path} is not exported: ${reason}`);
      return !reason;
    });
    // An empty array would make a regression test pass.
    if (findings.length === 0) return 2;
    if (as === "vectors") printJson(findings.map(toVector));
    else printResult(views.renderMarkdownIssues(groupByRunAndCause(findings)));
    return findings.length < selected.length ? 2 : 0;
  },
);
