import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome, RunnerError } from "../runner.js";
import type { ServiceInstance, ServiceProcess } from "./service-process.js";

/** A process may end after it has answered, as on an unhandled rejection. It is watched for this long. */
const LATE_EXIT_MS = 100;
const MAX_SUSPECTS = 32;

/** A request that an instance received. */
export interface Suspect {
  instance: ServiceInstance;
  /** Sends it again on a new connection. */
  resend(): Promise<Outcome>;
  /** Receives the exit that this request caused. */
  onExit(exit: RunnerError): void;
}

/** Finds the request that ended the service's process. Except for `record`, its methods need the server to themselves. */
export class ExitTracer {
  /** Until a process has ended, requests are not watched, since watching is slow. */
  hasSeenExit = false;
  private suspects: Suspect[] = [];

  constructor(readonly service: ServiceProcess) {}

  get hasUntracedExit(): boolean {
    return this.suspects.some(({ instance }) => instance.exit);
  }

  record(suspect: Suspect): void {
    if (this.suspects.push(suspect) > MAX_SUSPECTS) this.suspects.shift();
  }

  /** Sends one request. The outcome is the exit, if the process ends during it or just after. */
  async watch<O extends Outcome>(send: () => Promise<O>): Promise<O | { error: RunnerError }> {
    const instance = await this.service.getInstance();
    const outcome = await send();
    await Promise.race([instance.supervised.exited, sleep(LATE_EXIT_MS)]);
    const error = await this.service.findExit(instance);
    return error ? { error } : outcome;
  }

  /**
   * If a process has ended, sends its last requests again, newest first, until one ends the next process. If none does,
   * the newest takes the exit, and triage reports it as a failure that does not repeat.
   */
  async trace(waitMs = LATE_EXIT_MS / 4): Promise<void> {
    for (const instance of new Set(this.suspects.map((suspect) => suspect.instance))) {
      await Promise.race([instance.supervised.exited, sleep(waitMs)]);
      const exit = await this.service.findExit(instance);
      if (!exit) continue;
      this.hasSeenExit = true;
      const suspects = this.suspects.filter((suspect) => suspect.instance === instance).reverse();
      this.suspects = this.suspects.filter((suspect) => suspect.instance !== instance);
      if (!(await this.blameRepeatedExit(suspects))) suspects[0]?.onExit(exit);
    }
  }

  /** After the last request, which no later one would show to have ended the process. */
  traceLastRequests(): Promise<void> {
    return this.trace(LATE_EXIT_MS);
  }

  /** Kills a process that no longer answers, without blaming a request. */
  async restart(): Promise<void> {
    this.suspects = [];
    await this.service.kill(await this.service.getInstance(), "stopped answering");
  }

  private async blameRepeatedExit(suspects: readonly Suspect[]): Promise<boolean> {
    for (const { resend, onExit } of suspects) {
      const outcome = await this.watch(resend);
      if (!("error" in outcome && outcome.error.endsService)) continue;
      onExit(outcome.error);
      return true;
    }
    return false;
  }
}
