import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { buildContract, CONTRACT_DEFINITIONS } from "../contracts/build-contract.js";
import { InputError } from "../contracts/input-error.js";
import { parseWithSchema } from "../contracts/parse-with-schema.js";
import { parseSkipList } from "../contracts/settings.js";
import type { Contract, ContractDescription } from "../generators/contract.js";
import type { JsonObject } from "../oracles/json/value.js";
import { isObject, isString } from "../oracles/json/value.js";
import { type ContractSettings, pickGivenSettings } from "./contract-settings.js";
import { readJsonFile } from "./files.js";
import { mergeSettings } from "./rule-settings.js";
import { readUserKey } from "./user-key.js";

/** A built-in contract's name, the path of a profile, or a profile's content. */
export type ContractChoice = string | ContractDescription;

function readProfile(path: string): JsonObject {
  const profile = readJsonFile(path);
  if (!isObject(profile) || !isString(profile.extends)) {
    throw new InputError(
      `${path} is no profile: it needs an object whose "extends" is one of ${[...CONTRACT_DEFINITIONS.keys()].join(", ")}`,
    );
  }
  // These paths are relative to the profile.
  for (const name of ["key", "secretFile"]) {
    const keyPath = profile[name];
    if (isString(keyPath)) profile[name] = resolve(dirname(path), keyPath);
  }
  return profile;
}

export const isProfilePath = (choice: string) =>
  !CONTRACT_DEFINITIONS.has(choice) && (/[./]/.test(choice) || existsSync(choice));

/** Merges `settings` into `choice`, reads the files that they reference, and builds the contract. */
export function openContract(choice: ContractChoice, settings: ContractSettings = {}): Contract {
  const path = isString(choice) && isProfilePath(choice) ? choice : undefined;
  const profile = path !== undefined ? readProfile(path) : isString(choice) ? { extends: choice } : choice;
  const joined = mergeSettings(profile, pickGivenSettings(settings));
  const sourceName = path === undefined ? `the ${profile.extends} contract` : `the profile ${path}`;
  const base = CONTRACT_DEFINITIONS.get(String(profile.extends));
  const userKey = readUserKey(joined);
  // In a contract without key ids, `kid` only selects the key of a JWKS.
  if (userKey?.isFromKeySet && !base?.members.includes("kid")) delete joined.kid;
  if (base) parseWithSchema(base.schema, joined, sourceName);

  const { key: _key, secretFile: _secretFile, skip, expect, $schema: _, ...rest } = joined;
  const description = (base?.normalize?.(rest, sourceName) ?? rest) as ContractDescription;
  const skipped = parseSkipList(skip as string[] | undefined).sort();
  if (skipped.length > 0) description.skip = skipped;
  // Sorted, so that the order of the flags does not change the description.
  const verdicts = Object.entries(expect ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  if (verdicts.length > 0) description.expect = Object.fromEntries(verdicts);
  if (!userKey) return buildContract({ description }, sourceName);
  const { privateKey, publicKey, kid } = userKey;
  description.trustedKey = publicKey;
  if (kid !== undefined && base?.members.includes("kid")) description.kid ??= kid;
  return buildContract({ description, privateKey }, sourceName);
}
