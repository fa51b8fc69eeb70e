import { once } from "node:events";
import { DEFAULT_RUN_DIRECTORY } from "../../corpus/private-directory.js";
import { defineCommand } from "../command.js";
import { contractOption, openChosenContract, settingOptions } from "../contract-choice.js";
import * as flag from "../flags.js";
import { printResult } from "../output.js";
import { issuerTlsOption } from "../runner-choice.js";

export const issuerCommand = defineCommand(
  "issuer",
  "Serve discovery and the key set, until Ctrl-C",
  (yargs) =>
    yargs
      .options({
        port: { ...flag.createStringOption("port", "[HOST:]PORT (default host: 127.0.0.1)"), demandOption: true },
        "issuer-tls": issuerTlsOption,
        out: flag.createStringOption("out", "The run directory, which keeps the TLS files (default: .trustfuzz)"),
        contract: contractOption,
        ...settingOptions,
      })
      .example("$0 issuer --port 9400 --contract oauth-access-token", ""),
  async (flags) => {
    const [{ Issuer }, { withDefaultIssuer }, { toTerminalText }] = await Promise.all([
      import("../../runners/issuer/issuer.js"),
      import("../../contracts/default-issuer.js"),
      import("../../reports/terminal.js"),
    ]);
    const contract = await openChosenContract(flags, "jwt");
    const spec = { serveIssuer: flags.port, issuerTls: flags["issuer-tls"] };
    using issuer = await Issuer.listen(spec, flags.out ?? DEFAULT_RUN_DIRECTORY, false);
    if (!issuer || !contract) return 2;
    issuer.contract = withDefaultIssuer(contract, issuer.origin);
    const { alg, issuer: name = issuer.origin } = issuer.contract.context.policy;
    const lines = [
      `Issuer: ${name}`,
      `Keys:   ${issuer.keySetUrl} (${alg})`,
      ...(issuer.caFile ? [`CA:     ${issuer.caFile}`] : []),
    ];
    const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
    printResult(toTerminalText(lines));
    await stopped;
    return 0;
  },
);
