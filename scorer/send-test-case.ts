import { setTimeout as sleep } from "node:timers/promises";
import type { Contract } from "../generators/contract.js";
import {
  createSequence,
  hasNoWait,
  isSendStep,
  type Sequence,
  type SetupStep,
  type VerifierRequest,
} from "../generators/request.js";
import { MILLISECOND } from "../oracles/codecs/time.js";
import type { Outcome, Runner } from "../runners/runner.js";

const REFRESH_INTERVAL_MS = 250;

/** A wait tests what the verifier remembers of a valid credential, so it must have accepted each request before it. */
async function sendWithWaits(
  { answers, isSingleUse }: Contract,
  runner: Runner,
  { setupSteps, request }: Sequence<SetupStep>,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  let accepted: VerifierRequest | undefined;
  for (const step of setupSteps) {
    if (isSendStep(step)) {
      const outcome = await runner.sendRequest(createSequence(step.request));
      const verdict = "answer" in outcome ? answers.read(outcome.answer, false) : undefined;
      if (typeof verdict !== "object" || !verdict.accept)
        return { leftOut: "the verifier did not accept the credential before it expired" };
      accepted = step.request;
      continue;
    }
    const getRemainingMs = () => Number(step.waitUntil / MILLISECOND) - Date.now() + 1;
    // Other cases would evict the credential from a bounded cache. A single-use one would renew its record.
    while (accepted && !isSingleUse && getRemainingMs() > REFRESH_INTERVAL_MS) {
      await sleep(REFRESH_INTERVAL_MS, undefined, { signal });
      await runner.sendRequest(createSequence(accepted));
    }
    await sleep(Math.max(0, getRemainingMs()), undefined, { signal });
  }
  return runner.sendRequest(createSequence(request));
}

/** Runs the steps of a case. Waits happen here, so that they hold no connection or process. `signal` aborts a wait. */
export const sendTestCase = (
  contract: Contract,
  runner: Runner,
  sequence: Sequence<SetupStep>,
  signal?: AbortSignal,
): Promise<Outcome> =>
  hasNoWait(sequence) ? runner.sendRequest(sequence) : sendWithWaits(contract, runner, sequence, signal);
