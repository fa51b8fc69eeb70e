import { randomBytes } from "node:crypto";
import type { Recipe } from "../arbitraries/recipe.js";
import type { Contract } from "../generators/contract.js";

/**
 * Under a single-use rule, gives the recipe a random serial, and so an id that no earlier send or run has used. A service
 * may remember ids for longer than a run.
 */
export const withUnusedSerial = (contract: Contract, recipe: Recipe): Recipe =>
  contract.isSingleUse ? { ...recipe, serial: randomBytes(16).toString("hex") } : recipe;
