import { listOpenInputs } from "../arbitraries/open-inputs.js";
import type { Contract } from "../generators/contract.js";
import type { AnyFeature } from "../generators/mode.js";
import { indentLines, renderTable, toTerminalText } from "./terminal.js";

const describeEffect = ({ violatedCheck, open, hasPrimer }: AnyFeature) =>
  (open ? "open" : violatedCheck ? "reject" : "accept") + (hasPrimer ? ", primed" : "");

const listModeRows = ({ name, modes }: Contract) => [
  ...modes.map((mode) => [mode.name, mode.summary + (mode.aliases ? ` (alias: ${mode.aliases.join(", ")})` : "")]),
  [name, "A mix of all of the above, which fuzz uses by default"],
];

const listOpenInputRows = ({ catalog, noun }: Contract) =>
  listOpenInputs(catalog).map(({ id, what }) => [id, `a ${noun} ${what}`]);

export const renderModesText = (contracts: readonly Contract[]): string =>
  toTerminalText([
    ...contracts.flatMap((contract) => [
      `Features of ${contract.name}`,
      ...indentLines(
        renderTable(
          contract.catalog.features.map((feature) => [
            feature.name,
            describeEffect(feature),
            `a ${contract.noun} ${feature.what}`,
          ]),
        ),
      ),
      "",
    ]),
    ...contracts.flatMap((contract) => [
      `Open inputs of ${contract.name}, which --expect ID=accept or ID=reject decides`,
      ...indentLines(renderTable(listOpenInputRows(contract))),
      "",
    ]),
    ...contracts.flatMap((contract) => [
      `Modes of ${contract.name}`,
      ...indentLines(renderTable(listModeRows(contract))),
      "",
    ]),
  ]);

function renderMarkdownTable(head: string[], rows: string[][]): string[] {
  const escapeCell = (cell: string) => cell.replace(/[\\`*<>|&]|(?<![a-z])_|_(?![a-z])/g, "\\$&");
  const body = rows.map(([name, ...cells]) => [`\`${name}\``, ...cells.map(escapeCell)]);
  return [...[head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`), ""];
}

export const renderModesMarkdown = (contracts: readonly Contract[]): string =>
  contracts
    .flatMap((contract) => [
      `## Modes of ${contract.name}\n`,
      ...renderMarkdownTable(["Mode", "Cases"], listModeRows(contract)),
      `## Open inputs of ${contract.name}\n`,
      ...renderMarkdownTable(["Id for `--expect`", "Meaning"], listOpenInputRows(contract)),
      `## Features of ${contract.name}\n`,
      ...renderMarkdownTable(
        ["Feature", "Answer", `A ${contract.noun}…`, "Rule"],
        contract.catalog.features.map((feature) => [
          feature.name,
          describeEffect(feature),
          feature.what,
          feature.clause,
        ]),
      ),
    ])
    .join("\n");
