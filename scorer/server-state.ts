// A server keeps its state between instances, so an error that repeats may still depend on earlier requests: for
// example, on those that exhausted the rate limit of its key lookups.

import type { Finding } from "../corpus/finding.js";
import { SERVICE_EXIT } from "../corpus/kinds.js";
import { createSequence, type VerifierRequest } from "../generators/request.js";
import type { Runner } from "../runners/runner.js";
import type { Verifier } from "../runners/verifier.js";
import type { Failure } from "./compare.js";
import type { FailureCondition } from "./triage/conditions/experiment.js";

const SERVER_STATE: FailureCondition = {
  aspect: "server-state",
  matters: true,
  words:
    "the server's state, such as an exhausted rate limit: it now gives this error for a request that it answered earlier in the run",
  clause: "once earlier requests have changed the server's state",
};

/** A control must fail this many times in a row, to rule out a random error. */
const CONTROL_REPEAT_COUNT = 4;
const SEARCH_TIMEOUT_MS = 20_000;
/** A limit that was exhausted before the run began leaves no evidence, so every server error is retried this often. */
const MIN_REPLAY_TRIES = 128;

/** The control that last showed a change of state. It is tried first, and may have left the verifier's history. */
const failedControls = new WeakMap<Verifier, VerifierRequest>();

/** Removes request ids, timestamps and counters from an error message. */
export const normalizeMessage = (message: string) => message.replace(/(?<!status )\b[\w-]*\d[\w-]*/g, "");

async function failsRepeatedly(runner: Runner, control: VerifierRequest, problem: string) {
  for (let count = 0; count < CONTROL_REPEAT_COUNT; count++) {
    const outcome = await runner.sendRequest(createSequence(control));
    if (!("error" in outcome) || normalizeMessage(outcome.error.message) !== normalizeMessage(problem)) return false;
  }
  return true;
}

/** Resends the requests that the server has answered. Returns a condition if one of them now gets the same error. */
export async function findStateConditions(
  verifier: Verifier,
  { problem, cost, symptoms }: Failure,
): Promise<FailureCondition[]> {
  const controls = [failedControls.get(verifier) ?? [], verifier.listAnsweredRequests()].flat();
  // A process that has exited is replaced, so its successor has no state.
  if (problem === undefined || cost === "wait" || symptoms.includes(SERVICE_EXIT) || controls.length === 0) return [];
  const deadline = performance.now() + SEARCH_TIMEOUT_MS;
  return verifier.withFreshInstance(async (runner) => {
    for (const control of controls) {
      if (await failsRepeatedly(runner, control, problem)) {
        failedControls.set(verifier, control);
        return [SERVER_STATE];
      }
      if (performance.now() > deadline) break;
    }
    return [];
  });
}

const dependsOnServerState = ({ conditions = [] }: Pick<Finding, "conditions">) =>
  conditions.some(({ aspect }) => aspect === SERVER_STATE.aspect);

/** Other requests brought the server into that state, and repeating a valid credential does not. */
export const needsEarlierRequests = (finding: Finding): boolean =>
  dependsOnServerState(finding) && finding.expected.accept !== false;

/**
 * How many tries of a server error's case must pass in a replay, or 0 for any other finding. A restart or a pause
 * resets a rate limit, so the replay must send at least as many requests as the run did before the error.
 */
export function countServerErrorTries({ spec }: Verifier, { observed, conditions, first, delivery }: Finding): number {
  if (!("url" in spec) || observed.problem === undefined || delivery?.keySet) return 0;
  return MIN_REPLAY_TRIES + (dependsOnServerState({ conditions }) ? first.index : 0);
}
