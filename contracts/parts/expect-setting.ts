// The setting `expect`, which decides open inputs.

import { closest } from "fastest-levenshtein";
import type { Catalog } from "../../arbitraries/catalog.js";
import { getDecidedFeatureName } from "../../arbitraries/decided-features.js";
import type { Feature, Severity } from "../../arbitraries/feature.js";
import { listOpenVariants, NAMED_OPEN_INPUTS } from "../../arbitraries/open-inputs.js";
import type { ContractDescription } from "../../generators/contract.js";
import type { WindowRule } from "../../oracles/checks/window.js";
import type { Expectations, ExpectedVerdict } from "../../oracles/expectations.js";
import { InputError } from "../input-error.js";

/** With no leeway no such input exists, so any verdict on one holds. */
const LEEWAY_IDS = ["expired-within-leeway", "premature-within-leeway", "future-iat", "too-old-within-leeway"];

/** The oracle verifies no signature under a key of small or mixed order, so it cannot require an acceptance. */
const ODD_KEY = "odd-key";

/** Undefined if `description`, which has passed its schema, decides no open input. */
export function readExpectations(
  description: ContractDescription,
  window: WindowRule | undefined,
): Expectations | undefined {
  const entries = Object.entries((description.expect ?? {}) as Record<string, ExpectedVerdict>);
  if (entries.length === 0) return undefined;
  return {
    verdictById: new Map(entries),
    boundByPointer: new Map(
      (["issued", "expires"] as const).flatMap((bound) => (window?.[bound] ? [[window[bound].at, bound]] : [])),
    ),
  };
}

/** Each rejected open input is a check that has its id as its name. */
export const getExpectedChecks = (expectations: Expectations | undefined): Record<string, Severity> =>
  Object.fromEntries(
    [...(expectations?.verdictById ?? [])].flatMap(([id, verdict]) => (verdict === "reject" ? [[id, "high"]] : [])),
  );

/** Throws if an id of `expectations` is not that of an open input in `features`, or cannot have its verdict. */
export function validateExpectedIds(features: readonly Feature<never>[], { verdictById }: Expectations): void {
  const ids = [...new Set(listOpenVariants(features).map(({ id }) => id))];
  for (const [id, verdict] of verdictById) {
    if (id === ODD_KEY && verdict === "accept" && ids.includes(id))
      throw new InputError(`cannot expect ${id}=accept: libraries differ on which signatures verify under such a key`);
    if (ids.includes(id) || (LEEWAY_IDS.includes(id) && features.some(({ name }) => name === id))) continue;
    const isOpenElsewhere = NAMED_OPEN_INPUTS.some((row) => (row.id ?? row.feature) === id);
    throw new InputError(
      `cannot expect "${id}", which is no open input of this contract${isOpenElsewhere ? " under these settings" : ""}; ` +
        `the nearest is ${closest(id, ids)}, and \`trustfuzz modes\` with the same --contract lists all`,
    );
  }
}

/** Throws if the rules have removed every variant of an accepted open input from `catalog`. */
export function validateAcceptedIds(catalog: Catalog<never>, { verdictById }: Expectations): void {
  for (const [id, verdict] of verdictById) {
    const name = getDecidedFeatureName(id);
    if (verdict === "accept" && catalog.has(name) && catalog.listVariants(catalog.get(name)).length === 0)
      throw new InputError(`cannot expect ${id}=accept, because another rule rejects that input`);
  }
}
