import { defineCommand } from "../command.js";
import { contractOption, openChosenContract, settingOptions } from "../contract-choice.js";
import { createBooleanOption } from "../flags.js";
import { printResult } from "../output.js";

export const modesCommand = defineCommand(
  "modes",
  "List a contract's modes, and the features that its cases are made of",
  (yargs) =>
    yargs
      .options({
        contract: contractOption,
        ...settingOptions,
        markdown: createBooleanOption("Print Markdown tables, with the rule behind each feature"),
      })
      .example("$0 modes", "")
      .example("$0 modes --contract jwt", ""),
  async (flags) => {
    const [{ renderModesMarkdown, renderModesText }, { listAutoDetectedContracts }] = await Promise.all([
      import("../../reports/modes-list.js"),
      import("../../contracts/built-in.js"),
    ]);
    const chosen = await openChosenContract(flags);
    printResult(
      (flags.markdown ? renderModesMarkdown : renderModesText)(chosen ? [chosen] : listAutoDetectedContracts()),
    );
    return 0;
  },
);
