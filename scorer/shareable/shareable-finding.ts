import { hash } from "node:crypto";
import { InputError } from "../../contracts/input-error.js";
import { isEdited } from "../../corpus/edited-finding.js";
import { isTotalRejection, type StoredFinding } from "../../corpus/finding.js";
import type { RunDirectory } from "../../corpus/run-directory.js";
import { getStoredContract } from "../../corpus/stored-contract.js";
import type { Contract, ContractDescription } from "../../generators/contract.js";
import { getFindingSteps } from "../severity.js";
import { redactDictionaryEntries } from "./dictionary-words.js";
import { redactValue } from "./signature-redaction.js";
import { createTestKeyContract, type SignedMembers, signWithTestKey } from "./test-key-finding.js";

/** A finding that holds no signature by a user's key. Every view and export is made from one. */
export interface ShareableFinding extends StoredFinding {
  /** The stored input or primer has changed since it was saved, so it may no longer show the fault. */
  edited?: boolean | undefined;
  /** A user's key signed the stored case. The inputs here are signed with the test key that this description trusts. */
  testKeyDescription?: ContractDescription | undefined;
  /** Why no input can be shown. `input` is then empty. */
  withheld?: string | undefined;
}

const NOT_EQUIVALENT = "the test key gives no equivalent case";

/** Why the same steps under another key might not show the fault. */
function findKeyDependence(contract: Contract, finding: StoredFinding): string | undefined {
  if (isEdited(finding)) return "the stored input has been edited";
  if (!finding.shrunk) return "the case was not shrunk, so the failure may depend on its exact bytes";
  if (finding.byChance) return "the failure depends on the signature, the id or the length";
  if (isTotalRejection(finding)) return "the failure may depend on the key";
  return getFindingSteps(contract, finding).length === finding.steps?.length ? undefined : NOT_EQUIVALENT;
}

function withholdInputs(contract: Contract, finding: StoredFinding, reason: string) {
  const { primer, unsignedCheck, differences, canonical } = finding;
  const members: SignedMembers = {
    input: "",
    primer: primer && { ...primer, sha256: undefined },
    primerInput: undefined,
    controlInput: undefined,
    unsignedCheck: unsignedCheck && { primerAccepted: unsignedCheck.primerAccepted },
    differences: redactValue(contract, differences),
    // Redaction would invalidate the offsets.
    canonical: canonical && redactValue(contract, canonical.text) === canonical.text ? canonical : undefined,
  };
  return { ...members, overlap: undefined, withheld: `a user's key signed it, and ${reason}` };
}

function replaceInputs(contract: Contract, finding: StoredFinding) {
  const keyDependence = findKeyDependence(contract, finding);
  if (keyDependence) return withholdInputs(contract, finding, keyDependence);
  try {
    const testContract = createTestKeyContract(contract);
    const members = signWithTestKey(finding, testContract);
    if (members) return { ...members, testKeyDescription: testContract.description };
  } catch (error) {
    // A setting can be bound to the user's key, and a stored clock can be malformed.
    if (!(error instanceof InputError || error instanceof RangeError)) throw error;
  }
  return withholdInputs(contract, finding, NOT_EQUIVALENT);
}

/**
 * No stored input that a user's key signed is kept, whatever its verdict: a tampered, re-encoded or truncated case still
 * holds enough of a true signature to recover a valid credential.
 */
function omitUserSignatures(stored: StoredFinding): ShareableFinding {
  const finding = isEdited(stored) ? { ...stored, edited: true } : stored;
  if (stored.description.trustedKey === undefined) return finding;
  const contract = getStoredContract(stored);
  const { observed, extent } = stored;
  const inputs = replaceInputs(contract, stored);
  return {
    ...finding,
    ...inputs,
    // The recipe gives the signed bytes, so the digest of the stored input would confirm a guess of an HMAC secret.
    sha256: hash("sha256", inputs.input),
    observed: redactValue(contract, observed),
    extent: extent?.worst
      ? { ...extent, worst: { ...extent.worst, what: redactValue(contract, extent.worst.what) } }
      : extent,
  };
}

export const toShareableFinding = (stored: StoredFinding): ShareableFinding =>
  redactDictionaryEntries(omitUserSignatures(stored));

/** The run's `error` can quote the verifier's output. */
export function toShareableRun<R extends RunDirectory>(run: R): R {
  const { state, findings } = run;
  const error = state.error && redactValue(getStoredContract(state), state.error);
  return { ...run, state: { ...state, error }, findings: findings.map(toShareableFinding) };
}
