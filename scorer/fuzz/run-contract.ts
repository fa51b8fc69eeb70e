import { buildContract } from "../../contracts/build-contract.js";
import { withDefaultIssuer } from "../../contracts/default-issuer.js";
import { InputError } from "../../contracts/input-error.js";
import { type ContractSettings, pickGivenSettings } from "../../corpus/contract-settings.js";
import { type ContractChoice, openContract } from "../../corpus/open-contract.js";
import type { RunState } from "../../corpus/run-state.js";
import { getStoredContract, hasSameSettings } from "../../corpus/stored-contract.js";
import type { Contract, ContractDescription } from "../../generators/contract.js";

export interface ContractOptions extends ContractSettings {
  /** A contract's name, the path of a profile, a profile's content, or a contract. */
  contract: ContractChoice | Contract;
}

const isContract = (choice: ContractChoice | Contract): choice is Contract =>
  typeof choice === "object" && typeof choice.judge === "function";

function open({ contract: choice, ...options }: ContractOptions, resumed: RunState | undefined): Contract {
  const settings = pickGivenSettings(options);
  const [given] = Object.keys(settings);
  if (isContract(choice)) {
    if (given) throw new InputError(`the setting "${given}" cannot change a contract that is built already`);
    return choice;
  }
  // A resumed run keeps the settings that are not given again.
  if (choice !== resumed?.description.extends) return openContract(choice, settings);
  return given ? openContract(resumed.description, settings) : getStoredContract(resumed);
}

/** A profile may now give null for a setting that a stored run lacks. That run keeps the default that it began with. */
function omitLaterDefaults(contract: Contract, resumed: RunState): Contract {
  const members = Object.entries(contract.description);
  const kept = members.filter(([name, value]) => value !== null || name in resumed.description);
  if (kept.length === members.length) return contract;
  return buildContract({ ...contract.source(), description: Object.fromEntries(kept) as ContractDescription });
}

/** The contract that a run signs with. A resumed run must have the one that it began with. */
export function openRunContract(
  options: ContractOptions,
  resumed: RunState | undefined,
  issuerOrigin?: string,
): Contract {
  const opened = withDefaultIssuer(open(options, resumed), issuerOrigin);
  const contract = resumed ? omitLaterDefaults(opened, resumed) : opened;
  if (resumed && !hasSameSettings(contract, resumed)) {
    throw new InputError(
      `cannot resume with another --contract or other settings: the run has ${JSON.stringify(resumed.description)}`,
    );
  }
  if (!contract.canSign) {
    throw new InputError(
      `this ${resumed ? "run" : "contract"} signs with a key of your own, which is never stored: give it with ${contract.keys.userKeyFlag}`,
    );
  }
  return contract;
}
