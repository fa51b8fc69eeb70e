import type { Random } from "fast-check";
import type { Catalog } from "../../arbitraries/catalog.js";
import { MALFORMED_FEATURES } from "../../arbitraries/feature-groups.js";
import type { Step } from "../../arbitraries/recipe.js";
import { BODY, HEADER } from "../../arbitraries/search/member-edit.js";
import { listViolationsForgeryFirst } from "../../arbitraries/search/search-steps.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import type { Contract } from "../contract.js";
import { type AnyFeature, drawBoolean, drawRandomStep, pickRandom } from "../mode.js";
import { BaselineLayout } from "./baseline-layout.js";

/** Of ten violations, these many are a forged signature and any variant. The others are minimal violations. */
const FORGERIES_IN_TEN = 3;
const ANY_VARIANT_IN_TEN = 1;

/** What every search strategy draws from: a contract's members, violations and other features. */
export class SearchSpace {
  readonly catalog: Catalog<never>;
  readonly layout: BaselineLayout;
  /** The minimal violations that leave the input readable, with the forged signature first. */
  readonly minimalViolations: readonly Step[];
  readonly violations: readonly AnyFeature[];
  /** The valid and open features that can be combined with others. */
  readonly nonViolations: readonly AnyFeature[];
  /** The objects in which verifiers most often look for a member. */
  readonly mainObjects: readonly Pointer[];

  constructor(contract: Contract) {
    const { catalog } = contract;
    this.catalog = catalog;
    this.layout = new BaselineLayout(contract);
    const isReadable = (name: string) => !MALFORMED_FEATURES.includes(name);
    this.minimalViolations = listViolationsForgeryFirst(catalog).filter(({ feature }) => isReadable(feature));
    const combinable = catalog.features.filter(
      (feature) =>
        !feature.hasPrimer &&
        !feature.isStandalone &&
        !feature.precededBy &&
        !catalog
          .listVariants(feature)
          .some((variant) => feature.isCostly({ feature: feature.name, variant, picks: [] })),
    );
    this.violations = combinable.filter(({ violatedCheck, name }) => violatedCheck && isReadable(name));
    this.nonViolations = combinable.filter(({ violatedCheck }) => !violatedCheck);
    this.mainObjects = [...new Set([this.layout.extensionParent, this.layout.hasHeader ? HEADER : BODY])];
  }

  /** One violating step, or none if the contract has none left. */
  drawViolation(random: Random): Step[] {
    const { minimalViolations } = this;
    const roll = random.nextInt(0, 9);
    if (roll < ANY_VARIANT_IN_TEN || minimalViolations.length === 0) return this.drawAnyViolation(random);
    return roll < ANY_VARIANT_IN_TEN + FORGERIES_IN_TEN
      ? minimalViolations.slice(0, 1)
      : [pickRandom(minimalViolations, random)];
  }

  drawAnyViolation(random: Random): Step[] {
    const { violations } = this;
    return violations.length > 0 ? [drawRandomStep(pickRandom(violations, random), random)] : [];
  }

  drawObject(random: Random): Pointer {
    return pickRandom(drawBoolean(random) ? this.mainObjects : this.layout.objects, random);
  }
}
