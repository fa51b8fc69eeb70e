import { InputError } from "../contracts/input-error.js";
import { type IssuerSpec, MAX_OVERLAP, type RunnerSpec } from "../runners/runner-spec.js";
import { createBooleanOption, createIntegerOption, createStringOption, createValueOption } from "./flags.js";

const group = "Runner (how to reach your verifier; choose one):";
const httpGroup = "With --url:";

const createNumberListOption = (name: string, describe: string) =>
  createValueOption(name, describe, "whole numbers separated by commas", (value) =>
    /^\d{1,3}(, ?\d{1,3})*$/.test(value) ? value.split(",").map(Number) : undefined,
  );

const createStringListOption = (name: string, describe: string) =>
  createValueOption(name, describe, "values separated by commas", (value) => (value ? value.split(",") : undefined));

const addToUrlGroup = <Option extends object>(option: Option) => ({ ...option, group: httpGroup });

export const runnerOptions = {
  module: {
    ...createStringOption(
      "module",
      "A JavaScript or TypeScript file whose default export is (input, context) => answer",
    ),
    group,
  },
  stream: { ...createStringOption("stream", "A long-lived command that speaks JSON Lines"), group },
  verifier: {
    ...createStringOption("verifier", "A command that is run for each case, as CMD <dir>/case.json --json"),
    group,
  },
  url: { ...createStringOption("url", "A URL that each case is sent to"), group },
  "fake-clock": {
    ...createBooleanOption("With --module: set Date, Temporal.Now and the like to the case's clock"),
    group,
  },
  overlap: {
    ...createIntegerOption(
      "overlap",
      "With --module: keep this many calls in flight, to find races (default: 1)",
      MAX_OVERLAP,
    ),
    group,
  },
  "reject-exit": {
    ...createNumberListOption(
      "reject-exit",
      "With --verifier: judge by the exit code alone. 0 accepts, and these reject",
    ),
    group,
  },
  header: addToUrlGroup({
    type: "string",
    array: true,
    nargs: 1,
    describe: '"Name: value". It is never stored',
  } as const),
  "credential-header": addToUrlGroup(
    createStringOption("credential-header", 'Send the credential in this header, such as "Authorization: Bearer"'),
  ),
  "credential-member": addToUrlGroup(
    createStringOption("credential-member", "Send it as a string in this member of a JSON body"),
  ),
  "credential-object": addToUrlGroup(
    createStringOption("credential-object", "Embed a JSON credential in this member of a JSON body"),
  ),
  body: addToUrlGroup(createStringOption("body", "The rest of the JSON body. It is never stored")),
  method: addToUrlGroup(createStringOption("method", "The HTTP method (default: POST, or GET when there is no body)")),
  "reject-status": addToUrlGroup(
    createNumberListOption("reject-status", "Judge by the status: these reject, such as 400,401,403"),
  ),
  "accept-status": addToUrlGroup(createNumberListOption("accept-status", "The statuses that accept (default: 200)")),
  "verdict-member": addToUrlGroup(createStringOption("verdict-member", "Judge by this member of the response")),
  "accept-value": addToUrlGroup(
    createStringListOption("accept-value", "The member's values that accept (default: true)"),
  ),
  "reject-value": addToUrlGroup(
    createStringListOption("reject-value", "The member's values that reject (default: false)"),
  ),
  "claims-member": addToUrlGroup(
    createStringOption(
      "claims-member",
      "Compare the claims in this member of the response with the token's; / is the body",
    ),
  ),
  start: addToUrlGroup(
    createStringOption("start", "A command that runs the service. It is run again whenever it exits"),
  ),
} as const;

const issuerGroup = "Issuer (a key server for the verifier):";

export const issuerTlsOption = createBooleanOption("Serve HTTPS, under a CA that is made for the purpose");

export const issuerOptions = {
  "serve-issuer": {
    ...createStringOption("serve-issuer", "[HOST:]PORT: serve discovery and the key set there, as the default issuer"),
    group: issuerGroup,
  },
  "issuer-tls": { ...issuerTlsOption, group: issuerGroup },
  "jwks-max-age": {
    ...createStringOption(
      "jwks-max-age",
      "How long the verifier caches the key set. Rotation and outages are then tried",
    ),
    group: issuerGroup,
  },
} as const;

export const getIssuerSpec = (flags: {
  "serve-issuer": string | undefined;
  "issuer-tls": boolean | undefined;
  "jwks-max-age": string | undefined;
}): IssuerSpec => ({
  serveIssuer: flags["serve-issuer"],
  issuerTls: flags["issuer-tls"],
  jwksMaxAge: flags["jwks-max-age"],
});

const KINDS = ["module", "stream", "verifier", "url"] as const;

type FlagName = keyof typeof runnerOptions;
type RunnerFlags = Record<Exclude<FlagName, "header">, unknown> & { header: string[] | undefined };

/** The runner that each flag applies to. */
const OWNERS: Partial<Record<FlagName, (typeof KINDS)[number]>> = {
  module: "module",
  "fake-clock": "module",
  overlap: "module",
  stream: "stream",
  verifier: "verifier",
  "reject-exit": "verifier",
};

/** Each flag that is given becomes the member of the same name. */
export function getRunnerSpec(flags: RunnerFlags): RunnerSpec | undefined {
  const kinds = KINDS.filter((kind) => flags[kind] !== undefined);
  if (kinds.length > 1)
    throw new InputError(`choose one runner, not ${kinds.map((kind) => `--${kind}`).join(" and ")}`);
  const given = (Object.keys(runnerOptions) as FlagName[]).filter((name) => flags[name] !== undefined);
  const members = given.map((name) => {
    const owner = OWNERS[name] ?? "url";
    if (owner !== kinds[0]) throw new InputError(`--${name} goes with --${owner}`);
    if (name === "header") return ["headers", parseHeaders(flags.header ?? [])];
    return [name.replace(/-(\w)/, (_, letter: string) => letter.toUpperCase()), flags[name]];
  });
  return kinds.length === 0 ? undefined : Object.fromEntries(members);
}

/** Values under one name are joined, as RFC 9110 section 5.3 allows. No message repeats a header, which may be a secret. */
function parseHeaders(lines: readonly string[]): Record<string, string> {
  const headers = new Map<string, [name: string, value: string]>();
  for (const line of lines) {
    const colon = line.indexOf(":");
    if (colon < 1) throw new InputError('--header needs the form "Name: value"');
    const [name, value] = [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    const key = name.toLowerCase();
    const earlier = headers.get(key)?.[1];
    headers.set(key, [name, earlier === undefined ? value : `${earlier}${key === "cookie" ? ";" : ","} ${value}`]);
  }
  return Object.fromEntries(headers.values());
}
