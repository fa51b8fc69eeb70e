import { hash, randomBytes } from "node:crypto";
import { Random } from "fast-check";
import { xorshift128plusFromState } from "pure-rand/generator/xorshift128plus";
import { pickCyclic } from "../arbitraries/feature.js";
import type { Recipe, Step } from "../arbitraries/recipe.js";
import type { Contract } from "./contract.js";
import { findModes, type Mode, pickRandom, type WeightedGenerator } from "./mode.js";

/** Together with a contract, this determines an infinite case sequence. */
export interface ScheduleSpec {
  modes: readonly string[];
  seed: string;
  /** A fixed clock, in RFC 3339. */
  now?: string | undefined;
}

export const createRandomSeed = (): string => randomBytes(6).toString("hex");

interface Entry {
  mode: Mode;
  slot: WeightedGenerator;
  /** The generator's iteration in the first round. */
  firstIteration: number;
}

/**
 * The first cases cover every variant. After them, most expensive cases are replaced: large inputs have few variants,
 * and a long run finds rare signatures by chance.
 */
export const TABLE_CASE_COUNT = 5000;
const KEEP_ONE_IN = 16;

/** Half of the digest is the serial and half seeds the generator, so that ids do not correlate with features. */
export function createSeededRandom(text: string): { serial: string; random: Random } {
  const digest = hash("sha256", text);
  const state = [32, 40, 48, 56].map((offset) => Number.parseInt(digest.slice(offset, offset + 8), 16) | 0);
  return { serial: digest.slice(0, 32), random: new Random(xorshift128plusFromState(state)) };
}

/** Maps a case index to a recipe. Each round runs every generator `weight` times, in a shuffled order. */
export class Schedule {
  private readonly key: string;
  private readonly entries: readonly Entry[];
  private latest = { round: -1, entries: [] as Entry[] };

  constructor(
    readonly contract: Contract,
    readonly spec: ScheduleSpec,
  ) {
    const modes = findModes(contract, ...spec.modes);
    this.key = hash("sha256", JSON.stringify([spec.seed, spec.now, ...modes.map(({ name }) => name)]), "base64");
    const { random } = createSeededRandom(this.key);
    this.entries = modes.flatMap((mode) =>
      mode.generators.flatMap((generator) => {
        const start = random.nextInt(0, 0xffff);
        return Array.from({ length: generator.weight }, (_, copy) => ({
          mode,
          slot: generator,
          firstIteration: start + copy,
        }));
      }),
    );
  }

  get roundLength(): number {
    return this.entries.length;
  }

  at(index: number): { mode: Mode; recipe: Recipe } {
    const round = Math.floor(index / this.entries.length);
    const { mode, slot: generator, firstIteration } = pickCyclic(this.getShuffledEntries(round), index);
    const { serial, random } = createSeededRandom(this.key + index);
    let drawn = { mode, steps: generator.draw(firstIteration + round * generator.weight, random) };
    if (index >= TABLE_CASE_COUNT && this.isCostly(drawn.steps) && random.nextInt(1, KEEP_ONE_IN) > 1)
      drawn = this.drawRandomCase(random);
    return { mode: drawn.mode, recipe: this.recipe(serial, drawn.steps) };
  }

  /** Draws a recipe with the same weights from the caller's random generator, without rounds. */
  draw(outer: Random): Recipe {
    const { serial, random } = createSeededRandom(
      [0, 1, 2].map(() => outer.nextInt(-(2 ** 31), 2 ** 31 - 1)).join(" "),
    );
    return this.recipe(serial, this.drawRandomCase(random).steps);
  }

  private drawRandomCase(random: Random): { mode: Mode; steps: Step[] } {
    const { mode, slot: generator } = pickRandom(this.entries, random);
    return { mode, steps: generator.draw(random.nextInt(0, 0xffff), random) };
  }

  private isCostly(steps: readonly Step[]): boolean {
    return steps.some((step) => this.contract.catalog.get(step.feature).isCostly(step));
  }

  private recipe(serial: string, drawn: Step[]): Recipe {
    return { serial, now: this.spec.now, steps: drawn.filter(this.contract.catalog.allows) };
  }

  private getShuffledEntries(round: number): Entry[] {
    if (this.latest.round !== round) {
      const { random } = createSeededRandom(`${this.key}round${round}`);
      const entries: Entry[] = [];
      // Fisher-Yates, inside out.
      for (const [index, entry] of this.entries.entries()) {
        const other = random.nextInt(0, index);
        entries[index] = entries[other] ?? entry;
        entries[other] = entry;
      }
      this.latest = { round, entries };
    }
    return this.latest.entries;
  }
}
