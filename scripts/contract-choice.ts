import { InputError } from "../contracts/input-error.js";
import type { ContractSettings } from "../corpus/contract-settings.js";
import type { Contract } from "../generators/contract.js";
import { createRepeatedOption, createStringOption } from "./flags.js";

const group = "Contract (each setting wins over a profile's):";
const ruleGroup = "Rules (what the verifier must also check):";

export const contractOption = {
  ...createStringOption("contract", "One of `trustfuzz contracts`, or a profile FILE.json"),
  group,
};

export const settingOptions = {
  alg: { ...createStringOption("alg", "HS, RS, PS or ES with 256, 384 or 512; ES256K, EdDSA or Ed25519"), group },
  key: { ...createStringOption("key", "A private key file (PEM or JWK) that signs in place of the test key"), group },
  kid: { ...createStringOption("kid", "The name of the signing key"), group },
  "secret-file": {
    ...createStringOption("secret-file", "A file with the HMAC secret that signs in place of the test secret"),
    group,
  },
  issuer: { ...createStringOption("issuer", "The issuer that the verifier expects"), group },
  audience: { ...createStringOption("audience", "The audience that the verifier expects"), group },
  leeway: { ...createStringOption("leeway", "For this long past a bound, either answer passes (default: 5m)"), group },
  skip: {
    ...createStringOption("skip", "Checks or features that the verifier does not claim, separated by commas"),
    group,
  },
  reading: { ...createStringOption("reading", "For a2a-card: spec, pruned or as-served"), group },
  require: { ...createRepeatedOption("NAME: the claim is present. NAME=VALUE: it has that value"), group: ruleGroup },
  scope: { ...createRepeatedOption("A word that the scope claim holds"), group: ruleGroup },
  typ: { ...createStringOption("typ", "The type in the header, such as at+jwt"), group: ruleGroup },
  "max-age": { ...createStringOption("max-age", "The maximum time since iat"), group: ruleGroup },
  "single-use": {
    ...createStringOption("single-use", "A claim, such as jti, whose values are accepted once"),
    group: ruleGroup,
  },
  expect: { ...createRepeatedOption("ID=accept or ID=reject: decides an open input"), group: ruleGroup },
} as const;

type RepeatedFlag = "require" | "scope" | "expect";
type SettingFlags = Record<Exclude<keyof typeof settingOptions, RepeatedFlag>, string | undefined> &
  Record<RepeatedFlag, string[] | undefined>;

function parseExpectation(text: string): [id: string, verdict: string] {
  const [, id, verdict] = /^(.+)=(accept|reject)$/.exec(text) ?? [];
  if (!id || !verdict) throw new InputError(`--expect needs ID=accept or ID=reject, not "${text}"`);
  return [id, verdict];
}

export function getSettings(flags: SettingFlags): ContractSettings {
  const { alg, key, kid, issuer, audience, leeway, skip, reading, require, scope, typ, expect } = flags;
  return {
    ...{ alg, key, kid, issuer, audience, leeway, reading, require, scope, typ },
    skip: skip?.split(","),
    secretFile: flags["secret-file"],
    maxAge: flags["max-age"],
    singleUse: flags["single-use"],
    expect: expect && Object.fromEntries(expect.map(parseExpectation)),
  };
}

export type ContractFlags = SettingFlags & { contract: string | undefined };

/** The contract that the flags select. `implied` is the default if `--contract` is absent. */
export async function openChosenContract(flags: ContractFlags, implied?: string): Promise<Contract | undefined> {
  const settings = getSettings(flags);
  const choice = flags.contract ?? implied;
  if (choice !== undefined) return (await import("../corpus/open-contract.js")).openContract(choice, settings);
  const given = Object.keys(settingOptions).find((name) => flags[name as keyof SettingFlags] !== undefined);
  if (given) throw new InputError(`--${given} goes with --contract`);
  return undefined;
}
