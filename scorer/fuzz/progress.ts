import type { FailureKind, Severity } from "../../corpus/kinds.js";
import { toOpenAnswerKey } from "../../corpus/open-answer-key.js";
import type { RunCounts, RunPlan, RunState, StopReason } from "../../corpus/run-state.js";
import type { Contract } from "../../generators/contract.js";
import type { Verifier } from "../../runners/verifier.js";
import { type Comparison, getLowerLevel } from "../compare.js";
import type { ScheduledCase } from "./scheduled-cases.js";

/** The status of a running fuzzer, as passed to event listeners. */
export interface RunStatus {
  contract: string;
  seed: string;
  cases: number;
  seconds: number;
  failing: number;
}

export const createEmptyCounts = (): RunCounts => ({
  ...{
    cases: 0,
    seconds: 0,
    level: null,
    failing: 0,
    sidestepped: 0,
    stalls: 0,
    throttledSeconds: 0,
    racesUntried: false,
    disputed: 0,
    expiryProbes: 0,
    hasTriedKeySets: false,
  },
  ...{ features: {}, answers: {}, open: {}, leftOut: {}, leftOutChecks: [], hits: {}, unrepeated: [], inFlight: [] },
});

/** Owns the counters of a run. They are frozen once the run ends. */
export class RunProgress {
  private readonly startedAt = performance.now();
  private readonly counts: RunCounts;
  private final: RunState | undefined;

  /** `before` holds the counts from before a resume. `verifier` holds the counts since then. */
  constructor(
    private readonly contract: Contract,
    readonly plan: Readonly<RunPlan>,
    before: RunCounts,
    private readonly verifier: Pick<Verifier, "stalls" | "throttling" | "hasUntestedRaces">,
  ) {
    this.counts = structuredClone(before);
  }

  get cases(): number {
    return this.counts.cases;
  }

  /** The total, including the time before a resume. */
  get seconds(): number {
    return Math.round(this.counts.seconds * 1000 + performance.now() - this.startedAt) / 1000;
  }

  get status(): RunStatus {
    const { plan, cases, seconds, counts } = this;
    return { contract: plan.contract, seed: plan.seed, cases, seconds, failing: counts.failing };
  }

  getHitCount(id: string): number {
    return this.counts.hits[id] ?? 0;
  }

  /** Only `causalFeatures`, the features of the finding that explains the failure, are counted as failing. */
  countCase(done: ScheduledCase, { observed, level, leftOut }: Comparison, causalFeatures: readonly string[]): void {
    const { counts } = this;
    counts.cases++;
    if (leftOut !== undefined) {
      counts.leftOut[leftOut] = (counts.leftOut[leftOut] ?? 0) + 1;
      const { violatedCheck, check } = done.mainFeature ? this.contract.catalog.get(done.mainFeature) : {};
      if (violatedCheck && check && !counts.leftOutChecks.includes(check)) counts.leftOutChecks.push(check);
      return;
    }
    counts.level = getLowerLevel(counts.level, level);
    counts.answers[done.answerLabel] = (counts.answers[done.answerLabel] ?? 0) + 1;
    for (const name of new Set([...done.features, ...causalFeatures])) {
      counts.features[name] ??= { tried: 0, failed: 0, led: 0 };
      counts.features[name].tried++;
      if (name === done.mainFeature) counts.features[name].led++;
      if (causalFeatures.includes(name)) counts.features[name].failed++;
    }
    if (done.expected.accept !== null || !observed) return;
    for (const step of done.recipe.steps) {
      if (!this.contract.catalog.get(step.feature).open) continue;
      const key = toOpenAnswerKey(step);
      counts.open[key] ??= { accepted: 0, rejected: 0 };
      counts.open[key][observed.accept ? "accepted" : "rejected"]++;
    }
  }

  /** For a case that ran without the features of a known hang or crash. */
  countReducedCase(): void {
    this.counts.cases++;
    this.counts.sidestepped++;
  }

  countHit(id: string): void {
    this.counts.failing++;
    this.counts.hits[id] = this.getHitCount(id) + 1;
  }

  countUnrepeated(id: string, kind: FailureKind, severity: Severity): void {
    const { unrepeated } = this.counts;
    const row = unrepeated.find((item) => item.id === id && item.kind === kind && item.severity === severity);
    if (row) row.failures++;
    else unrepeated.push({ id, kind, severity, failures: 1 });
  }

  countExpiryProbe(): void {
    this.counts.expiryProbes++;
  }

  get hasTriedKeySets(): boolean {
    return this.counts.hasTriedKeySets;
  }

  markKeySetsTried(): void {
    this.counts.hasTriedKeySets = true;
  }

  /** The last requests before each time that the server went down. */
  get inFlight(): RunCounts["inFlight"] {
    return this.counts.inFlight;
  }

  countDisputed(): void {
    this.counts.disputed++;
  }

  end(ending: StopReason, error?: string): void {
    this.final = structuredClone({ ...this.state(), ending, error });
  }

  /** The content of `run.json`. */
  state(): RunState {
    const { plan, counts, seconds, final } = this;
    const stalls = counts.stalls + this.verifier.stalls;
    const throttledSeconds = counts.throttledSeconds + Math.round(this.verifier.throttling.totalMs) / 1000;
    const racesUntried = this.verifier.hasUntestedRaces;
    return final ?? { ...plan, ending: "running", ...counts, seconds, stalls, throttledSeconds, racesUntried };
  }
}
