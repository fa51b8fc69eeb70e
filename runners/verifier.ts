import type { Contract } from "../generators/contract.js";
import type { Sequence, VerifierRequest } from "../generators/request.js";
import type { JsonObject } from "../oracles/json/value.js";
import type { Issuer } from "./issuer/issuer.js";
import { keepUnredacted } from "./redaction/redactor.js";
import {
  createPendingPromise,
  type Outcome,
  type Purpose,
  type Runner,
  type RunnerSettings,
  type Throttling,
  truncateRedacted,
} from "./runner.js";
import type { RunnerSpec } from "./runner-spec.js";
import { StallCheck } from "./stall-check.js";
import { createTransport, type Transport } from "./transport.js";

export const DEFAULT_TIMEOUT_MS = 5000;

/** The extra start-up timeout, until the first answer gives a measurement. */
const FIRST_STARTUP_MS = 5000;
/** An answer's `message` is cut to this length, so that searching it for secrets stays cheap. */
const MAX_MESSAGE_LENGTH = 2000;
const NOT_THROTTLED: Throttling = { totalMs: 0, longestMs: 0 };

export interface InstanceOptions extends Partial<Pick<RunnerSettings, "jobs" | "overlap" | "onLateFault">> {
  /** Sends a process one request at a time, and waits a moment after each answer in case a second follows. */
  sequential?: boolean;
}

/** The verifier under test, of which any number of instances can be started. */
export class Verifier {
  startupMs = FIRST_STARTUP_MS;
  private readonly transport: Transport;
  private readonly stallCheck: StallCheck;
  private readonly instances = new Set<Runner>();
  private closed = false;

  constructor(
    readonly spec: RunnerSpec,
    readonly contract: Contract,
    readonly timeoutMs = DEFAULT_TIMEOUT_MS,
    readonly onNotice: (text: string) => void = () => {},
    /** From now on it serves the keys of `contract`. */
    readonly issuer?: Issuer,
  ) {
    if (issuer) issuer.contract = contract;
    this.transport = createTransport(spec, contract, timeoutMs, onNotice, issuer);
    this.stallCheck = new StallCheck(() => this.startInstance("stall-check", {}), onNotice);
  }

  /** The timeouts and lost connections that did not recur. They are not faults. */
  get stalls(): number {
    return this.stallCheck.isolatedStallCount;
  }

  /** The stalls so far, and the errors in an outage or under a rate limit. A request was resent after each, so each may have hidden a failure. */
  get interruptionCount(): number {
    return this.stalls + (this.transport.countExcusedErrors?.() ?? 0);
  }

  /** Recent requests that a server has answered, newest first. Empty for other runners, whose instances share no state. */
  listAnsweredRequests(): VerifierRequest[] {
    return this.transport.listAnsweredRequests?.() ?? [];
  }

  get throttling(): Readonly<Throttling> {
    return this.transport.throttling ?? NOT_THROTTLED;
  }

  /** The requested number of concurrent calls per instance. */
  get overlap(): number {
    return ("module" in this.spec && this.spec.overlap) || 1;
  }

  /** The module is async, so it could have races, but it is called sequentially. */
  get hasUntestedRaces(): boolean {
    return this.overlap === 1 && this.transport.isAsync?.() === true;
  }

  /** Starts an instance with no state. A `--url` server is the exception: it is shared, and keeps its state. */
  start(options: InstanceOptions = {}): Runner {
    const instance = this.startInstance(options.sequential ? "sequential" : "bulk", options);
    return {
      sendRequest: (sequence) => instance.sendRequest(sequence).then((outcome) => this.conclude(sequence, outcome)),
      close: instance.close,
    };
  }

  /** Runs `job` on a new sequential instance, and then closes it. */
  async withFreshInstance<T>(job: (runner: Runner) => Promise<T>): Promise<T> {
    const runner = this.start({ sequential: true });
    try {
      return await job(runner);
    } finally {
      runner.close();
    }
  }

  /** Whether the stall on `request` recurs. If not, it is counted in `stalls`. */
  isStallRecurring(sequence: Sequence): Promise<boolean> {
    return this.stallCheck.isRecurring(sequence);
  }

  /** Call it after the last answer, while the instances are open. A service may exit just after it answers. */
  async waitForLateFaults(): Promise<void> {
    await this.transport.waitForLateFaults?.();
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const runner of this.instances) runner.close();
    await this.transport.close?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private startInstance(purpose: Purpose, { jobs = 1, overlap = 1, onLateFault = () => {} }: InstanceOptions): Runner {
    if (this.closed) return { sendRequest: createPendingPromise, close() {} };
    const { contract, timeoutMs, startupMs, transport } = this;
    const runner = transport.start({
      contract,
      timeoutMs,
      startupMs,
      jobs,
      overlap,
      purpose,
      onLateFault,
      redact: transport.redact,
    });
    this.instances.add(runner);
    return {
      sendRequest: (sequence) => runner.sendRequest(sequence),
      close: () => {
        this.instances.delete(runner);
        runner.close();
      },
    };
  }

  /** A recurring stall replaces the answer of the retry. */
  private conclude(sequence: Sequence, outcome: Outcome): Outcome | Promise<Outcome> {
    this.stallCheck.requests++;
    const untrustedPath = sequence.request.delivery?.untrustedPath;
    if (untrustedPath !== undefined && this.issuer?.wasFetched(untrustedPath)) outcome.fetchedUntrustedUrl = true;
    const { stall } = outcome;
    if (!stall) return this.redactSecrets(outcome);
    const error = { ...stall, message: `${stall.message}; it answers when asked again, but such stalls recur` };
    return this.isStallRecurring(sequence).then((isRecurring) =>
      isRecurring ? { error } : this.redactSecrets(outcome),
    );
  }

  /** An answer's `message` is never compared, so it is redacted immediately. */
  private redactSecrets(outcome: Outcome): Outcome {
    const { redact } = this.transport;
    if (redact === keepUnredacted) return outcome;
    const clean = (answer: JsonObject) => {
      if (typeof answer.message === "string")
        answer.message = truncateRedacted(answer.message, redact, MAX_MESSAGE_LENGTH);
    };
    if ("answer" in outcome) clean(outcome.answer);
    outcome.setupAnswers?.forEach(clean);
    outcome.redact = redact;
    return outcome;
  }
}
