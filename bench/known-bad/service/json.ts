import type { OpenInput } from "./open-inputs.js";

export type JsonObject = Record<string, unknown>;

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** In valid JSON: a string with the colon that makes it a member name, a number, or a brace. */
const LEXEME = /(?<string>"(?:[^"\\]|\\.)*")(?<colon>\s*:)?|(?<number>-?\d[\d.eE+-]*)|[{}]/g;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Returns the own member that `path` identifies, which is a name or a JSON Pointer. */
export function getMember(object: JsonObject, path: string): unknown {
  const names = path.startsWith("/")
    ? path
        .split("/")
        .slice(1)
        .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"))
    : [path];
  return names.reduce<unknown>(
    (parent, name) => (isObject(parent) && Object.hasOwn(parent, name) ? parent[name] : undefined),
    object,
  );
}

/** Returns the offset in `json` of each member name that repeats an earlier one of the same object. */
export function findDuplicateNames(json: string): number[] {
  const offsets: number[] = [];
  const namesByDepth: Set<string>[] = [];
  for (const { 0: lexeme, groups, index } of json.matchAll(LEXEME)) {
    if (lexeme === "{") namesByDepth.push(new Set());
    else if (lexeme === "}") namesByDepth.pop();
    else if (groups?.string && groups.colon) {
      const name: string = JSON.parse(groups.string);
      if (namesByDepth.at(-1)?.has(name)) offsets.push(index);
      namesByDepth.at(-1)?.add(name);
    }
  }
  return offsets;
}

const isPortableString = (value: string): boolean =>
  value.isWellFormed() && !/\p{Noncharacter_Code_Point}/u.test(value);

function isPortableNumber(literal: string): boolean {
  const value = Number(literal);
  const [mantissa = "", exponent] = literal.split(/e/i);
  const significantDigits = mantissa.replace(/\D/g, "").replace(/^0+|0+$/g, "");
  if (value === 0) return significantDigits === "" && !Object.is(value, -0);
  if (exponent === undefined && Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  return Number.isFinite(value) && significantDigits.length <= 17;
}

/** Lists the features of the valid JSON text `json` that parsers read differently (RFC 7493). */
export function findOpenJsonFeatures(json: string): OpenInput[] {
  const features: OpenInput[] = findDuplicateNames(json).length > 0 ? ["duplicate-members"] : [];
  for (const { groups } of json.matchAll(LEXEME)) {
    if (groups?.string && !isPortableString(JSON.parse(groups.string))) features.push("unportable-string");
    if (groups?.number && !isPortableNumber(groups.number)) features.push("unportable-number");
  }
  return features;
}
