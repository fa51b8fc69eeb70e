// Advice that depends on how the verifier is reached, which a contract does not know.
import { guessRejectedSetting } from "../contracts/rejection-hints.js";
import { type Finding, isTotalRejection } from "../corpus/finding.js";
import type { Verifier } from "../runners/verifier.js";
import { parseServerError } from "./server-error.js";

function describeKeySetUse({ issuer, contract }: Verifier): string | undefined {
  if (!issuer || contract.keys.algorithm.isSymmetric) return undefined;
  if (issuer.keySetFetchCount > 0) return "It fetched the key set.";
  const unknownPath =
    issuer.lastUnknownPath === undefined ? "" : `, but asked for ${issuer.lastUnknownPath.slice(0, 100)}`;
  return `It did not fetch the key set at ${issuer.keySetUrl}${unknownPath}.`;
}

/** Whether the verifier fetched the key set, and the likeliest setting, given its `words` about a baseline credential. */
export function explainBaselineFailure(verifier: Verifier, words = ""): string | undefined {
  const { issuer, contract, spec } = verifier;
  const setting = guessRejectedSetting(contract, words, {
    isServer: "url" in spec,
    keySet: issuer && { isFetched: issuer.keySetFetchCount > 0, url: issuer.keySetUrl, caFile: issuer.caFile },
  });
  const sentences = [describeKeySetUse(verifier), setting && `Likeliest cause: ${setting}.`];
  return sentences.filter(Boolean).join(" ") || undefined;
}

function suggestStatusSetting({ observed: { problem = "" }, expected }: Finding): string | undefined {
  const unlistedStatus = /^sent status (4\d\d) .* neither --accept-status nor --reject-status$/s.exec(problem)?.[1];
  if (unlistedStatus) return `If status ${unlistedStatus} is a rejection, add it to --reject-status.`;
  const { status } = parseServerError(problem) ?? {};
  if (!status) return undefined;
  const isRejection = status === "500" && expected.accept !== true;
  return `Every response with this status and form of body counts here.${isRejection ? " If the service rejects with 500 by design, add 500 to --reject-status." : ""}`;
}

/** The members of `finding` that the runner's advice changes. */
export function getRunnerAdvice(verifier: Verifier, finding: Finding): Pick<Finding, "setting" | "explanations"> {
  const { setting, explanations, observed } = finding;
  const advice = isTotalRejection(finding) ? explainBaselineFailure(verifier, observed.message) : undefined;
  if (!advice) return { setting: suggestStatusSetting(finding) ?? setting, explanations };
  // The contract's own causes concern an adapter, which a server does not have.
  const createHint = (hint: string) => ("url" in verifier.spec ? advice : `${advice} ${hint}`);
  return {
    setting,
    explanations: explanations.map((explanation) => ({ ...explanation, hint: createHint(explanation.hint) })),
  };
}
