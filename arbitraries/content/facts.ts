import type { Json } from "../../oracles/json/value.js";

/** The flattened contents of a free-form value, which `Trait.has` tests. */
export interface Facts {
  values: Json[];
  /** Member names and string values. */
  texts: string[];
  names: string[];
  numbers: number[];
  lists: Json[][];
  /** The member names of each object. */
  siblings: string[][];
  depth: number;
}

export function collectFacts(root: Json): Facts {
  const facts: Facts = { values: [], texts: [], names: [], numbers: [], lists: [], siblings: [], depth: 0 };
  const visit = (value: Json, depth: number) => {
    facts.values.push(value);
    if (typeof value === "string") facts.texts.push(value);
    if (typeof value === "number") facts.numbers.push(value);
    if (typeof value !== "object" || value === null) return;
    facts.depth = Math.max(facts.depth, depth);
    if (Array.isArray(value)) facts.lists.push(value);
    else {
      const names = Object.keys(value);
      facts.siblings.push(names);
      facts.names.push(...names);
      facts.texts.push(...names);
    }
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 1);
  return facts;
}

/** A kind of free-form value that some verifiers mishandle. */
export interface Trait {
  name: string;
  what: string;
  clause: string;
  hint: string;
  /** Simplest first. Shrinking targets the first few. */
  samples: readonly Json[];
  /** The samples are near the size or depth limit, so they are sent unwrapped. */
  isExpensive?: boolean;
  has(facts: Facts): boolean;
}

/** Above this count, creating V8's hidden class for each further member takes milliseconds. */
const MAX_FAST_MEMBER_COUNT = 128;

/** An object with these member names and distinct values. */
export function createObject(...names: string[]): Json {
  const entries = names.map((name, index): [string, number] => [name, index + 1]);
  if (names.length <= MAX_FAST_MEMBER_COUNT) return Object.fromEntries(entries);
  // A null prototype keeps the object in dictionary mode while it is filled.
  const object: Record<string, number> = Object.create(null);
  for (const [name, value] of entries) object[name] = value;
  return Object.setPrototypeOf(object, Object.prototype);
}

export const getCharacterRange = (first: number, last: number): string =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, index) => first + index));
