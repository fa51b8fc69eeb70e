import type { StoredFinding } from "../corpus/finding.js";
import { getStoredControl, getStoredSequence } from "../corpus/finding-requests.js";
import type { Kind, Severity } from "../corpus/kinds.js";
import { getStoredContract } from "../corpus/stored-contract.js";
import { getPrimer, type VerifierRequest } from "../generators/request.js";
import type { JsonObject } from "../oracles/json/value.js";
import type { FixedContext } from "../runners/context.js";
import { tryParseObject } from "../runners/printed-answers.js";
import { createBaselineCases } from "./control.js";
import { getFindingSeverity } from "./severity.js";
import type { ShareableFinding } from "./shareable/shareable-finding.js";
import { toStoredCase } from "./stored-case.js";

/** A request with its expected answer. A null answer is open. */
interface Judged {
  input: string;
  now: string | null;
  expected_verify: boolean | null;
  /** The full expected answer, in the contract's response format. */
  expected: JsonObject | null;
}

/** A finding as a self-contained test vector. */
export interface Vector extends Judged, FixedContext {
  id: string;
  title: string;
  kind: Kind;
  severity: Severity;
  /** To be sent first, to the same instance. */
  primer?: Judged | undefined;
  /** For a race: the inputs that are in flight with it, by whether they begin before it. */
  overlap?: StoredFinding["overlap"];
  /** For an `unsigned-check`: the test fails if this is the verdict on the primer, and the input is accepted. */
  fails_if_primer_verify?: boolean | undefined;
  /** The input is open, but the test fails if the primer is accepted and the input is not. */
  accept_if_primer_verify?: boolean | undefined;
  /** For `wrong-claims`: the payload, whose members the returned claims must equal. */
  expected_claims?: JsonObject | undefined;
  /** A valid credential. */
  control: Judged | null;
  /** A user's key signed the case that failed. These inputs and this policy have the test key in its place. */
  resigned?: true | undefined;
}

/** Every answer comes from the oracle, on the exported bytes. `finding` must be neither `edited` nor `withheld`. */
export function toVector(finding: ShareableFinding): Vector {
  const { id, title, kind, path } = finding;
  const contract = getStoredContract({
    description: finding.testKeyDescription ?? finding.description,
    flags: { wallClock: false, deployment: finding.flags.deployment },
  });
  const evaluateRequest = (request: VerifierRequest): Judged => {
    const { accept, detail } = toStoredCase(contract, { ...request, path }).expected;
    const expected = accept === null ? null : contract.answers.write({ accept, detail });
    return { ...request, now: request.now ?? null, expected_verify: accept, expected };
  };
  const sequence = getStoredSequence(finding);
  const primer = getPrimer(sequence);
  const controls = [
    getStoredControl(finding),
    finding.features.length === 0 ? sequence.request : undefined,
    createBaselineCases(contract)[0]?.request,
  ].filter((request) => request !== undefined);
  return {
    ...{ id, title, kind, severity: getFindingSeverity(finding) },
    ...evaluateRequest(sequence.request),
    // The test of a pair depends on both verdicts, and either is correct for the second input alone.
    ...(finding.unsignedCheck && { expected_verify: null, expected: null }),
    ...contract.context,
    primer: primer && evaluateRequest(primer),
    overlap: finding.overlap,
    fails_if_primer_verify: finding.unsignedCheck?.primerAccepted,
    accept_if_primer_verify: finding.mustMatchPrimer,
    expected_claims:
      kind === "wrong-claims" ? tryParseObject(contract.extractPayload?.(finding.input) ?? "") : undefined,
    control: controls.map(evaluateRequest).find(({ expected_verify }) => expected_verify) ?? null,
    resigned: finding.testKeyDescription && true,
  };
}
