import type { Contract, ContractSource } from "../generators/contract.js";
import { a2aCardDefinition } from "./a2a-card/a2a-contract.js";
import { atcV2Definition } from "./atc-v2.js";
import { badgeDefinition } from "./badge/badge-contract.js";
import { cardDefinition } from "./card/card-contract.js";
import type { ContractDefinition } from "./contract-definition.js";
import { eddsaJcs2022Definition } from "./eddsa-jcs-2022.js";
import { InputError } from "./input-error.js";
import { ACCESS_TOKEN_PROFILE, ID_TOKEN_PROFILE, JWT_PROFILE } from "./jwt/built-in-profiles.js";
import { defineJwtContract } from "./jwt/jwt-contract.js";
import { customJwsDefinition } from "./parts/custom-jws.js";
import { signedJsonDefinition } from "./signed-json/signed-json-contract.js";
import { vcJwtDefinition } from "./vc-jwt/vc-jwt-contract.js";

/** What a description may extend, by name. */
export const CONTRACT_DEFINITIONS: ReadonlyMap<string, ContractDefinition> = new Map([
  ["card", cardDefinition],
  ["badge", badgeDefinition],
  ...[JWT_PROFILE, ACCESS_TOKEN_PROFILE, ID_TOKEN_PROFILE].map(
    (profile) => [profile.name, defineJwtContract(profile)] as const,
  ),
  ["vc-jwt", vcJwtDefinition],
  ["a2a-card", a2aCardDefinition],
  ["eddsa-jcs-2022", eddsaJcs2022Definition],
  ["atc-v2", atcV2Definition],
  ["signed-json", signedJsonDefinition],
  ["compact-jws", customJwsDefinition],
]);

/** The names that are contracts with no profile. */
export const BUILT_IN_NAMES = [...CONTRACT_DEFINITIONS]
  .filter(([, { needsProfile }]) => !needsProfile)
  .map(([name]) => name);

/** Builds the contract for a description. `sourceName` identifies the description in errors. */
export function buildContract(source: ContractSource, sourceName = "the contract"): Contract {
  const { extends: name, key, secretFile } = source.description;
  const found = CONTRACT_DEFINITIONS.get(name);
  if (!found)
    throw new InputError(`unknown contract "${name}": use ${BUILT_IN_NAMES.join(", ")} or a profile FILE.json`);
  // A stored description is only data, and must not make us read a file.
  if ((key ?? secretFile) !== undefined)
    throw new InputError(`${sourceName} names a key file, which only a profile or a flag may`);
  return found.build(source, sourceName);
}
