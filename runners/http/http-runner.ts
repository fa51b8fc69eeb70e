import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Sequence } from "../../generators/request.js";
import {
  createPendingPromise,
  type Outcome,
  type Runner,
  type RunnerError,
  type RunnerSettings,
  runSequence,
} from "../runner.js";
import type { ExitTracer } from "../service/exit-tracer.js";
import type { ServiceInstance } from "../service/service-process.js";
import { type HttpOutcome, SERVICE_UNAVAILABLE } from "./send-request.js";
import { getBackoffMs, type Server } from "./server.js";

/** The outcome of a request, and the server state when it was sent. */
interface Attempt {
  outcome: HttpOutcome;
  outages: number;
  concurrency: number;
}

/** The maximum isolated retries of a request while the server keeps going down before receiving it. */
const MAX_RETRIES = 5;

/**
 * `--url`: one HTTP request per case. A failed request is retried in isolation, to determine whether the case caused
 * the failure.
 */
export class HttpRunner implements Runner {
  private readonly generators: LimitFunction;
  private readonly closing = new AbortController();

  constructor(
    private readonly server: Server,
    private readonly settings: RunnerSettings,
  ) {
    this.generators = pLimit(settings.jobs);
    // Each open request listens to the signal.
    setMaxListeners(0, this.closing.signal);
  }

  sendRequest(sequence: Sequence): Promise<Outcome> {
    const { signal } = this.closing;
    return this.generators(() => this.run(sequence)).then(
      (outcome) => (signal.aborted ? createPendingPromise() : outcome),
      (error) => (signal.aborted ? createPendingPromise() : Promise.reject(error)),
    );
  }

  close(): void {
    this.closing.abort();
  }

  private async run(sequence: Sequence): Promise<Outcome> {
    const { server, settings } = this;
    const { exitTracer, inFlight } = server;
    if (exitTracer?.hasSeenExit && settings.purpose !== "bulk")
      return this.withFreshInstance(() => exitTracer.watch(() => this.send(sequence, "new")));
    const first = await (exitTracer ? this.attemptAndTrace(sequence, exitTracer) : this.attempt(sequence));
    const { outcome } = first;
    const error = "error" in outcome ? outcome.error : undefined;
    // While the key set is changed, controls may fail too.
    const needsRetry = error && !error.endsService && server.hasAnswered && !sequence.request.delivery?.keySet;
    if (needsRetry && outcome.connection !== "not-made") inFlight.addUnanswered(sequence);
    const result = needsRetry
      ? { ...(await this.withFreshInstance(() => this.retry(sequence, first, error))), wasResent: true }
      : outcome;
    inFlight.addAnswered(sequence);
    return result;
  }

  private attempt(sequence: Sequence, beforeSend?: () => Promise<void>): Promise<Attempt> {
    const { server, settings } = this;
    const sendAttempt = async (connection: "kept-alive" | "new"): Promise<Attempt> => {
      if (beforeSend) await beforeSend();
      const { outages, lock } = server;
      return {
        outages,
        concurrency: Math.min(settings.jobs, lock.limit),
        outcome: await this.send(sequence, connection),
      };
    };
    return settings.purpose === "stall-check"
      ? this.withFreshInstance(() => sendAttempt("new"))
      : server.lock.run("shared", () => sendAttempt("kept-alive"));
  }

  /** An attempt under `--start`. It is repeated if another request ended the process. */
  private async attemptAndTrace(sequence: Sequence, exitTracer: ExitTracer): Promise<Attempt> {
    const state: { instance?: ServiceInstance; exit?: RunnerError; isSettled?: boolean } = {};
    const attempt = await this.attempt(sequence, async () => {
      state.instance = await exitTracer.service.getInstance();
      exitTracer.record({
        instance: state.instance,
        resend: () => this.send(sequence, "new"),
        onExit: (exit) =>
          state.isSettled ? this.settings.onLateFault(sequence, exit) : Object.assign(state, { exit }),
      });
    });
    const isDisconnected = "error" in attempt.outcome && attempt.outcome.error.cost === "restart";
    if (isDisconnected || exitTracer.hasUntracedExit) await this.withFreshInstance(() => exitTracer.trace());
    state.isSettled = true;
    if (state.exit) return { ...attempt, outcome: { error: state.exit } };
    if (!isDisconnected || !state.instance?.exit) return attempt;
    const repeated = await this.attemptAndTrace(sequence, exitTracer);
    return { ...repeated, outcome: { ...repeated.outcome, wasResent: true } };
  }

  /** Another request, an old connection or an outage may have caused the error. */
  private async retry(sequence: Sequence, first: Attempt, error: RunnerError): Promise<Outcome> {
    const { server, closing } = this;
    const { status, connection } = first.outcome;
    let pauseMs = await server.runControls(error, closing.signal);
    const wasDown = server.outages > first.outages || pauseMs > 0;
    if (!wasDown && !error.cost) return first.outcome;

    for (let retries = 1; ; retries++) {
      // A control may have used the only request that a rate limiter had allowed again.
      if (pauseMs > 0 && !error.cost)
        await sleep(pauseMs + getBackoffMs(retries), undefined, { signal: closing.signal });
      const outagesBefore = server.outages;
      const second = await this.send(sequence, "new");
      if (!("error" in second)) {
        if (wasDown) server.excusedErrorCount++;
        // The server may be unable to serve so many requests at once.
        if (!wasDown && !connection && first.concurrency > 1)
          server.lock.limit = Math.min(server.lock.limit, Math.ceil(first.concurrency / 2));
        const wasTurnedAway =
          connection === "not-made" || status === SERVICE_UNAVAILABLE || (wasDown && status !== undefined);
        return wasTurnedAway ? second : { ...second, stall: error };
      }
      pauseMs = await server.runControls(second.error, closing.signal);
      const mayBeRateLimited = server.outages > outagesBefore && !second.error.cost;
      if ((second.connection !== "not-made" && !mayBeRateLimited) || retries === MAX_RETRIES) return second;
    }
  }

  private withFreshInstance<T>(job: () => Promise<T>): Promise<T> {
    return this.server.lock.run("exclusive", () => {
      // A single-connection server would block on an idle keep-alive connection.
      this.server.closeConnections();
      return job();
    });
  }

  private send(sequence: Sequence, connection: "kept-alive" | "new"): Promise<HttpOutcome> {
    return runSequence(sequence, async (request) => {
      const outcome = await this.server.send(request, connection, this.closing.signal);
      if ("answer" in outcome) this.server.history.add(request);
      return outcome;
    });
  }
}
