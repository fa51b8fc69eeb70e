import { MAX_ROUNDS } from "../../arbitraries/feature.js";
import { findModes } from "../mode.js";
import { type Schedule, TABLE_CASE_COUNT } from "../schedule.js";

/** The search has at least the cases from `LATEST_START` to the end of the tables, and at most those from `EARLIEST_START`. */
const EARLIEST_START = 4600;
const LATEST_START = 4900;
/** After `TABLE_CASE_COUNT`, one case in this many still comes from the tables. */
const TABLE_ONE_IN = 4;

/** The number of case `index` among the search's cases. Undefined for a case of the tables, as all of a chosen mode are. */
export function getSearchIndex({ contract, spec, roundLength }: Schedule, index: number): number | undefined {
  const start = Math.min(LATEST_START, Math.max(EARLIEST_START, MAX_ROUNDS * roundLength));
  if (index < start || findModes(contract, ...spec.modes).length < contract.modes.length) return undefined;
  if (index < TABLE_CASE_COUNT) return index - start;
  const later = index - TABLE_CASE_COUNT;
  return later % TABLE_ONE_IN === 0 ? undefined : index - start - Math.ceil(later / TABLE_ONE_IN);
}
