import { availableParallelism } from "node:os";
import { basename, dirname, resolve } from "node:path";
import type { Recipe } from "../arbitraries/recipe.js";
import { buildContract } from "../contracts/build-contract.js";
import { InputError } from "../contracts/input-error.js";
import { isEdited } from "../corpus/edited-finding.js";
import { STORED_CASE } from "../corpus/extent.js";
import { type Flags, isTotalRejection, type StoredFinding } from "../corpus/finding.js";
import { getStoredControl } from "../corpus/finding-requests.js";
import { isIntermittent } from "../corpus/kinds.js";
import type { KnownEntry } from "../corpus/known-file.js";
import { DEFAULT_RUN_DIRECTORY } from "../corpus/private-directory.js";
import { getSettingsKey, getStoredContract, withRunFlags } from "../corpus/stored-contract.js";
import type { Contract } from "../generators/contract.js";
import { buildCase, deriveSerial, type TestCase } from "../generators/test-case.js";
import type { Jwk } from "../oracles/algorithms/algorithm.js";
import type { Expectation } from "../oracles/judgement.js";
import { getDeployment } from "../runners/deployment.js";
import { Issuer } from "../runners/issuer/issuer.js";
import type { Runner, RunnerSpec } from "../runners/runner.js";
import { Verifier } from "../runners/verifier.js";
import { type CaseRunner, type Comparison, createCaseRunner } from "./compare.js";
import { createBaselineCases, findAcceptedControl } from "./control.js";
import { followsGivenClock, probeClock } from "./fuzz/clock-probe.js";
import { runHandshake } from "./handshake.js";
import { isKeySetProbe, restoreKeySet, runKeySetCase } from "./key-set-cases.js";
import { countCalls, withOverlappingCalls } from "./overlap.js";
import { getRequiredTryCount, isClearlyAbove } from "./rates.js";
import { type BaselineStatus, getBaselineStatus } from "./report/baseline-status.js";
import { groupByKey } from "./report/lists.js";
import { retryCase } from "./retry.js";
import { explainBaselineFailure } from "./runner-advice.js";
import { countServerErrorTries, needsEarlierRequests } from "./server-state.js";
import { getFailureKind } from "./severity.js";
import { redactError } from "./shareable/signature-redaction.js";
import { createReplayCase, dependsOnStoredClock, needsExactClock, toStoredCase } from "./stored-case.js";
import { refreshCase } from "./system-clock.js";
import { measureExtent } from "./triage/extent.js";
import { reseedRecipe } from "./triage/reseed.js";

export interface Replay extends Comparison {
  finding: StoredFinding;
  expected: Expectation;
  /** A case that passes shows no fix if it was `edited`, and is `unconfirmed` if it was not sent, or not often enough. */
  status: "open" | "fixed" | "edited" | "unconfirmed";
  /** For a flaky finding: the tries made, and the number that must pass. `needed` is null if no number suffices. */
  tries?: { made: number; needed: number | null };
}

/** The number of tries for a flaky case that no number of passes can clear. */
const TRIES_WITHOUT_A_RATE = 5000;
/** A case is not cleared by passing if it never failed in isolation, although this many failures were expected. */
const MIN_EXPECTED_ISOLATED_FAILURES = 2;
const DEFAULT_FLAKY_MS = 60_000;
/** A fault in one signature of 256 passes this many once in 3,000 replays. */
const SIGNATURES_TO_TRY = 2048;

/** How many tries of a flaky finding's own case must pass, by the rates that were recorded. */
function getFlakyTryCount(finding: StoredFinding): number {
  const { repeats = { failures: 1, tries: 1 }, extent } = finding;
  // Excludes the first failure, which selected the case and so would bias the rate.
  const replayRate = { failures: Math.max(0, repeats.failures - 1), cases: Math.max(1, repeats.tries - 1) };
  const inRun = extent?.rates.find(({ kind }) => kind === getFailureKind(finding));
  // A case that fails less often in isolation than in the run depends on earlier cases, so only its own rate is used.
  if (!inRun || isClearlyAbove(inRun, replayRate)) return getRequiredTryCount(replayRate);
  if (replayRate.failures === 0 && (replayRate.cases * inRun.failures) / inRun.cases >= MIN_EXPECTED_ISOLATED_FAILURES)
    return Infinity;
  const pooled = { failures: replayRate.failures + inRun.failures, cases: replayRate.cases + inRun.cases };
  return Math.min(getRequiredTryCount(replayRate), getRequiredTryCount(pooled));
}

export interface ReplayOptions {
  /** The flags of the replaying run. A finding's own flags also apply if they are stricter. */
  flags?: Flags | undefined;
  jobs?: number | undefined;
  /** The time for the tries of a flaky finding. */
  flakyMs?: number | undefined;
  /** Remeasures the extent of each finding that still fails. */
  measures?: boolean;
  /** The verifier is not shown to use the clock that it is given, so a case that depends on its clock shows nothing. */
  mayIgnoreClock?: boolean;
}

export async function replayOn(
  verifier: Verifier,
  findings: readonly StoredFinding[],
  { flags, jobs = availableParallelism(), flakyMs = DEFAULT_FLAKY_MS, measures, mayIgnoreClock }: ReplayOptions,
): Promise<Replay[]> {
  const { contract } = verifier;
  const cases = findings.map((finding) => ({
    finding,
    testCase:
      mayIgnoreClock && dependsOnStoredClock(contract, finding)
        ? { leftOut: "its answer depends on the clock, and the verifier does not use the `now` that it is given" }
        : createReplayCase(contract, finding),
    runCase: createCaseRunner(contract, { requireStages: flags?.requireStages || finding.flags.requireStages }),
  }));
  // The two requests of an expiry probe must reach one instance.
  const runner = verifier.start({ jobs: contract.usesSystemClock ? 1 : jobs, sequential: true });
  const sendCases = async () => {
    const getProbeRecipe = (testCase: TestCase) =>
      testCase.recipe && isKeySetProbe(contract, testCase.recipe) ? testCase.recipe : undefined;
    const comparisons = await Promise.all(
      cases.map(({ runCase, testCase }) =>
        "leftOut" in testCase || getProbeRecipe(testCase) ? {} : runCase(runner, testCase),
      ),
    );
    const probes = cases.map(({ testCase }) => ("leftOut" in testCase ? undefined : getProbeRecipe(testCase)));
    for (const [index, recipe] of probes.entries())
      if (recipe) comparisons[index] = await runKeySetCase(verifier, runner, recipe);
    if (probes.some(Boolean)) await restoreKeySet(verifier, runner);
    return comparisons;
  };
  const results = await sendCases().finally(runner.close);

  const replays: Replay[] = [];
  for (const [index, { finding, testCase, runCase }] of cases.entries()) {
    if ("leftOut" in testCase) {
      replays.push({ finding, expected: finding.expected, status: "unconfirmed", ...testCase });
      continue;
    }
    // An open case is decided by its primer, as the finding records.
    const { expected } = testCase.mustMatchPrimer ? finding : testCase;
    const replay: Replay = { finding, expected, status: "fixed", ...results[index] };
    if (contract.usesSystemClock && needsExactClock(contract, finding) && !replay.failure)
      replay.leftOut = "its case needs an exact clock, and only one that is further from the bound could be sent";
    if (finding.byChance && testCase.recipe && !replay.failure)
      Object.assign(replay, await findFailingSignature(verifier, runCase, testCase.recipe));
    if (finding.overlap && !("module" in verifier.spec)) replay.leftOut = "only --module can overlap calls";
    if (finding.kind === "wrong-claims" && !replay.failure && "url" in verifier.spec && !verifier.spec.claimsMember)
      replay.leftOut = "its claims are compared only with --claims-member";
    const needed = isIntermittent(finding.kind) ? getFlakyTryCount(finding) : countServerErrorTries(verifier, finding);
    if (needed > 0 && !replay.failure && !replay.leftOut) {
      const interruptionCount = verifier.interruptionCount;
      const tries = needed === Infinity ? TRIES_WITHOUT_A_RATE : needed;
      const { overlap = { before: [], after: [] } } = finding;
      const limits = { tries, failures: 1, ms: flakyMs, overlap: countCalls(overlap) };
      const more = await retryCase(verifier, withOverlappingCalls(runCase, overlap), testCase, limits);
      Object.assign(replay, { observed: undefined }, more.failed[0] ?? more.last);
      replay.tries = { made: more.tries, needed: needed === Infinity ? null : needed };
      if (more.tries < needed || verifier.interruptionCount > interruptionCount) replay.status = "unconfirmed";
    }
    if (!replay.failure && needsEarlierRequests(finding))
      replay.leftOut ??=
        "it fails only after other requests have changed the server's state, so only a new run can show a fix";
    if (replay.failure) replay.status = "open";
    else if (replay.leftOut) replay.status = "unconfirmed";
    else if (isEdited(finding)) replay.status = "edited";
    if (measures && replay.failure) replay.finding = await remeasureExtent(verifier, replay, flags ?? finding.flags);
    replays.push(replay);
  }
  return replays;
}

/** A case that is signed again has another signature, so one that fails only with some is tried with many. */
function findFailingSignature(verifier: Verifier, runCase: CaseRunner, recipe: Recipe): Promise<Comparison> {
  const { contract } = verifier;
  return verifier.withFreshInstance(async (runner) => {
    let result: Comparison = {};
    for (let index = 0; index < SIGNATURES_TO_TRY && !result.failure && !result.leftOut; index++) {
      const reseeded = reseedRecipe(contract, recipe, deriveSerial(recipe.serial + index));
      result = await runCase(runner, buildCase(contract, reseeded).testCase);
    }
    return result;
  });
}

/** The verifier may have become worse since the finding was saved. Without its key, only the stored case can show that. */
async function remeasureExtent(verifier: Verifier, { finding, failure }: Replay, flags: Flags): Promise<StoredFinding> {
  if (finding.draft || !failure) return finding;
  const wasSeen = [getFailureKind(finding), ...(finding.extent?.rates ?? []).map(({ kind }) => kind)].includes(
    failure.kind,
  );
  const changed = wasSeen ? [] : [{ kind: failure.kind, feature: STORED_CASE, failing: ["1"] }];
  if (verifier.contract.canSign) return measureExtent(verifier, finding, flags, changed);
  const { extent } = finding;
  return { ...finding, extent: extent && { ...extent, variants: [...extent.variants, ...changed] } };
}

/** The valid credentials that are stored with these findings, each once. */
function getStoredControls(contract: Contract, findings: readonly StoredFinding[]): TestCase[] {
  const stored = findings.flatMap((finding) => {
    if (isTotalRejection(finding)) return toStoredCase(contract, finding);
    const control = getStoredControl(finding);
    return control ? toStoredCase(contract, { ...control, path: finding.path }) : [];
  });
  const valid = stored.map((testCase) => refreshCase(contract, testCase)).filter(({ expected }) => expected.accept);
  return [...new Map(valid.map((testCase) => [testCase.request.input, testCase])).values()];
}

/**
 * Throws if the verifier rejects the control. A verifier that trusts other keys rejects everything, which would look
 * like a fix of every wrong accept.
 */
async function checkControl(verifier: Verifier, runner: Runner, findings: readonly StoredFinding[]): Promise<void> {
  const { contract } = verifier;
  const controls = [
    ...getStoredControls(contract, findings),
    ...(contract.canSign ? createBaselineCases(contract) : []),
  ];
  if (!controls[0]) {
    const advice = contract.usesSystemClock ? " at the present time; give --key, so that it can be signed again" : "";
    throw new InputError(`${findings[0]?.path} has no control.json with a valid credential${advice}`);
  }
  await runHandshake(verifier, runner, refreshCase(contract, controls[0]));
  const { control, message } = await findAcceptedControl(contract, runner, controls);
  // At the system's clock, a case may get the right answer for the wrong reason.
  if (control && contract.canSign) await probeClock(verifier, runner);
  if (control || findings.every(isTotalRejection)) return;
  throw new InputError(
    `the verifier rejects the control, a plain valid ${contract.noun}${message ? `, saying "${message}"` : ""}, so its other answers show nothing. ${explainBaselineFailure(verifier, message) ?? `Likely causes: ${contract.baselineRejectionHint}`}`,
  );
}

export interface ReplayReport {
  /** Every finding is fixed or accepted. */
  passed: boolean;
  exitCode: 0 | 1 | 2;
  replays: (Replay & Partial<BaselineStatus>)[];
}

export interface ReplayRequest extends Pick<ReplayOptions, "jobs" | "flakyMs"> {
  timeoutMs?: number | undefined;
  known?: KnownEntry[];
  /** Signs each case again at the present time. */
  wallClock?: boolean | undefined;
  /** The user's key, for findings that were signed with it. */
  privateKey?: Jwk | undefined;
}

/** Replays findings that have the same settings, flags and timeout. */
async function replayGroup(
  findings: [StoredFinding, ...StoredFinding[]],
  spec: RunnerSpec,
  request: ReplayRequest,
  issuer: Issuer | undefined,
) {
  const [{ description, flags }] = findings;
  const { timeoutMs = flags.timeoutMs, known = [], wallClock, privateKey } = request;
  const contract = buildContract({ description, privateKey });
  const isClockUnproven = async () => {
    await using verifier = new Verifier(spec, contract, timeoutMs, undefined, issuer);
    const [control] = getStoredControls(contract, findings);
    return !control || !(await verifier.withFreshInstance((runner) => followsGivenClock(contract, runner, control)));
  };
  // A finding of a --wall-clock run keeps its bytes only for a verifier that can be told their clock.
  const usesSystemClock = wallClock || (flags.wallClock && (await isClockUnproven()));
  // With a key, `checkControl` probes the clock.
  const mayIgnoreClock = !usesSystemClock && !flags.wallClock && !contract.canSign && (await isClockUnproven());

  const replayContract = withRunFlags(contract, {
    wallClock: usesSystemClock,
    deployment: getDeployment(spec, issuer),
  });
  await using verifier = new Verifier(spec, replayContract, timeoutMs, undefined, issuer);
  await verifier.withFreshInstance((runner) => checkControl(verifier, runner, findings));
  const replays = await replayOn(verifier, findings, { ...request, measures: known.length > 0, mayIgnoreClock });
  return replays.map((replay) =>
    replay.failure ? { ...replay, ...getBaselineStatus(replay.finding, { known }) } : replay,
  );
}

/** Replays each finding under its own contract, settings and timeout. */
export async function replayFindings(
  findings: readonly StoredFinding[],
  spec: RunnerSpec,
  request: ReplayRequest = {},
): Promise<ReplayReport> {
  const getGroupKey = (finding: StoredFinding) =>
    `${getSettingsKey(finding)} ${finding.flags.wallClock} ${request.timeoutMs ?? finding.flags.timeoutMs}`;
  const replays: ReplayReport["replays"] = [];
  const parent = resolve(findings[0]?.path ?? ".", "..");
  using issuer = await Issuer.listen(spec, basename(parent) === "findings" ? dirname(parent) : DEFAULT_RUN_DIRECTORY);
  for (const group of groupByKey(findings, getGroupKey)) {
    try {
      replays.push(...(await replayGroup(group, spec, request, issuer)));
    } catch (error) {
      throw redactError(getStoredContract(group[0]), error);
    }
  }
  const showsNothing = replays.some(({ status }) => status === "edited" || status === "unconfirmed");
  const exitCode = replays.some(({ fails }) => fails) ? 1 : showsNothing ? 2 : 0;
  return { passed: exitCode === 0, exitCode, replays };
}
