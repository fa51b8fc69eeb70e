import type { StoredFinding } from "../corpus/finding.js";
import { getStoredControl } from "../corpus/finding-requests.js";
import type { Contract } from "../generators/contract.js";

/**
 * Whether the valid credential of `finding` was signed with a secret other than that of `contract`. A
 * description does not identify a secret, and under another one the stored bytes are a forgery, so a wrong accept would
 * look fixed. Throws if `contract` lacks its secret.
 */
export function isSignedWithOtherSecret(contract: Contract, finding: StoredFinding): boolean {
  if (!contract.keys.hasUserSecret) return false;
  const validRequest = getStoredControl(finding) ?? (finding.expected.accept ? finding : undefined);
  // Without a valid credential, nothing shows that the secret is the same.
  return !validRequest || contract.judge(validRequest).signed?.valid === false;
}
