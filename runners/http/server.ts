import type { Agent } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../contracts/input-error.js";
import type { VerifierRequest } from "../../generators/request.js";
import type { RunnerError } from "../runner.js";
import type { ExitTracer } from "../service/exit-tracer.js";
import { AnswerHistory } from "./answer-history.js";
import type { Endpoint } from "./endpoint.js";
import { InFlightRequests, ServerDownError } from "./in-flight.js";
import { RateLimitDetector } from "./rate-limit-detector.js";
import { RateLimiter } from "./rate-limiter.js";
import { TOO_MANY_REQUESTS } from "./response-reader.js";
import { getHttpClient, type HttpOutcome, SERVICE_UNAVAILABLE, sendHttpRequest } from "./send-request.js";
import { SharedLock } from "./shared-lock.js";

/** The recovery timeout for an outage or a rate limit, as a multiple of the request timeout. */
const RECOVERY_TIMEOUT_MULTIPLIER = 6;
/** The minimum number of tries before the run aborts, however long `Retry-After` is. */
const MIN_TRIES_AFTER_429 = 3;
const MAX_RETRY_AFTER_MS = 15 * 60_000;
/** A rate limiter's 503 clears on retry. A crashed upstream's does not. */
const MAX_TRIES_AFTER_503 = 5;
const TRIES_BEFORE_NOTICE = 6;
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 4000;

export const getBackoffMs = (tries: number) => Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), MAX_PAUSE_MS);

/** The server behind `--url`. All instances share its connections, its rate limit and its outages. */
export class Server {
  readonly lock = new SharedLock();
  readonly rateLimiter = new RateLimiter();
  /** The number of detected outages. */
  outages = 0;
  /** The errors that were put down to an outage or a rate limit, and whose requests were sent again. */
  excusedErrorCount = 0;
  readonly inFlight = new InFlightRequests();
  readonly history = new AnswerHistory();
  /** Set once the run has aborted because of the server. */
  private fatalError: InputError | undefined;
  private readonly rateLimitDetector = new RateLimitDetector();
  private readonly agent: Agent;
  private readonly recoveryTimeoutMs: number;
  private readonly name: string;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly timeoutMs: number,
    private readonly onNotice: (text: string) => void,
    /** Present under `--start`. */
    readonly exitTracer: ExitTracer | undefined,
  ) {
    this.agent = new (getHttpClient(endpoint.url).Agent)({ keepAlive: true });
    this.recoveryTimeoutMs = RECOVERY_TIMEOUT_MULTIPLIER * timeoutMs;
    this.name = `the server at ${endpoint.url.origin}`;
  }

  get hasAnswered(): boolean {
    return this.history.first !== undefined;
  }

  closeConnections(): void {
    this.agent.destroy();
  }

  /** Sends a request, and retries while the server signals a rate limit. The outcome is never a 429. */
  async send(request: VerifierRequest, connection: "kept-alive" | "new", signal: AbortSignal): Promise<HttpOutcome> {
    const payload = this.endpoint.createPayload(request);
    if ("leftOut" in payload) return payload;
    const options = { agent: connection === "kept-alive" && this.agent, timeoutMs: this.timeoutMs, signal };
    for (let tries = 1; ; tries++) {
      await this.rateLimiter.waitForPermit(signal);
      if (this.exitTracer) await this.exitTracer.service.getInstance();
      signal.throwIfAborted();
      if (this.fatalError) throw this.fatalError;
      const sentAt = performance.now();
      const outcome = await sendHttpRequest(this.endpoint, payload, options);
      const waitMs = Math.max(outcome.retryAfterMs ?? 0, getBackoffMs(tries));
      // A 503 counts as a rate limit only on a new connection, which is used after a failed request.
      const mayBeLimited =
        outcome.status === SERVICE_UNAVAILABLE &&
        connection === "new" &&
        !request.delivery?.keySet &&
        tries < MAX_TRIES_AFTER_503;
      if (outcome.status === TOO_MANY_REQUESTS) this.checkRateLimit(tries, waitMs);
      else if (!mayBeLimited || waitMs > this.recoveryTimeoutMs) {
        if (outcome.status !== SERVICE_UNAVAILABLE) this.rateLimiter.recordAdmitted();
        return tries > 1 ? { ...outcome, wasResent: true } : outcome;
      }
      this.rateLimiter.recordRefused(sentAt, waitMs);
    }
  }

  /**
   * Sends controls after `error`, until the server answers one. Resolves to 0 if they show nothing wrong with the server,
   * and otherwise to the pause in ms that a rate limiter would need before the next request.
   */
  async runControls(error: RunnerError, signal: AbortSignal): Promise<number> {
    const downtimeMs = await this.waitUntilUp(signal);
    if (downtimeMs > 0 || error.cost) return downtimeMs;
    const sender = {
      sendControl: async () => !("error" in (await this.checkHealth("kept-alive", signal))),
      waitUntilUp: () => this.waitUntilUp(signal),
    };
    return this.rateLimitDetector.measurePause(sender, this.outages);
  }

  /** Resolves once the server answers a question that it has answered before, to its downtime in ms or 0. */
  private async waitUntilUp(signal: AbortSignal): Promise<number> {
    const startedAt = performance.now();
    const abortAt = startedAt + this.recoveryTimeoutMs;
    const recoveryTimeout = `${this.recoveryTimeoutMs / 1000} s`;
    for (let tries = 1; ; tries++) {
      const outcome = await this.checkHealth("new", signal);
      if (!("error" in outcome)) return tries === 1 ? 0 : performance.now() - startedAt;
      if (tries === 1) this.outages++;
      if (outcome.error.cost === "wait") await this.exitTracer?.restart();
      // A rate limiter causes many short outages, so a later one is announced only if it lasts.
      if (tries === (this.outages === 1 ? 1 : TRIES_BEFORE_NOTICE))
        this.onNotice(`${this.name} is down; waiting up to ${recoveryTimeout}`);
      if (tries > 1 && performance.now() >= abortAt) {
        const message = `${this.name} is down and was not back within ${recoveryTimeout}: it ${outcome.error.message}`;
        this.fatalError ??= new ServerDownError(message, this.inFlight.listSuspects());
        throw this.fatalError;
      }
      await sleep(Math.max(1, Math.min(getBackoffMs(tries), abortAt - performance.now())), undefined, { signal });
    }
  }

  /**
   * Resends a control, to tell a server that is down from a case that breaks it. Any verdict counts. The first request
   * may have expired since, and that alone may cause an error status, so the latest one is the second control.
   */
  private async checkHealth(connection: "kept-alive" | "new", signal: AbortSignal): Promise<HttpOutcome> {
    const { first, latest } = this.history;
    const outcome = await this.send(first as VerifierRequest, connection, signal);
    const needsSecondControl = "error" in outcome && !outcome.error.cost && latest && latest.input !== first?.input;
    return needsSecondControl ? this.send(latest, connection, signal) : outcome;
  }

  private checkRateLimit(tries: number, waitMs: number): void {
    if (waitMs > MAX_RETRY_AFTER_MS)
      this.abortRun(
        `${this.name} sent status 429 and asks for a wait of ${Math.round(waitMs / 60_000)} minutes; lift its rate limit`,
      );
    const refusedMs = performance.now() - (this.rateLimiter.refusedSince ?? Infinity);
    if (tries >= MIN_TRIES_AFTER_429 && refusedMs >= this.recoveryTimeoutMs)
      this.abortRun(`${this.name} has sent only status 429 for ${Math.round(refusedMs / 1000)} s; lift its rate limit`);
    if (this.rateLimiter.throttling.totalMs === 0) this.onNotice(`${this.name} sent status 429; slowing down`);
  }

  private abortRun(message: string): never {
    this.fatalError ??= new InputError(message);
    throw this.fatalError;
  }
}
