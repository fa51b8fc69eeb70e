import type { Random } from "fast-check";
import { pickCyclic } from "../../arbitraries/feature.js";
import { isFetchable } from "../../arbitraries/search/fetchable.js";
import { createSetEdit, type MemberEdit } from "../../arbitraries/search/member-edit.js";
import { createEditStep, UNSIGNED_EDIT } from "../../arbitraries/search/member-features.js";
import { createSecretStep } from "../../arbitraries/search/secret-feature.js";
import { getChildPointer, getLastToken, type Pointer, parsePointer } from "../../oracles/json/pointer.js";
import { isString, type Json } from "../../oracles/json/value.js";
import { drawBoolean, pickRandom, type WeightedGenerator } from "../mode.js";
import { isTime } from "./baseline-layout.js";
import type { Token } from "./dictionary.js";
import { packMembers, rotateList } from "./pack-members.js";
import type { SearchSpace } from "./search-space.js";

type Draw = WeightedGenerator["draw"];
type Literal = NonNullable<Token["value"]>;

/** How many tokens apart a name and its value, or a name and a nested name, can be. */
const NEIGHBOR_DISTANCE = 4;
/** The same for a member of the baseline. A value is tried once for each distance that it is within. */
const MEMBER_DISTANCES = [1, 2, 3, 4, 8];
const PACK_SIZES = [12, 40, Infinity, Infinity];
const NESTING_DEPTHS = [0, 0, 0, 1, 1, 2];
/** Bounds the tokens that one case reads, since a name that repeats adds nothing to its size. */
const MAX_WINDOW_TOKENS = 1500;
const FLAG_VALUES: readonly Json[] = [true, true, true, false, 1, 0, "true", "1", null, {}];
/** A verifier fetches whatever these members hold, even a single word. */
const URL_NAME = /^(?:jku|x5u)$|(?:ur[il]|host|hostname|endpoint)s?$/i;

const URI_SCHEME = /^[a-z]+:/;

const listUnique = <T>(items: readonly (T | undefined)[]): T[] =>
  [...new Set(items)].filter((item) => item !== undefined);

/** Draws members from the order of `tokens`: each name gets a literal or the names that follow it. */
function createNeighborDraw(space: SearchSpace, tokens: readonly Token[]): Draw {
  const listValues = (from: number, to: number) =>
    tokens.slice(Math.max(0, from), to).flatMap(({ value }) => value ?? []);
  const valueReaders: ((index: number) => Json | undefined)[] = [
    (index) => listValues(index + 1, index + 1 + NEIGHBOR_DISTANCE)[0],
    (index) => tokens[index + 1]?.value ?? true,
    (index) => listValues(index + 1, index + 1 + NEIGHBOR_DISTANCE)[1],
    (index) => listValues(index - NEIGHBOR_DISTANCE, index).at(-1),
    (index) => listValues(index - NEIGHBOR_DISTANCE, index + 1 + NEIGHBOR_DISTANCE),
    (index) => listValues(index + 1, index + 3),
    () => true,
  ];

  return (_, random) => {
    const readValue = pickRandom(valueReaders, random);
    function buildMember(index: number, depth: number): [string, Json][] {
      const name = tokens[index]?.name;
      if (name === undefined) return [];
      if (depth > 0) {
        const children = [3, 2, 1].flatMap((distance) => buildMember(index + distance, depth - 1));
        return children.length > 0 ? [[name, Object.fromEntries(children)]] : [];
      }
      const value = URL_NAME.test(name) ? true : readValue(index);
      if (Array.isArray(value)) return [[name, value.filter((item) => !isString(item) || !isFetchable(item))]];
      return value === undefined || (isString(value) && isFetchable(value)) ? [] : [[name, value]];
    }
    const depth = pickRandom(NESTING_DEPTHS, random);
    const start = random.nextInt(0, tokens.length - 1);
    // A name keeps its first value, so either direction gives other members.
    const direction = drawBoolean(random) ? 1 : tokens.length - 1;
    const members = tokens
      .keys()
      .take(MAX_WINDOW_TOKENS)
      .flatMap((offset) => buildMember((start + offset * direction) % tokens.length, depth));
    const pack = packMembers(space.layout, space.drawObject(random), members, pickRandom(PACK_SIZES, random));
    return [...space.drawViolation(random), ...pack];
  };
}

/** Gives many names one value, for a name and a value that are far apart in the source. */
function createSharedValueDraw(space: SearchSpace, names: readonly string[], values: readonly Literal[]): Draw {
  const usable = names.filter((name) => !URL_NAME.test(name));
  return (_, random) => {
    const isFlag = values.length === 0 || random.nextInt(0, 3) === 0;
    const scalar = pickRandom<Json>(isFlag ? FLAG_VALUES : values, random);
    const value = !isFlag && random.nextInt(0, 4) === 0 ? [scalar] : scalar;
    const members = rotateList(usable, random.nextInt(0, usable.length)).map((name): [string, Json] => [name, value]);
    const pack = packMembers(space.layout, space.drawObject(random), members, pickRandom(PACK_SIZES, random));
    return [...space.drawViolation(random), ...pack];
  };
}

/** Generators for the members that the baseline has: a literal near the member's name, any literal, and one for all free strings. */
function createReplacementGenerators(
  space: SearchSpace,
  tokens: readonly Token[],
  values: readonly Literal[],
): WeightedGenerator[] {
  const { layout } = space;
  // Lenient parsers read many words as times, so a time that is a string is left to the tables.
  const leaves = layout.leaves.filter(
    ([at, value]) => !(isString(value) && isTime(value)) && !parsePointer(at).some((name) => URL_NAME.test(name)),
  );
  if (leaves.length === 0 || values.length === 0) return [];
  const usable = new Set(values);
  const indexesByName = Map.groupBy(tokens.keys(), (index) => tokens[index]?.name?.toLowerCase());
  const adjacentLiterals = leaves.flatMap((leaf) => {
    const indexes = indexesByName.get(getLastToken(leaf[0]).toLowerCase()) ?? [];
    const listNeighbors = (distance: number) =>
      listUnique(
        indexes
          .flatMap((index) => tokens.slice(Math.max(0, index - distance), index + distance + 1))
          .map(({ value }) => value),
      );
    return MEMBER_DISTANCES.flatMap(listNeighbors)
      .filter((value) => usable.has(value) && (typeof value === typeof leaf[1] || Array.isArray(leaf[1])))
      .map((value) => ({ leaf, value }));
  });
  const freeStrings = leaves.filter(([at, value]) => isString(value) && layout.isUnread(at)).map(([at]) => at);

  function drawEdit([at, old]: readonly [Pointer, Json], value: Literal, random: Random): MemberEdit {
    const appendsOneIn = Array.isArray(old) ? 2 : isString(old) && URI_SCHEME.test(old) ? 4 : 0;
    if (appendsOneIn > 0 && random.nextInt(1, appendsOneIn) === 1) return { at, operation: "append", value };
    return createSetEdit(at, Array.isArray(old) && drawBoolean(random) ? [value] : value);
  }
  // The new value may itself be the violation, as an issuer that is no longer trusted is.
  const withViolation = (edit: MemberEdit, random: Random) => [
    ...(freeStrings.includes(edit.at) || random.nextInt(0, 2) > 0 ? space.drawViolation(random) : []),
    createEditStep([edit]),
  ];
  const drawAdjacentLiteral: Draw = (iteration, random) => {
    const { leaf, value } = pickCyclic(adjacentLiterals, iteration);
    return withViolation(drawEdit(leaf, value, random), random);
  };
  const drawAny: Draw = (_, random) =>
    withViolation(drawEdit(pickRandom(leaves, random), pickRandom(values, random), random), random);
  const drawFreeStrings: Draw = (iteration, random) => [
    ...space.drawViolation(random),
    createEditStep(freeStrings.map((at) => createSetEdit(at, String(pickCyclic(values, iteration))))),
  ];
  return [
    { weight: 1, draw: drawAny },
    ...(adjacentLiterals.length > 0 ? [{ weight: 4, draw: drawAdjacentLiteral }] : []),
    ...(freeStrings.length > 0 ? [{ weight: 1, draw: drawFreeStrings }] : []),
  ];
}

/** Cases that use `tokens` as names, nested paths, values and HMAC secrets. */
export function createWordGenerators(space: SearchSpace, tokens: readonly Token[]): WeightedGenerator[] {
  const names = listUnique(tokens.map(({ name }) => name));
  const literals = listUnique(tokens.map(({ value }) => value));
  const values = literals.filter((value) => !isString(value) || !isFetchable(value));
  const secrets = space.layout.hasHeader ? literals.filter(isString) : [];
  const drawSecret: Draw = (iteration) => [createSecretStep(pickCyclic(secrets, iteration))];
  // Any second name would break the signature, so these cannot be packed.
  const drawUnsigned: Draw = (iteration, random) => [
    createEditStep(
      [createSetEdit(getChildPointer(space.drawObject(random), pickCyclic(names, iteration)), true)],
      UNSIGNED_EDIT,
    ),
  ];
  return [
    ...(names.length > 0
      ? [
          { weight: 6, draw: createNeighborDraw(space, tokens) },
          { weight: 3, draw: createSharedValueDraw(space, names, values) },
          { weight: 1, draw: drawUnsigned },
        ]
      : []),
    ...createReplacementGenerators(space, tokens, values),
    ...(secrets.length > 0 ? [{ weight: 1, draw: drawSecret }] : []),
  ];
}
