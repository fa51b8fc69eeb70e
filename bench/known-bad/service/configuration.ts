import type { Algorithm } from "./algorithms.js";
import type { ContractName, Options } from "./config.js";

/** A service's options, with the `trustfuzz fuzz` arguments that state the same rules. */
export interface Configuration {
  /** Includes `--contract`, unless there is a `profile`. */
  flags: string[];
  options: Options;
  /** The content of the file to pass as `--contract`, for rules that have no flag. */
  profile?: Record<string, unknown>;
}

export interface Settings extends Options {
  contract?: ContractName;
  /** The default is EdDSA, the fastest. */
  alg?: Algorithm;
  /** Null for tokens without `aud`. */
  audience?: null;
  extraFlags?: string[];
}

const toPointer = (path: string): string =>
  path.startsWith("/") ? path : `/${path.replaceAll("~", "~0").replaceAll("/", "~1")}`;

const formatCheckFlags = ({ required = [], equals = {}, scopes = [] }: Options): string[] => [
  ...required.flatMap((name) => ["--require", name]),
  ...Object.entries(equals).flatMap(([name, value]) => ["--require", `${name}=${value}`]),
  ...scopes.flatMap((word) => ["--scope", word]),
];

const listProfileChecks = ({ required = [], equals = {}, contains = {}, scopes = [] }: Options): object[] => [
  ...required.map((path) => ({ type: "present", at: toPointer(path) })),
  ...Object.entries(equals).map(([path, value]) => ({ type: "equals", at: toPointer(path), value })),
  ...Object.entries(contains).map(([path, value]) => ({ type: "contains", at: toPointer(path), value })),
  ...scopes.map((value) => ({ type: "scope", at: "/scope", value })),
];

function formatCredentialFlags({ source, name }: NonNullable<Options["credential"]>): string[] {
  if (source === "member") return ["--credential-member", name];
  return ["--credential-header", source === "cookie" ? `Cookie: ${name}=` : name];
}

const formatOtherFlags = ({ typ, maxAge, singleUse, expect = {}, jwksMaxAgeMs, credential }: Options): string[] => [
  ...(typ === undefined ? [] : ["--typ", typ]),
  ...(maxAge === undefined ? [] : ["--max-age", `${maxAge}s`]),
  ...(singleUse === undefined ? [] : ["--single-use", singleUse]),
  ...Object.entries(expect).flatMap(([id, verdict]) => ["--expect", `${id}=${verdict}`]),
  ...(jwksMaxAgeMs === undefined ? [] : ["--jwks-max-age", `${jwksMaxAgeMs / 1000}s`]),
  ...(credential === undefined ? [] : formatCredentialFlags(credential)),
];

/** Derives the flags from the options, so that the two cannot disagree. */
export function createConfiguration(settings: Settings): Configuration {
  const { contract = "jwt", alg = "EdDSA", audience, extraFlags = [], ...options } = settings;
  const flags = ["--alg", alg, ...formatOtherFlags(options), ...extraFlags];
  if (options.contains === undefined && audience === undefined)
    return { flags: ["--contract", contract, ...flags, ...formatCheckFlags(options)], options };
  const checks = listProfileChecks(options);
  return { flags, options, profile: { extends: contract, audience, ...(checks.length > 0 && { checks }) } };
}
