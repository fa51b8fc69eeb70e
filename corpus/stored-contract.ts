import { hash } from "node:crypto";
import memoize from "memoize";
import stringify from "safe-stable-stringify";
import { buildContract } from "../contracts/build-contract.js";
import type { Contract, ContractDescription, Deployment } from "../generators/contract.js";

interface Described {
  description: ContractDescription;
}

/** Equal for two runs, findings or contracts exactly when they have the same contract and settings. */
export const getSettingsKey = ({ description }: Described): string =>
  hash("sha256", stringify(description)).slice(0, 16);

export const hasSameSettings = (a: Described, b: Described): boolean => getSettingsKey(a) === getSettingsKey(b);

/** The flags of a run that change its cases. */
interface RunFlags {
  wallClock: boolean;
  deployment?: Deployment | undefined;
}

/** The same contract under `flags`. */
export function withRunFlags(contract: Contract, { wallClock, deployment }: RunFlags): Contract {
  const source = contract.source();
  return wallClock === !!source.usesSystemClock && deployment === source.deployment
    ? contract
    : buildContract({ ...source, usesSystemClock: wallClock, deployment });
}

type Stored = Described & { flags?: RunFlags };

/** The contract of a stored run or finding. It cannot sign if the run had a user's key. */
export const getStoredContract: (stored: Stored) => Contract = memoize(
  ({ description, flags }: Stored) =>
    buildContract({ description, usesSystemClock: flags?.wallClock, deployment: flags?.deployment }),
  { cacheKey: ([stored]) => stringify([getSettingsKey(stored), !!stored.flags?.wallClock, stored.flags?.deployment]) },
);
