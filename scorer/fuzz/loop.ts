import type { SharedDictionary } from "../../corpus/dictionary/shared-dictionary.js";
import { isTotalRejection } from "../../corpus/finding.js";
import { getRequestedCaseCount, type StopReason } from "../../corpus/run-state.js";
import { runInBatches } from "../../corpus/threads/batches.js";
import type { StreamSpec } from "../../corpus/threads/stream-spec.js";
import { createRecipe } from "../../generators/test-case.js";
import { type Failure, toFailure } from "../compare.js";
import { InOrder } from "../in-order.js";
import { type Attempt, Triage } from "../triage/triage.js";
import { ExpiryProber } from "./expiry-probe.js";
import { probeKeySets } from "./key-set-probe.js";
import type { Run } from "./run.js";
import { casesTask, type ScheduledCase } from "./scheduled-cases.js";
import { StarvationMonitor } from "./starvation.js";

/** Batches are small, so that generating one does not starve the verifier. */
const FUZZ_BATCH = 32;
/** The window is the number of cases in flight per job. It grows with every case, and shrinks after a hang. */
const MIN_WINDOW = 2;
const MAX_WINDOW = 192;
/** Limits the work in flight for a slow verifier, because a diagnosis waits for all of it. */
const MS_IN_FLIGHT = 500;

export interface LoopLimits {
  jobs: number;
  durationMs: number;
  hasEnoughFindings(): boolean;
}

/** Runs this shard's cases from the checkpoint on. A case is counted only once its finding is saved. */
export class FuzzLoop {
  private readonly spec: StreamSpec;
  private readonly triage: Triage;
  private readonly expiryProber: ExpiryProber;
  private readonly attempts = new InOrder<Attempt>();
  /** Failures that a runner reported after it had settled their requests. */
  private readonly late: (Attempt & { failure: Failure })[] = [];
  private readonly start: { at: number; cases: number };
  private window: number;
  /** The duration is measured from the first answer, so that a slow start does not consume it. */
  private endsAt: number | undefined;

  constructor(
    private readonly context: Run,
    private readonly limits: LoopLimits,
    private readonly dictionary: SharedDictionary,
    private readonly signal: AbortSignal,
  ) {
    const { verifier, progress } = context;
    const { modes, seed } = progress.plan;
    this.spec = { contract: verifier.contract.source(), modes, seed };
    const pool = verifier.start({
      jobs: limits.jobs,
      overlap: verifier.overlap,
      onLateFault: (sequence, error) => {
        // A request that triage made has no index. Its failure is counted at the next case.
        const { index = this.nextIndex, mode, recipe = createRecipe([]) } = sequence as Partial<ScheduledCase>;
        this.late.push({ index, mode, recipe, failure: toFailure(error), isLate: true });
      },
    });
    this.triage = new Triage(context, pool);
    this.expiryProber = new ExpiryProber(context, signal);
    this.start = { at: performance.now(), cases: progress.cases };
    this.window = this.minWindow;
  }

  /** The verifier has given a wrong answer that is not attributed to a finding yet. */
  get hasUntriagedFailure(): boolean {
    return (
      this.triage.unexplained > 0 || this.late.length > 0 || this.expiryProber.results.some(({ failure }) => failure)
    );
  }

  private get minWindow(): number {
    return Math.max(MIN_WINDOW, this.context.verifier.overlap) * this.limits.jobs;
  }

  private get nextIndex(): number {
    const { plan, cases } = this.context.progress;
    return plan.shard.index - 1 + cases * plan.shard.count;
  }

  async run(): Promise<StopReason> {
    if (!this.context.control) await this.triage.diagnoseBaseline(this.nextIndex);
    if (this.rejectsAll()) return "rejects-all";
    await this.triage.finishDrafts();
    await this.probeKeySets();
    const probing = this.context.verifier.contract.expiryProbe ? [this.expiryProber.probeRepeatedly()] : [];
    return Promise.race([this.runCases(), ...probing]);
  }

  private async probeKeySets(): Promise<void> {
    const { verifier, progress, control } = this.context;
    if (!control || verifier.contract.keySetProbes.length === 0 || progress.hasTriedKeySets) return;
    for (const failing of await probeKeySets(this.context, this.signal))
      this.late.push({ ...failing, index: this.nextIndex, isLate: true });
    await this.attributeLateFailures();
  }

  private async runCases(): Promise<StopReason> {
    const { attempts, limits } = this;
    sending: for await (const batch of this.batches()) {
      for (const scheduled of batch) {
        attempts.add(this.triage.attempt(scheduled));
        while (attempts.size >= this.window) {
          const ending = await this.finishNext();
          if (ending) return ending;
        }
        if (this.isOutOfTime()) break sending;
      }
    }
    // Drains the requests that are already in flight.
    while (attempts.size > 0) {
      const ending = await this.finishNext();
      if (ending) return ending;
    }
    await this.expiryProber.waitForFirstProbe();
    await this.context.verifier.waitForLateFaults();
    await this.attributeLateFailures();
    return limits.hasEnoughFindings() ? "max-findings" : "complete";
  }

  private batches(): AsyncGenerator<ScheduledCase[]> {
    const { plan, cases } = this.context.progress;
    const starvation = new StarvationMonitor();
    const batches = runInBatches(casesTask, {
      spec: this.spec,
      first: this.nextIndex,
      stride: plan.shard.count,
      count: getRequestedCaseCount(plan) - cases,
      extra: this.dictionary,
      batchSize: FUZZ_BATCH,
      threads: this.limits.jobs - 1,
      needsThread: () => starvation.persists(this.attempts.running < this.window / 4),
    });
    this.signal.addEventListener("abort", () => batches.return(undefined));
    return batches;
  }

  /** The longest rate-limit wait is excluded from the duration, so that one wait cannot consume the whole run. */
  private isOutOfTime(): boolean {
    return performance.now() >= (this.endsAt ?? Infinity) + this.context.verifier.throttling.longestMs;
  }

  private rejectsAll(): boolean {
    return this.context.findings.open.some(isTotalRejection);
  }

  /** Counts the oldest case in flight. Returns a stop reason if the run must stop immediately. */
  private async finishNext(): Promise<StopReason | undefined> {
    const { progress } = this.context;
    const attempt = await this.attempts.next();
    const { failure, scheduled } = attempt;
    const causalFeatures = failure ? await this.attribute(attempt, failure) : [];
    if (this.late.length + this.expiryProber.results.length > 0) await this.attributeLateFailures();
    if (this.signal.aborted) return "interrupted";
    if (scheduled) progress.countCase(scheduled, attempt, causalFeatures);
    else progress.countReducedCase();
    this.endsAt ??= performance.now() + this.limits.durationMs;
    this.resizeWindow(failure);
    if (failure && this.rejectsAll()) return "rejects-all";
    return this.limits.hasEnoughFindings() ? "max-findings" : undefined;
  }

  /** Attributes the failures that arrived outside case order. */
  private async attributeLateFailures(): Promise<void> {
    for (const { failure, observed, sent, leftOut } of this.expiryProber.results.splice(0)) {
      if (!leftOut) this.context.progress.countExpiryProbe();
      if (failure && sent?.recipe)
        this.late.push({ index: this.nextIndex, recipe: sent.recipe, failure, observed, isLate: true });
    }
    for (let [next] = this.late; next; [next] = this.late) {
      await this.attribute(next, next.failure);
      this.late.shift();
    }
  }

  /** Counts a failure under its finding, and returns that finding's features. */
  private async attribute(attempt: Attempt, failure: Failure): Promise<readonly string[]> {
    const { progress, findings } = this.context;
    const id = await this.triage.resolve(attempt, failure, () => this.attempts.settled());
    if (id === undefined) return [];
    progress.countHit(id);
    const finding = findings.get(id);
    return finding?.shrunk ? finding.features : [];
  }

  private resizeWindow(failure: Failure | undefined): void {
    const { jobs } = this.limits;
    const done = this.context.progress.cases - this.start.cases;
    const affordable = (MS_IN_FLIGHT * done) / (performance.now() - this.start.at);
    const wider = failure?.cost === "wait" ? 0 : Math.min(this.window + 0.5, MAX_WINDOW * jobs, affordable);
    this.window = Math.max(this.minWindow, wider);
  }
}
