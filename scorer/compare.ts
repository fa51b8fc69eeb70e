import pLimit, { type LimitFunction } from "p-limit";
import { hasSearchStep, keepOnlyRejection } from "../arbitraries/search/search-steps.js";
import type { Finding } from "../corpus/finding.js";
import { type FailureKind, type Kind, SERVICE_EXIT } from "../corpus/kinds.js";
import type { Contract } from "../generators/contract.js";
import { buildCase, type PrimerRule, type TestCase } from "../generators/test-case.js";
import { isObject, type Json, type JsonObject } from "../oracles/json/value.js";
import type { Expectation, Verdict } from "../oracles/judgement.js";
import { LEVELS, type Level } from "../oracles/response-format.js";
import { findClaimDifferences } from "../oracles/returned-claims.js";
import { keepUnredacted } from "../runners/redaction/redactor.js";
import {
  type Outcome,
  type Overlap,
  type Runner,
  type RunnerError,
  truncate,
  truncateRedacted,
} from "../runners/runner.js";
import { sendTestCase } from "./send-test-case.js";
import { withUnusedSerial } from "./single-use.js";
import { sendAtSystemClock, setSystemClock } from "./system-clock.js";

export interface Failure {
  kind: FailureKind;
  /** The wrong stages, or the wrong reason. */
  symptoms: string[];
  /** The `message` of the verifier's answer. */
  message?: string | undefined;
  /** For a verifier that gave no usable answer. */
  problem?: string | undefined;
  stderr?: string | undefined;
  cost?: RunnerError["cost"];
  /** Under the system clock: the clock at which the failing case was signed. */
  signedAt?: string | undefined;
  /** Under a single-use rule: the serial with which the failing case was signed. */
  serial?: string | undefined;
  claims?: Finding["observed"]["claims"];
}

export interface Comparison {
  failure?: Failure | undefined;
  observed?: Verdict | undefined;
  /** The detail level of the answer, on a case whose detail is decided. */
  level?: Level | undefined;
  /** Why the runner could not send the case. It has then neither passed nor failed. */
  leftOut?: string | undefined;
  /** For a failure: the calls that overlapped the case. */
  overlap?: Overlap | undefined;
  /** Under the system clock: the case as it was sent, which may have been signed again. */
  sent?: TestCase | undefined;
}

export interface Rules {
  /** Anything below the `full` level fails. */
  requireStages?: boolean | undefined;
  /** `"skip"` is a mismatch, as in the UTA publisher's scorer. */
  forbidSkip?: boolean | undefined;
}

export const UNREPORTED = "unreported";

export const toFailure = ({ kind, message, stderr, cost, endsService }: RunnerError): Failure => ({
  kind,
  symptoms: endsService ? [SERVICE_EXIT] : [],
  problem: message,
  stderr,
  cost,
});

const MAX_MESSAGE_LENGTH = 500;

const getMessage = ({ message }: JsonObject) =>
  typeof message === "string" && message.trim() !== ""
    ? truncate(message, MAX_MESSAGE_LENGTH).toWellFormed()
    : undefined;

const MAX_CLAIM_LENGTH = 120;
const MAX_CLAIM_COUNT = 4;

/** The failure of an answer whose verdict is right. `input` is undefined if its claims cannot be compared. */
function findSideFailure(
  { extractPayload }: Contract,
  outcome: Outcome & { answer: JsonObject },
  isAccepted: boolean,
  input: string | undefined,
): Failure | undefined {
  const { answer, redact = keepUnredacted } = outcome;
  if (outcome.fetchedUntrustedUrl) return { kind: "untrusted-fetch", symptoms: [], message: getMessage(answer) };
  if (!isAccepted || !isObject(answer.claims) || !extractPayload || input === undefined) return undefined;
  const format = (value: Json) => truncateRedacted(JSON.stringify(value), redact, MAX_CLAIM_LENGTH).toWellFormed();
  const claims = findClaimDifferences(extractPayload(input), answer.claims)
    .slice(0, MAX_CLAIM_COUNT)
    .map(({ name, signed, returned }) => ({ name: format(name), signed: format(signed), returned: format(returned) }));
  return claims.length > 0 ? { kind: "wrong-claims", symptoms: [], claims } : undefined;
}

export function compareOutcome(
  contract: Contract,
  expected: Expectation,
  outcome: Outcome,
  rules: Rules,
  { unsignedCheck, mustMatchPrimer }: PrimerRule = {},
  input?: string,
): Comparison {
  const { answers, checks } = contract;
  if ("error" in outcome) return { failure: toFailure(outcome.error) };
  if ("leftOut" in outcome) return { leftOut: outcome.leftOut };
  const { redact = keepUnredacted } = outcome;
  const verdict = answers.read(outcome.answer, expected.detail !== null);
  if (typeof verdict === "string") {
    const message = `answered ${truncateRedacted(JSON.stringify(outcome.answer), redact)}, in which ${verdict}`;
    return { failure: toFailure({ kind: "bad-answer", message }) };
  }
  // The detail is compared unredacted, and stored redacted.
  const { detail } = verdict;
  const isFreeText = typeof detail === "string" && detail !== expected.detail && !checks.includes(detail);
  const observed = isFreeText ? { ...verdict, detail: redact(detail) } : verdict;
  const primerAnswer = outcome.setupAnswers?.[0];
  const primerVerdict = primerAnswer && answers.read(primerAnswer, false);
  const isPrimerAccepted = typeof primerVerdict === "object" ? primerVerdict.accept : undefined;
  if (primerAnswer && unsignedCheck && observed.accept && isPrimerAccepted === unsignedCheck.primerAccepted)
    return { observed, failure: { kind: "unsigned-check", symptoms: [], message: getMessage(primerAnswer) } };
  if (mustMatchPrimer && isPrimerAccepted && !observed.accept)
    return { observed, failure: { kind: "wrong-reject", symptoms: [], message: getMessage(outcome.answer) } };
  const isVerdictRight = (expected.accept ?? observed.accept) === observed.accept;
  const sideFailure = isVerdictRight ? findSideFailure(contract, outcome, observed.accept, input) : undefined;
  if (sideFailure) return { observed, failure: sideFailure };
  // Rejecting the second input of such a pair is the fix, so it is never wrong, although that input is valid alone.
  if (expected.accept === null || (unsignedCheck && expected.accept)) return { observed };

  const compared = expected.detail !== null && detail !== null ? answers.compare(expected.detail, detail) : undefined;
  const level = expected.detail === null ? undefined : (compared?.level ?? "verdict");
  const symptoms = compared?.symptoms ?? [];
  const failing = (kind: Failure["kind"], failureSymptoms = symptoms): Comparison => ({
    observed,
    level,
    failure: { kind, symptoms: failureSymptoms, message: getMessage(outcome.answer) },
  });
  if (observed.accept !== expected.accept) return failing(observed.accept ? "wrong-accept" : "wrong-reject");
  if (symptoms.length > 0) return failing("wrong-stage");
  const tooLittle =
    (rules.requireStages && level === "verdict") ||
    ((rules.requireStages || rules.forbidSkip) && level === "first-failure");
  return tooLittle ? failing("wrong-stage", [UNREPORTED]) : { observed, level };
}

export type CaseRunner = (runner: Runner, testCase: TestCase) => Promise<Comparison>;

/** Sends a case and compares the answer. `signal` ends the wait of a case that has one. */
export async function runTestCase(
  contract: Contract,
  rules: Rules,
  runner: Runner,
  testCase: TestCase,
  signal?: AbortSignal,
): Promise<Comparison> {
  const { sent, outcome } = contract.usesSystemClock
    ? await sendAtSystemClock(contract, runner, testCase, signal)
    : { sent: undefined, outcome: await sendTestCase(contract, runner, testCase, signal) };
  const { expected, request, recipe } = sent ?? testCase;
  // A correct verifier may also convert a claim that the search has added, so returned claims are not compared.
  const comparison = hasSearchStep(contract.catalog, recipe?.steps)
    ? compareOutcome(contract, keepOnlyRejection(expected), outcome, rules)
    : compareOutcome(contract, expected, outcome, rules, testCase, request.input);
  if (comparison.failure && contract.isSingleUse) {
    if (outcome.wasResent && comparison.failure.kind === "wrong-reject")
      return { leftOut: "its single use may have gone to an attempt that failed" };
    comparison.failure.serial = recipe?.serial;
  }
  if (comparison.failure && outcome.overlap) comparison.overlap = outcome.overlap;
  if (comparison.failure && sent) comparison.failure.signedAt = sent.recipe?.now;
  return sent ? { ...comparison, sent } : comparison;
}

const queueByRunner = new WeakMap<Runner, LimitFunction>();

/**
 * For a case that may have been sent before. Under the system clock, cases queue here and not in the runner, so that
 * each is signed just before it is sent.
 */
export function createCaseRunner(contract: Contract, rules: Rules): CaseRunner {
  const runCase: CaseRunner = (runner, testCase) => {
    const recipe =
      contract.isSingleUse && testCase.recipe && setSystemClock(contract, withUnusedSerial(contract, testCase.recipe));
    return runTestCase(contract, rules, runner, recipe ? buildCase(contract, recipe).testCase : testCase);
  };
  if (!contract.usesSystemClock) return runCase;
  return (runner, testCase) => queueByRunner.getOrInsertComputed(runner, () => pLimit(1))(runCase, runner, testCase);
}

/** The end of a service's process is another fault than an error status. */
export const isSameKind = (a: { kind: Kind; symptoms: readonly string[] }, b: Failure): boolean =>
  a.kind === b.kind && a.symptoms.includes(SERVICE_EXIT) === b.symptoms.includes(SERVICE_EXIT);

export const hasCommonSymptom = (a: { symptoms: readonly string[] }, b: { symptoms: readonly string[] }): boolean =>
  a.symptoms.some((symptom) => b.symptoms.includes(symptom));

/**
 * Whether shrinking may move from `first` to `later`. A wrong stage can become a wrong verdict once other violations
 * are removed.
 */
export function isSameFailure(first: Failure, later: Failure | undefined): later is Failure {
  if (!later) return false;
  return first.kind === "wrong-stage" ? hasCommonSymptom(first, later) : isSameKind(first, later);
}

export const getLowerLevel = (a: Level | null, b: Level | null | undefined): Level | null =>
  !b || (a && LEVELS.indexOf(a) <= LEVELS.indexOf(b)) ? a : b;
