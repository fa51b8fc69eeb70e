import type { Recipe } from "../../arbitraries/recipe.js";
import { decodeDictionary, type SharedDictionary } from "../../corpus/dictionary/shared-dictionary.js";
import { listIndexes, type Task } from "../../corpus/threads/batches.js";
import { getSchedule } from "../../corpus/threads/stream-spec.js";
import { preservesValidity } from "../../generators/mode.js";
import type { Schedule } from "../../generators/schedule.js";
import { getSearchIndex } from "../../generators/search/search-index.js";
import { SearchSchedule } from "../../generators/search/search-schedule.js";
import { buildCase, type TestCase } from "../../generators/test-case.js";
import { type Expectation, toDetailRows } from "../../oracles/judgement.js";
import { withUnusedSerial } from "../single-use.js";
import { setSystemClock } from "../system-clock.js";

export interface ScheduledCase extends TestCase {
  recipe: Recipe;
  index: number;
  mode: string;
  features: string[];
  /** The feature that the case was generated for, if all its other features are valid. */
  mainFeature: string | undefined;
  /** The expected answer as a row of the summary. */
  answerLabel: string;
}

function getAnswerLabel({ accept, detail }: Expectation): string {
  if (detail !== null) return Object.values(toDetailRows(detail)).join(" ");
  return accept === null ? "open" : "rejected, for any cause";
}

const SEARCH_MODE = "search";

let latest: { dictionaryId: string; schedule: SearchSchedule } | undefined;

/** Caches the search of the current run, so that a thread does not rebuild it for every batch. */
function getSearchSchedule({ contract, spec }: Schedule, dictionary: SharedDictionary): SearchSchedule {
  if (latest?.dictionaryId !== dictionary.id)
    latest = {
      dictionaryId: dictionary.id,
      schedule: new SearchSchedule(contract, spec.seed, decodeDictionary(dictionary)),
    };
  return latest.schedule;
}

function drawCase(schedule: Schedule, dictionary: SharedDictionary, index: number): { mode: string; recipe: Recipe } {
  const searchIndex = getSearchIndex(schedule, index);
  if (searchIndex !== undefined)
    return { mode: SEARCH_MODE, recipe: getSearchSchedule(schedule, dictionary).at(searchIndex) };
  const { mode, recipe } = schedule.at(index);
  return { mode: mode.name, recipe };
}

export const casesTask: Task<SharedDictionary, ScheduledCase[]> = {
  name: "cases",
  run(batch) {
    const schedule = getSchedule(batch.spec);
    return listIndexes(batch).map((index) => {
      const { mode, recipe: drawn } = drawCase(schedule, batch.extra, index);
      const recipe = setSystemClock(schedule.contract, withUnusedSerial(schedule.contract, drawn));
      const { setupSteps, request, unsignedCheck, mustMatchPrimer, expected } = buildCase(
        schedule.contract,
        recipe,
      ).testCase;
      return {
        setupSteps,
        request,
        unsignedCheck,
        mustMatchPrimer,
        expected,
        recipe,
        index,
        mode,
        features: recipe.steps.map(({ feature }) => feature),
        mainFeature:
          mode !== SEARCH_MODE &&
          recipe.steps.every(({ feature }, n) => n === 0 || preservesValidity(schedule.contract.catalog.get(feature)))
            ? recipe.steps[0]?.feature
            : undefined,
        answerLabel: getAnswerLabel(expected),
      };
    });
  },
};
