import { InputError } from "../contracts/input-error.js";
import type { VerifierRequest } from "../generators/request.js";
import { buildCase, createRecipe, type TestCase } from "../generators/test-case.js";
import { isObject, type JsonObject } from "../oracles/json/value.js";
import { listComparedClaims } from "../oracles/returned-claims.js";
import { createStreamRequest } from "../runners/context.js";
import { tryParseObject } from "../runners/printed-answers.js";
import { findErrorLine, type Runner, truncate } from "../runners/runner.js";
import type { Verifier } from "../runners/verifier.js";
import { compareOutcome, type Failure } from "./compare.js";
import { explainBaselineFailure } from "./runner-advice.js";
import { sendTestCase } from "./send-test-case.js";
import { redactSignatures } from "./shareable/signature-redaction.js";
import { withUnusedSerial } from "./single-use.js";

/** Retries, so that an intermittently failing verifier gets a finding and not a set-up error. */
const ATTEMPTS = 3;
const MIN_STARTUP_MS = 250;
/** Later starts compete for CPU, so their timeout is this multiple of the first start's duration. */
const STARTUP_MARGIN = 3;

/** What the runner sent, and what it expected back. */
function describeProtocol({ spec, contract }: Verifier, request: VerifierRequest, timedOut: boolean): [string, string] {
  const text = truncate(request.input, 50);
  const { example } = contract.answers;
  if ("stream" in spec) {
    const streamMessage = createStreamRequest(
      { contract: contract.context.contract, policy: contract.context.policy },
      "0r",
      request,
    );
    const line = `one line${timedOut ? ", flushed at once," : ""} like {"id": "0r", ${example.slice(1)}`;
    return [truncate(JSON.stringify(streamMessage), 110), line];
  }
  if ("verifier" in spec) {
    return spec.rejectExit
      ? [`<dir>/case.json, the file holding ${text}`, "exit 0, since it is valid"]
      : [
          `<dir>/case.json --json, the file holding ${text}`,
          `${example} on stdout, and exit 0 to accept or 1 to reject (--reject-exit judges by the exit code alone)`,
        ];
  }
  if (!("url" in spec)) return [text, example];
  if (spec.verdictMember !== undefined)
    return [text, `a JSON body whose ${spec.verdictMember} is ${spec.acceptValue?.join(" or ") ?? true}`];
  if (spec.rejectStatus) return [text, `status ${spec.acceptStatus?.join(" or ") ?? 200}, since it is valid`];
  return [text, `${example} (--reject-status and --verdict-member read other responses)`];
}

/** The line of a stack trace that names the error, unless the problem quotes it already. */
function describeStderr({ problem, stderr = "" }: Failure): string {
  const line = findErrorLine(stderr);
  return line && !problem?.includes(line.slice(0, 40)) ? `; its stderr ends: ${line}` : "";
}

/** Says what was sent, what came back and what was expected, on one line. */
function createHandshakeError(verifier: Verifier, request: VerifierRequest, failure: Failure): InputError {
  const [sent, expected] = describeProtocol(verifier, request, failure.cost === "wait");
  const cause =
    failure.problem?.startsWith("sent status") &&
    explainBaselineFailure(verifier, failure.problem.slice("sent ".length));
  const advice =
    failure.cost === "wait" ? " If it is slow to start, raise --timeout." : cause && verifier.issuer ? ` ${cause}` : "";
  const message = `the verifier cannot answer its first case: it ${failure.problem}${describeStderr(failure)}.${advice} Sent: ${sent} Expected: ${expected}`;
  return new InputError(redactSignatures(verifier.contract, message));
}

/** A `--claims-member` that finds no claim would let every comparison pass. */
function checkClaimsMember({ spec, contract }: Verifier, { input }: VerifierRequest, { claims }: JsonObject): void {
  if (!("url" in spec) || spec.claimsMember === undefined) return;
  const payload = tryParseObject(contract.extractPayload?.(input) ?? "") ?? {};
  if (isObject(claims) && listComparedClaims(payload, claims).length > 0) return;
  const names = listComparedClaims(payload, payload).join(", ");
  throw new InputError(
    `--claims-member ${spec.claimsMember} is no object with any of ${names} in the accepting response`,
  );
}

/** Sends a baseline credential to check that the verifier responds, and measures its start-up time. */
export async function runHandshake(
  verifier: Verifier,
  runner: Runner,
  testCase: TestCase = buildCase(verifier.contract, withUnusedSerial(verifier.contract, createRecipe([]))).testCase,
): Promise<void> {
  const { spec, contract } = verifier;
  if ("module" in spec && spec.fakeClock && testCase.request.now === undefined)
    throw new InputError(`--fake-clock has no clock to set, since none is sent beside a ${contract.noun}`);
  for (let attempt = 1; ; attempt++) {
    const started = performance.now();
    const outcome = await sendTestCase(contract, runner, testCase);
    const { failure, leftOut, observed } = compareOutcome(contract, testCase.expected, outcome, {});
    if (observed?.accept && "answer" in outcome) checkClaimsMember(verifier, testCase.request, outcome.answer);
    if (leftOut) throw new InputError(`even the simplest valid ${contract.noun} cannot be sent: ${leftOut}`);
    if (failure?.problem === undefined) {
      const measured = STARTUP_MARGIN * (performance.now() - started);
      verifier.startupMs =
        MIN_STARTUP_MS + Math.min(measured, STARTUP_MARGIN * (verifier.timeoutMs + verifier.startupMs));
      return;
    }
    if (attempt === ATTEMPTS || failure.cost === "wait")
      throw createHandshakeError(verifier, testCase.request, failure);
  }
}
