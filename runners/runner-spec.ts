import * as v from "valibot";
import type { VerifierFunction } from "../oracles/policy.js";

export const MAX_OVERLAP = 128;

/** The key server that any kind of runner can have beside it. */
export interface IssuerSpec {
  /** `PORT` or `HOST:PORT`. */
  serveIssuer?: string | number | undefined;
  issuerTls?: boolean | undefined;
  /** How long the verifier caches the key set, as a duration such as `10m`. */
  jwksMaxAge?: string | undefined;
}

export interface ModuleSpec {
  module: string;
  /** Sets `Date.now()` and `new Date()` in the module's process to the case's clock. */
  fakeClock?: boolean | undefined;
  /** Keeps this many calls to one instance in flight, to find races. */
  overlap?: number | undefined;
}

export interface StreamSpec {
  stream: string;
}

export interface CommandSpec {
  verifier: string;
  /** If set, the exit code is the answer: 0 accepts, these codes reject, and any other is a crash. */
  rejectExit?: readonly number[] | undefined;
}

export interface UrlSpec {
  url: string;
  headers?: Readonly<Record<string, string>> | undefined;
  /** By default GET when the credential is in a header, and otherwise POST. */
  method?: string | undefined;
  /** The header that carries the credential, and its scheme: `Authorization: Bearer`. */
  credentialHeader?: string | undefined;
  /** The member of a JSON body that carries the credential as a string. It is a name or a JSON Pointer. */
  credentialMember?: string | undefined;
  /** Like `credentialMember`, for a JSON credential that is embedded unquoted. */
  credentialObject?: string | undefined;
  /** The rest of the JSON body, as text. */
  body?: string | undefined;
  acceptStatus?: readonly number[] | undefined;
  rejectStatus?: readonly number[] | undefined;
  /** The member of the response that holds the verdict. It is a name or a JSON Pointer. */
  verdictMember?: string | undefined;
  acceptValue?: readonly string[] | undefined;
  rejectValue?: readonly string[] | undefined;
  /** The member of an accepting response that holds the claims. It is a name or a JSON Pointer, or `/` for the body. */
  claimsMember?: string | undefined;
  /** The shell command that runs the service in the foreground. */
  start?: string | undefined;
}

/** Runs in this thread, so a hang or an exit ends the run. `create` is called once per instance. */
export interface FunctionSpec {
  create: () => VerifierFunction;
}

/** How to reach a verifier. Each member is named after its flag. */
export type RunnerSpec = (ModuleSpec | StreamSpec | CommandSpec | UrlSpec | FunctionSpec) & IssuerSpec;

const text = v.optional(v.string());
const texts = v.optional(v.pipe(v.array(v.string()), v.nonEmpty()));
const codes = v.optional(v.pipe(v.array(v.pipe(v.number(), v.integer())), v.nonEmpty()));

const createSpecSchema = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject({
    ...entries,
    serveIssuer: v.optional(v.union([v.string(), v.number()])),
    issuerTls: v.optional(v.boolean()),
    jwksMaxAge: text,
  });

const specSchema = v.union([
  createSpecSchema({
    module: v.string(),
    fakeClock: v.optional(v.boolean()),
    overlap: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_OVERLAP))),
  }),
  createSpecSchema({ stream: v.string() }),
  createSpecSchema({ verifier: v.string(), rejectExit: codes }),
  createSpecSchema({
    url: v.string(),
    headers: v.optional(v.record(v.string(), v.string())),
    method: text,
    credentialHeader: text,
    credentialMember: text,
    credentialObject: text,
    body: text,
    acceptStatus: codes,
    rejectStatus: codes,
    verdictMember: text,
    acceptValue: texts,
    rejectValue: texts,
    claimsMember: text,
    start: text,
  }),
  createSpecSchema({ create: v.function() }),
]);

/** Checks the library's `runner` option. The message is fixed, because a wrong value may be a secret. */
export const runnerSchema = v.custom(
  (value) => typeof value === "function" || v.is(specSchema, value),
  "a runner is a function, {module}, {stream}, {verifier}, {url, headers} or {create}, with only that runner's options",
);
