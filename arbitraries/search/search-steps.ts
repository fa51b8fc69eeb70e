import { type Expectation, OPEN, REJECT } from "../../oracles/judgement.js";
import type { Catalog } from "../catalog.js";
import { WRONG_SIGNER } from "../feature-groups.js";
import type { Step } from "../recipe.js";

export const isSearchStep = (catalog: Catalog<never>, { feature }: Pick<Step, "feature">): boolean =>
  catalog.has(feature) && catalog.get(feature).search !== undefined;

export const hasSearchStep = (catalog: Catalog<never>, steps: readonly Step[] = []): boolean =>
  steps.some((step) => isSearchStep(catalog, step));

/** A word may mean something to a correct verifier, so only a rejection is decided, and not its stage or reason. */
export const keepOnlyRejection = ({ accept }: Expectation): Expectation => (accept === false ? REJECT : OPEN);

/** A search feature's name, and one key of its step. */
export type SearchKey = readonly [feature: string, key: string];

/** What identifies a finding with these steps, in sorted order. Empty if none is a search step. */
export const listSearchKeys = (catalog: Catalog<never>, steps: readonly Step[] = []): SearchKey[] =>
  steps
    .filter((step) => isSearchStep(catalog, step))
    .flatMap((step) =>
      (catalog.get(step.feature).search?.listKeys(step) ?? []).map((key): SearchKey => [step.feature, key]),
    )
    .sort();

/** `steps` without what `key` identifies. Undefined if they do not contain it. */
export function omitSearchKey(catalog: Catalog<never>, steps: readonly Step[], [feature, key]: SearchKey) {
  const index = steps.findIndex((step) => step.feature === feature);
  const step = steps[index];
  const rest = step && catalog.get(feature).search?.omitKey(step, key);
  return rest === step ? undefined : steps.toSpliced(index, 1, ...(rest ? [rest] : []));
}

/** The minimal violations of `catalog`, with the forged signature first. */
export const listViolationsForgeryFirst = ({ minimalViolations }: Catalog<never>): Step[] =>
  minimalViolations.toSorted((a, b) => Number(b.feature === WRONG_SIGNER) - Number(a.feature === WRONG_SIGNER));
