import { defineCommand } from "../command.js";
import { contractOption, openChosenContract, settingOptions } from "../contract-choice.js";
import { createBooleanOption } from "../flags.js";
import { printJson } from "../output.js";

export const policyCommand = defineCommand(
  "policy",
  "Print what the verifier must trust, as JSON",
  (yargs) =>
    yargs
      .options({
        contract: { ...contractOption, demandOption: true },
        ...settingOptions,
        jwks: createBooleanOption("Print only the key set that the issuer serves"),
      })
      .example("$0 policy --contract jwt --alg RS256", ""),
  async (flags) => {
    const contract = await openChosenContract(flags);
    const { createKeySetDocument } = await import("../../generators/served-key-set.js");
    printJson(contract && flags.jwks ? createKeySetDocument(contract) : contract?.context.policy);
    return 0;
  },
);
