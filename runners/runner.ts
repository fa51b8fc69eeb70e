import type { Contract } from "../generators/contract.js";
import type { Sequence, VerifierRequest } from "../generators/request.js";
import type { JsonObject } from "../oracles/json/value.js";
import type { Redact } from "./redaction/redactor.js";

export type { RunnerSpec } from "./runner-spec.js";

/** The verifier gave no usable answer. Both strings are redacted. */
export interface RunnerError {
  kind: "crash" | "timeout" | "bad-answer";
  /** Completes "the verifier …". */
  message: string;
  /** The end of what it wrote to stderr. */
  stderr?: string;
  /** The cost of each occurrence: a full timeout, or a new process or connection. */
  cost?: "wait" | "restart";
  /** The process of a `--start` service has ended. */
  endsService?: boolean;
}

/** The calls that were in flight together with a request, split by whether they started before it. */
export interface Overlap {
  before: VerifierRequest[];
  after: VerifierRequest[];
}

export type Outcome = (
  | { answer: JsonObject }
  | { error: RunnerError }
  /** Why the transport cannot send the case unchanged. Such a case neither passes nor fails. */
  | { leftOut: string }
) & {
  /** The answers to the setup requests, in order. Absent if there were none. */
  setupAnswers?: readonly JsonObject[];
  /** A timeout or a lost connection, after which a retry was answered. */
  stall?: RunnerError;
  /** The verifier may have received the request before, in an attempt that failed. */
  wasResent?: boolean;
  /** The verifier has requested the untrusted URL that the input names. */
  fetchedUntrustedUrl?: boolean;
  /** Present when other calls overlapped this one. */
  overlap?: Overlap | undefined;
  /** The answer is compared unredacted. Apply this to any of its strings before storing or showing them. */
  redact?: Redact;
};

export interface Runner {
  /** Never settles after the runner is closed. Rejects only if the run must abort. */
  sendRequest(sequence: Sequence): Promise<Outcome>;
  close(): void;
}

/**
 * `bulk` maximizes the requests in flight. `sequential` sends one request at a time, and waits briefly after each
 * answer to detect a duplicate. `stall-check` excludes benign causes of a stall: nothing is queued, and no connection
 * is reused.
 */
export type Purpose = "bulk" | "sequential" | "stall-check";

export interface RunnerSettings {
  contract: Contract;
  timeoutMs: number;
  /** Added to the timeout of a new process's first answer. */
  startupMs: number;
  jobs: number;
  purpose: Purpose;
  /** How many calls a module has in flight at once. */
  overlap: number;
  redact: Redact;
  /** Reports an error that was detected after its request had settled. */
  onLateFault(sequence: Sequence, error: RunnerError): void;
}

/** Time lost to a server's rate limit. */
export interface Throttling {
  totalMs: number;
  /** The longest period in which no request succeeded. */
  longestMs: number;
}

/** The size limit for one answer, including surrounding logs. */
export const MAX_OUTPUT_CHARS = 8 * 1024 * 1024;
export const TOO_MUCH_OUTPUT: RunnerError = {
  kind: "bad-answer",
  message: `wrote more than ${MAX_OUTPUT_CHARS / 1024 / 1024} MiB for one answer`,
};

const KEPT_CHARS = 2000;
/** Only this many characters are searched for secrets before a string is truncated. */
export const SEARCHED_CHARS = 4 * KEPT_CHARS;

export const truncateStart = (text: string): string => text.slice(-KEPT_CHARS);

export const truncate = (text: string, length = 200): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** Redacts and truncates verifier output. */
export const truncateRedacted = (text: string, redact: Redact, length?: number): string =>
  truncate(redact(truncate(text.trim(), SEARCHED_CHARS)), length);

/** The line of a program's output that names an error, or else the last one. */
export function findErrorLine(output: string): string {
  const lines = output.trim().split("\n");
  return truncate((lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1) ?? "").trim());
}

export const createTimeoutFailure = (timeoutMs: number): RunnerError => ({
  kind: "timeout",
  message: `gave no answer within ${timeoutMs / 1000} s`,
  cost: "wait",
});

/** Sends the requests in order. The first setup request without an answer ends the sequence with its outcome. */
export async function runSequence<O extends Outcome>(
  { setupSteps, request }: Sequence,
  send: (request: VerifierRequest) => Promise<O>,
): Promise<O> {
  if (setupSteps.length === 0) return send(request);
  const setupAnswers: JsonObject[] = [];
  for (const step of setupSteps) {
    const outcome = await send(step.request);
    if (!("answer" in outcome)) return outcome;
    setupAnswers.push(outcome.answer);
  }
  return { ...(await send(request)), setupAnswers };
}

/** Returns a new promise per call, so that its waiters can be garbage-collected. */
export const createPendingPromise = (): Promise<never> => new Promise(() => {});
