import type { Finding } from "../../corpus/finding.js";
import { getStoredContract } from "../../corpus/stored-contract.js";

/** The features that apply one shared table of edits to a member. */
const MEMBER_FEATURE = /-(near-miss|retyped)$/;

/** The key by which one wrong comparison is grouped across members. Undefined for any other finding. */
export function getEditSignature(finding: Finding): { key: string; words: string } | undefined {
  const [step, another] = finding.steps ?? [];
  if (finding.kind !== "wrong-accept" || !step || another || !MEMBER_FEATURE.test(step.feature)) return undefined;
  const { catalog } = getStoredContract(finding);
  // A label may begin with the member's name, or with where the value stands.
  const edit = catalog.has(step.feature) && catalog.get(step.feature).label(step)?.replace(/^.*: /, "");
  return edit ? { key: `edit ${edit}`, words: `accepts the same change in several members (${edit})` } : undefined;
}
