import { pickCyclic } from "../../arbitraries/feature.js";
import type { Step } from "../../arbitraries/recipe.js";
import { createSetEdit, HEADER } from "../../arbitraries/search/member-edit.js";
import { createEditStep } from "../../arbitraries/search/member-features.js";
import { createClaimValues, HEADER_GROUPS, type TypicalValues } from "../../arbitraries/search/registered-names.js";
import { getChildPointer } from "../../oracles/json/pointer.js";
import type { Json } from "../../oracles/json/value.js";
import { pickRandom, type WeightedGenerator } from "../mode.js";
import { packMembers, rotateList } from "./pack-members.js";
import type { SearchSpace } from "./search-space.js";

/** Small packs get past a verifier that refuses one of the names. */
const PACK_SIZES = [4, 16, 64, Infinity];

const pickValues = (values: TypicalValues, index: number) =>
  Object.entries(values).map(([name, choices]): [string, Json] => [name, pickCyclic(choices, index)]);

/** Every registered name with its most common value, beside each minimal violation. */
export function listRegisteredCases({ layout, minimalViolations }: SearchSpace): Step[][] {
  const packs = [
    ...packMembers(layout, layout.extensionParent, pickValues(createClaimValues(), 0)),
    ...(layout.hasHeader ? HEADER_GROUPS : []).map((group) =>
      createEditStep(
        pickValues(group, 0)
          .map(([name, value]) => createSetEdit(getChildPointer(HEADER, name), value))
          .filter(({ at }) => !layout.has(at)),
      ),
    ),
  ];
  return minimalViolations.flatMap((violation) => packs.map((pack) => [violation, pack]));
}

/** Registered names with any of their typical values, in any object, beside a violation. */
export function createRegisteredGenerators(space: SearchSpace): WeightedGenerator[] {
  const headerValues: TypicalValues = Object.assign({}, ...HEADER_GROUPS);
  const allValues = { ...headerValues, ...createClaimValues() };
  const drawPack: WeightedGenerator["draw"] = (_, random) => {
    const members = pickValues(allValues, random.nextInt(0, 11));
    const rotated = rotateList(members, random.nextInt(0, members.length - 1));
    const pack = packMembers(space.layout, space.drawObject(random), rotated, pickRandom(PACK_SIZES, random));
    return [...space.drawViolation(random), ...pack];
  };
  const headerEdits = Object.entries(headerValues).flatMap(([name, values]) =>
    values.map((value) => createSetEdit(getChildPointer(HEADER, name), value)),
  );
  const drawHeaderMember: WeightedGenerator["draw"] = (iteration, random) => [
    ...space.drawViolation(random),
    createEditStep([pickCyclic(headerEdits, iteration)]),
  ];
  return [{ weight: 1, draw: drawPack }, ...(space.layout.hasHeader ? [{ weight: 1, draw: drawHeaderMember }] : [])];
}
