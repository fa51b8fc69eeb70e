import { isDeepStrictEqual } from "node:util";
import type { Contract, ContractDescription } from "../generators/contract.js";
import { findModes } from "../generators/mode.js";
import type { JsonObject } from "../oracles/json/value.js";
import { getBadgeContract, isBadgeDocument } from "./badge/badge-contract.js";
import { getCardContract, isCardDocument } from "./card/card-contract.js";
import { InputError } from "./input-error.js";

/** The contracts that are detected from a mode name or a file's members, without `--contract`. Built on demand. */
const AUTO_DETECTED = [
  { name: "card", getContract: getCardContract, matchesDocument: isCardDocument },
  { name: "badge", getContract: getBadgeContract, matchesDocument: isBadgeDocument },
];

export const listAutoDetectedContracts = (): Contract[] => AUTO_DETECTED.map(({ getContract }) => getContract());

/** A contract that can be detected from a mode name or a directory layout is not stored. */
export const isAutoDetected = (description: ContractDescription): boolean =>
  AUTO_DETECTED.some(({ name }) => isDeepStrictEqual(description, { extends: name }));

/** Undefined unless the members of `document` match exactly one contract. */
export function findContractByDocument(document: JsonObject): Contract | undefined {
  const [match, another] = AUTO_DETECTED.filter(({ matchesDocument }) => matchesDocument(document));
  return another ? undefined : match?.getContract();
}

export function findContractByMode(mode: string): Contract {
  // A contract whose name begins the mode's name is tried first, so that no other is built.
  for (const { getContract } of [...AUTO_DETECTED.filter(({ name }) => mode.startsWith(name)), ...AUTO_DETECTED])
    if (findModes(getContract(), mode).length > 0) return getContract();
  const known = listAutoDetectedContracts()
    .flatMap((item) => [...item.modes, item])
    .map((item) => item.name);
  throw new InputError(
    `unknown mode "${mode}": use one of ${known.join(", ")}, or name another contract with --contract`,
  );
}
