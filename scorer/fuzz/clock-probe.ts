import type { Step } from "../../arbitraries/recipe.js";
import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";
import { createSequence } from "../../generators/request.js";
import { buildCase, createRecipe, type TestCase } from "../../generators/test-case.js";
import { DAY, formatTime, parseTime } from "../../oracles/codecs/time.js";
import type { Runner } from "../../runners/runner.js";
import type { Verifier } from "../../runners/verifier.js";
import { createCaseRunner } from "../compare.js";

/**
 * Sends two credentials with a past clock: one valid only then, and one valid only today. A verifier that gets them
 * wrong reads the system clock, and would get a false finding for every case near a bound.
 */
export async function probeClock({ contract, spec }: Verifier, runner: Runner): Promise<void> {
  if (!contract.clockProbe) return;
  const runCase = createCaseRunner(contract, {});
  const sendRequest = async (probe: Step) =>
    (await runCase(runner, buildCase(contract, createRecipe([probe])).testCase)).failure?.kind;
  const { validOnlyThen, validOnlyToday } = contract.clockProbe;
  if ((await sendRequest(validOnlyThen)) !== "wrong-reject") return;
  if (validOnlyToday && (await sendRequest(validOnlyToday)) !== "wrong-accept") return;
  if ("url" in spec)
    throw new InputError("the verifier follows the system clock, not the Trustfuzz-Now header; run with --wall-clock");
  throw new InputError(
    "the verifier follows the system clock, not the `now` that it is given; pass `now` on to it, set its clock " +
      "with --fake-clock (for a --module), or run with --wall-clock",
  );
}

/** Offsets from a control's clock, at one of which any window with a bound has ended or has not begun. */
const PROBE_OFFSETS = [-20n * 365n * DAY, 20n * 365n * DAY];

/**
 * Whether the verifier is shown to use the clock that it is given: it accepts `control`, a valid credential, and rejects
 * it at another clock. Unlike `probeClock`, this needs no private key.
 */
export async function followsGivenClock(contract: Contract, runner: Runner, control: TestCase): Promise<boolean> {
  const clock = parseTime(control.request.now ?? "")?.instant;
  const runCase = createCaseRunner(contract, {});
  if (clock === undefined || !(await runCase(runner, control)).observed?.accept) return false;
  for (const offset of PROBE_OFFSETS) {
    const request = { ...control.request, now: formatTime(clock + offset) };
    const { expected } = contract.judge(request);
    if (
      expected.accept === false &&
      (await runCase(runner, { ...createSequence(request), expected })).observed?.accept === false
    )
      return true;
  }
  return false;
}
