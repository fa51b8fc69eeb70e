import type { JsonObject } from "../../../oracles/json/value.js";

/** A rule that the profile does not have, because only the verifier's owner can confirm it. */
export interface ProposedRule {
  /** The words of a flag, or profile members if no flag states the rule. */
  setting: string[] | JsonObject;
  /** Completes "add the rule if …". */
  condition: string;
}

/** Inferred profile members, with one sentence for each proved or guessed fact. */
export interface InferredProfile {
  members: JsonObject;
  proved: string[];
  guessed: string[];
  /** The members of the sample whose values were replaced by dummies. */
  replaced?: string[];
  proposed?: ProposedRule[];
}

export const mergeProfiles = (profiles: readonly Partial<InferredProfile>[]): InferredProfile => ({
  members: Object.assign({}, ...profiles.map(({ members }) => members)),
  proved: profiles.flatMap(({ proved = [] }) => proved),
  guessed: profiles.flatMap(({ guessed = [] }) => guessed),
});

const MAX_LISTED = 6;

export function formatList(items: readonly string[]): string {
  const shown =
    items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED - 1), `${items.length - MAX_LISTED + 1} more`] : items;
  return new Intl.ListFormat("en-GB").format(shown);
}
