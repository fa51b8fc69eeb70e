import { once } from "node:events";
import { availableParallelism } from "node:os";
import { InputError } from "../../contracts/input-error.js";
import {
  type DictionaryOptions,
  openDictionary,
  type SharedDictionary,
} from "../../corpus/dictionary/shared-dictionary.js";
import { lockDirectory } from "../../corpus/directory-lock.js";
import type { StoredFinding } from "../../corpus/finding.js";
import { readRunFindings } from "../../corpus/finding-store.js";
import { DEFAULT_RUN_DIRECTORY, protectRunDirectory } from "../../corpus/private-directory.js";
import { type StopReason, writeRunState } from "../../corpus/run-state.js";
import type { VerifierFunction } from "../../oracles/policy.js";
import { ServerDownError } from "../../runners/http/in-flight.js";
import { Issuer } from "../../runners/issuer/issuer.js";
import type { RunnerSpec } from "../../runners/runner.js";
import { toRunnerFlags } from "../../runners/runner-flags.js";
import { Verifier } from "../../runners/verifier.js";
import { createCaseRunner } from "../compare.js";
import { getBaselineStatus } from "../report/baseline-status.js";
import { isRunFinding } from "../report/is-run-finding.js";
import { buildReport, type Report } from "../report/report.js";
import { getFailureRates } from "../report/reported-finding.js";
import { type ShareableFinding, toShareableFinding } from "../shareable/shareable-finding.js";
import { redactError } from "../shareable/signature-redaction.js";
import { FindingSet } from "../triage/finding-set.js";
import { Patterns } from "../triage/patterns.js";
import { checkOptions } from "./check-options.js";
import { FuzzLoop } from "./loop.js";
import { checkVerifier, recheckFindings, remeasureFindings } from "./prepare.js";
import { RunProgress, type RunStatus } from "./progress.js";
import { createResumedRunSetup, createRunSetup, type RunOptions, readCheckpoint, type Setup } from "./run-setup.js";
import { assignFindings, hasModuleMoved } from "./run-verifier.js";
import { saveInFlightRequests } from "./save-in-flight.js";
import { markSuperseded, tryReadRunState } from "./supersede.js";

export type FuzzEvent =
  | { type: "start"; state: RunStatus }
  | { type: "progress"; state: RunStatus; findings: number }
  | { type: "finding"; finding: ShareableFinding }
  | { type: "notice"; text: string };

export interface FuzzOptions extends RunOptions, DictionaryOptions {
  /** A function is called in this thread, so a hang or an exit in it ends the run. */
  runner: RunnerSpec | VerifierFunction;
  /** The run directory. If absent, nothing is written. */
  out?: string | undefined;
  resume?: boolean | undefined;
  durationMs?: number | undefined;
  maxFindings?: number | undefined;
  jobs?: number | undefined;
  /** Stops the run immediately. The report covers the completed cases. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: FuzzEvent) => void) | undefined;
}

const PROGRESS_MS = 250;
const CHECKPOINT_MS = 1000;
const STOPPED_EARLY = "the run was stopped before its first case";

/** Throws if the run cannot start. If it aborts later, the report's `error` gives the reason. */
export async function fuzz(options: FuzzOptions): Promise<Report> {
  checkOptions(options);
  const { runner, out, resume, onEvent = () => {} } = options;
  const spec = typeof runner === "function" ? { create: () => runner } : runner;
  const onNotice = (text: string) => onEvent({ type: "notice", text });
  const dictionary = openDictionary(options, onNotice);
  if (resume) readCheckpoint(out);
  else markSuperseded(out);
  using issuer = await Issuer.listen(spec, out ?? DEFAULT_RUN_DIRECTORY);
  // A new run validates its options before creating the directory. A resumed run reads its checkpoint under the lock.
  const fresh = resume ? undefined : createRunSetup(options, spec, out, issuer);
  using _lock = out === undefined ? undefined : lockDirectory(out);
  const ended = new AbortController();
  let verifier: Verifier | undefined;
  try {
    if (out !== undefined) protectRunDirectory(out);
    const setup = fresh ?? createResumedRunSetup(options, spec, out, issuer);
    if (resume && out !== undefined) writeRunState(out, { ...readCheckpoint(out), superseded: true });
    verifier = new Verifier(spec, setup.contract, setup.plan.flags.timeoutMs, onNotice, issuer);
    return await runFuzzer(setup, verifier, dictionary, options, ended);
  } catch (error) {
    throw verifier ? redactError(verifier.contract, error) : error;
  } finally {
    ended.abort();
    await verifier?.close();
  }
}

/** Checks the verifier, and replays the directory's existing findings against it. */
async function prepareRun({ plan, contract }: Setup, verifier: Verifier, progress: RunProgress, options: FuzzOptions) {
  const { out, resume, jobs, onEvent } = options;
  const control = await checkVerifier(verifier);
  const lastRun = out === undefined ? undefined : tryReadRunState(out);
  // A resumed run keeps its findings, also under another verifier.
  if (out !== undefined && lastRun && (resume || hasModuleMoved(out, lastRun, plan)))
    assignFindings(out, lastRun, plan.verifier);
  const stored = out === undefined ? [] : readRunFindings(out);
  const runFindings = stored.filter((finding) => isRunFinding(finding, plan, contract));
  const others = stored.filter((finding) => !isRunFinding(finding, plan, contract));
  onEvent?.({ type: "start", state: progress.status });
  // A verifier that rejects everything would seem to have fixed every wrong accept.
  if (!control || runFindings.length === 0) return { control, earlier: runFindings, others };
  if (resume) return { control, earlier: await remeasureFindings(verifier, runFindings, plan), others };
  onEvent?.({
    type: "notice",
    text: `replaying ${runFindings.length} earlier finding${runFindings.length === 1 ? "" : "s"}`,
  });
  return { control, earlier: await recheckFindings(verifier, runFindings, plan, jobs), others };
}

async function runFuzzer(
  setup: Setup,
  verifier: Verifier,
  dictionary: SharedDictionary,
  options: FuzzOptions,
  ended: AbortController,
): Promise<Report> {
  const { out, signal, durationMs = Infinity, maxFindings = Infinity, onEvent = () => {} } = options;
  const { contract, plan, counts } = setup;
  const progress = new RunProgress(contract, plan, counts, verifier);
  const writeCheckpoint = () => out !== undefined && writeRunState(out, progress.state());
  const stopped = signal?.aborted ? Promise.resolve() : once(signal ?? ended.signal, "abort");

  const prepared = await Promise.race([prepareRun(setup, verifier, progress, options), stopped.then(() => undefined)]);
  if (!prepared) throw new InputError(STOPPED_EARLY);
  const findings = new FindingSet(out, prepared.earlier, ended.signal);
  const patterns = new Patterns(contract.catalog);
  for (const finding of findings.open)
    if (finding.shrunk) patterns.add(finding, finding.kind === "timeout" ? "wait" : undefined);
  writeCheckpoint();

  const isFailingFinding = (finding: StoredFinding) => getBaselineStatus(finding, plan).fails;
  let found = findings.open.filter(
    (finding) => progress.getHitCount(finding.id) > 0 && !finding.draft && isFailingFinding(finding),
  ).length;
  const onFinding = (finding: StoredFinding) => {
    if (isFailingFinding(finding)) found++;
    onEvent({ type: "finding", finding: toShareableFinding(finding) });
  };
  const runCase = createCaseRunner(contract, plan.flags);
  const loop = new FuzzLoop(
    { verifier, runCase, progress, findings, patterns, control: prepared.control, onFinding },
    { jobs: options.jobs ?? availableParallelism(), durationMs, hasEnoughFindings: () => found >= maxFindings },
    dictionary,
    ended.signal,
  );
  const getSignalStopReason = (): StopReason => {
    if (plan.limit !== null || durationMs !== Infinity) return "interrupted";
    return loop.hasUntriagedFailure ? "unexamined" : "complete";
  };
  const runEvery = (ms: number, tick: () => unknown) => repeatUntil(ended.signal, ms, tick);
  const recordErrors = async (work: () => Promise<void> | void) => {
    try {
      await work();
    } catch (cause) {
      if (!(cause instanceof InputError || (cause instanceof Error && "syscall" in cause))) throw cause;
      if (cause instanceof ServerDownError)
        progress.inFlight.push(...saveInFlightRequests(out, cause.suspects, progress.inFlight.length));
      progress.end("error", progress.state().error ?? cause.message);
    }
  };

  await recordErrors(async () => {
    const ending = await Promise.race([
      loop.run(),
      runEvery(PROGRESS_MS, () =>
        onEvent({ type: "progress", state: progress.status, findings: findings.open.length }),
      ),
      runEvery(CHECKPOINT_MS, writeCheckpoint),
      stopped.then(getSignalStopReason),
    ]);
    progress.end(ending);
  });
  await recordErrors(() => {
    // A finding replays without its run, so it stores its own copy of the rates.
    for (const finding of findings.open) {
      const rates = getFailureRates(finding.id, [progress.state()]);
      if (finding.extent && rates.length > 0) findings.update({ ...finding, extent: { ...finding.extent, rates } });
    }
  });
  ended.abort();
  await recordErrors(() => void writeCheckpoint());

  const state = progress.state();
  if (state.cases === 0 && findings.open.length === 0) throw new InputError(state.error ?? STOPPED_EARLY);
  const all = [...findings.all, ...prepared.others];
  const record = { directory: out, state, findings: all, contract, liveRunner: toRunnerFlags(verifier.spec) };
  return buildReport([record], { isOneShard: true });
}

/** Settles only if a tick throws. */
function repeatUntil(signal: AbortSignal, ms: number, tick: () => unknown): Promise<never> {
  return new Promise((_, reject) => {
    const timer = setInterval(() => {
      try {
        tick();
      } catch (error) {
        reject(error);
      }
    }, ms);
    signal.addEventListener("abort", () => clearInterval(timer));
  });
}
