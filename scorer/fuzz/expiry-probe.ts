import { setTimeout as sleep } from "node:timers/promises";
import { buildCase, createRecipe, deriveSerial } from "../../generators/test-case.js";
import { SECOND } from "../../oracles/codecs/time.js";
import { type Comparison, runTestCase } from "../compare.js";
import { withUnusedSerial } from "../single-use.js";
import type { Run } from "./run.js";

const PROBE_INTERVAL_MS = 10 * 60_000;
/** A run that has finished its cases waits for its first probe if that takes less than this. */
const MAX_AWAITED_DELAY = 20n * SECOND;

/** Beside a run's cases, sends an accepted credential again after its expiry: once at the start, then at intervals. */
export class ExpiryProber {
  /** The results that the loop has not taken yet. */
  readonly results: Comparison[] = [];
  private firstProbe: Promise<void> | undefined;

  constructor(
    private readonly run: Run,
    private readonly signal: AbortSignal,
  ) {}

  /** Settles only when the run aborts or ends. */
  async probeRepeatedly(): Promise<never> {
    for (;;) {
      const interval = sleep(PROBE_INTERVAL_MS, undefined, { signal: this.signal });
      const probe = this.probe();
      this.firstProbe ??= probe;
      await Promise.all([probe, interval]);
    }
  }

  async waitForFirstProbe(): Promise<void> {
    const { expiryProbe } = this.run.verifier.contract;
    if (expiryProbe && expiryProbe.delay < MAX_AWAITED_DELAY) await this.firstProbe;
  }

  private async probe(): Promise<void> {
    const { verifier, progress } = this.run;
    const { contract } = verifier;
    if (!contract.expiryProbe) return;
    const { steps } = createRecipe([contract.expiryProbe.step]);
    const result = await verifier.withFreshInstance(async (runner) => {
      const send = (recipe = { serial: deriveSerial(`${progress.plan.seed} ${progress.cases}`), steps }) =>
        runTestCase(
          contract,
          progress.plan.flags,
          runner,
          buildCase(contract, withUnusedSerial(contract, recipe)).testCase,
          this.signal,
        );
      // Warms up the process first, because the probe's credential is valid for only a few seconds.
      await send(createRecipe([]));
      const first = await send();
      // A crash or a timeout may have had another cause, so it must repeat.
      return first.failure?.problem ? send() : first;
    });
    this.results.push(result);
  }
}
