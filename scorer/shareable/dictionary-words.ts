import { hash } from "node:crypto";
import type { Step } from "../../arbitraries/recipe.js";
import { SIGNED_EDIT, UNSIGNED_EDIT } from "../../arbitraries/search/member-features.js";
import { WORD_AS_SECRET } from "../../arbitraries/search/secret-feature.js";
import type { StoredFinding } from "../../corpus/finding.js";

const EDIT_FEATURES = [SIGNED_EDIT, UNSIGNED_EDIT];
const REDACTED_DESCRIPTION = "with edited members";

function omitStepValues<F extends StoredFinding>(finding: F, features: readonly string[]): F {
  const omitValue = ({ value, ...step }: Step): Step =>
    value === undefined || features.includes(step.feature) ? step : { ...step, value };
  const { steps, recipe } = finding;
  return {
    ...finding,
    steps: steps?.map(omitValue),
    recipe: recipe && { ...recipe, steps: recipe.steps.map(omitValue) },
  };
}

/**
 * Removes the dictionary words that a view must not show: a word that works as an HMAC secret, and all the words of a
 * case that was not shrunk, since any literal in the verifier's source may be a credential.
 */
export function redactDictionaryEntries<F extends StoredFinding>(finding: F): F {
  const { features, shrunk, explanations } = finding;
  const withoutSecret = features.includes(WORD_AS_SECRET) ? omitStepValues(finding, [WORD_AS_SECRET]) : finding;
  if (shrunk || !features.some((feature) => EDIT_FEATURES.includes(feature))) return withoutSecret;
  return {
    ...omitStepValues(withoutSecret, EDIT_FEATURES),
    title: explanations
      .filter(({ feature }) => EDIT_FEATURES.includes(feature))
      .reduce((title, { what }) => title.replace(what, REDACTED_DESCRIPTION), finding.title),
    explanations: explanations.map((explanation) =>
      EDIT_FEATURES.includes(explanation.feature) ? { ...explanation, what: REDACTED_DESCRIPTION } : explanation,
    ),
    input: "",
    sha256: hash("sha256", ""),
    primerInput: undefined,
    overlap: undefined,
    differences: [],
    canonical: undefined,
    withheld: "it was not shrunk, so it may hold words from the verifier's source",
  };
}
