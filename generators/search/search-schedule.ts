import { pickCyclic } from "../../arbitraries/feature.js";
import type { Recipe, Step } from "../../arbitraries/recipe.js";
import type { Contract } from "../contract.js";
import type { WeightedGenerator } from "../mode.js";
import { createSeededRandom } from "../schedule.js";
import { createCoincidenceGenerators, listCoincidenceCases } from "./coincidence-cases.js";
import type { Dictionary } from "./dictionary.js";
import { createInteractionGenerators } from "./interaction-cases.js";
import { createRegisteredGenerators, listRegisteredCases } from "./registered-cases.js";
import { SearchSpace } from "./search-space.js";
import { createSequenceGenerators, listSequenceCases } from "./sequence-cases.js";
import { createWordGenerators } from "./word-cases.js";

/** The weight of the user's own words, as a multiple of that of the words of installed packages. */
const OWN_WORD_FACTOR = 3;

/** One case of a round: a generator, and which of its `weight` cases this is. */
interface Slot {
  generator: WeightedGenerator;
  copy: number;
}

function createDictionaryGenerators(space: SearchSpace, { own, dependencies }: Dictionary): WeightedGenerator[] {
  const factor = dependencies.length > 0 ? OWN_WORD_FACTOR : 1;
  return [
    ...createWordGenerators(space, own).map(({ weight, draw }) => ({ weight: weight * factor, draw })),
    ...createWordGenerators(space, dependencies),
  ];
}

/** Maps the number of a search case to a recipe: a fixed opening, and then rounds of every strategy. */
export class SearchSchedule {
  private readonly opening: readonly Step[][];
  private readonly slots: readonly Slot[];

  constructor(
    private readonly contract: Contract,
    private readonly seed: string,
    dictionary: Dictionary,
  ) {
    const space = new SearchSpace(contract);
    this.opening = [...listCoincidenceCases(space), ...listRegisteredCases(space), ...listSequenceCases(space)];
    const hasBothTiers = dictionary.own.length > 0 && dictionary.dependencies.length > 0;
    const others = [
      ...createRegisteredGenerators(space),
      ...createInteractionGenerators(space),
      ...createCoincidenceGenerators(space),
      ...createSequenceGenerators(space),
    ].map(({ weight, draw }) => ({ weight: weight * (hasBothTiers ? OWN_WORD_FACTOR : 1), draw }));
    this.slots = [...createDictionaryGenerators(space, dictionary), ...others].flatMap((generator) =>
      Array.from({ length: generator.weight }, (_, copy) => ({ generator, copy })),
    );
  }

  at(searchIndex: number): Recipe {
    const { serial, random } = createSeededRandom(`search ${searchIndex} ${this.seed}`);
    let steps = this.opening[searchIndex];
    if (!steps) {
      const index = searchIndex - this.opening.length;
      const { generator, copy } = pickCyclic(this.slots, index);
      steps = generator.draw(Math.floor(index / this.slots.length) * generator.weight + copy, random);
    }
    return { serial, steps: steps.filter(this.contract.catalog.allows) };
  }
}
