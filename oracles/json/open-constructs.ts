import { getLocation } from "jsonc-parser";
import { getNumericTimeId } from "../codecs/open-time-ids.js";
import type { Expectations } from "../expectations.js";
import { getChildPointer } from "./pointer.js";
import { containsCharacter, type ReadJson } from "./read.js";
import type { NumberToken } from "./scan.js";

export const DUPLICATE_MEMBERS = "duplicate-members";

/** Locating a number parses the text again, so later ones get no id. */
const MAX_LOCATED_NUMBERS = 64;

/**
 * The constructs of `source.open`, each with the id of its open input.
 * @param sourceName Identifies the text, as in `ValidationContext.object`.
 */
export function listJsonConstructs(
  source: ReadJson,
  sourceName: string,
  { boundByPointer }: Expectations,
): [cause: string, id: string | undefined][] {
  const isHeader = sourceName.endsWith("header");
  const getNumberId = ({ offset, text }: NumberToken) => {
    const pointer = getLocation(source.text, offset).path.reduce<string>(
      (parent, name) => getChildPointer(parent, String(name)),
      "",
    );
    const bound = isHeader ? undefined : boundByPointer.get(pointer);
    if (bound) return getNumericTimeId(bound, text);
    return Number.isFinite(Number(text)) ? "odd-number" : "odd-value";
  };
  const constructs = source.nonInteroperableNumbers.map((token, index): [string, string | undefined] => [
    `the number ${token.text.slice(0, 40)}`,
    index < MAX_LOCATED_NUMBERS ? getNumberId(token) : undefined,
  ]);
  if (source.hasByteOrderMark)
    constructs.push([
      "a byte-order mark",
      isHeader || sourceName.endsWith("payload") ? "marked-part" : "byte-order-mark",
    ]);
  if (containsCharacter(source.value, /\p{Surrogate}/u)) constructs.push(["a lone surrogate", "odd-value"]);
  if (containsCharacter(source.value, /\p{Noncharacter_Code_Point}/u))
    constructs.push(["a noncharacter", "noncharacter"]);
  if (source.firstWins !== undefined) constructs.push(["duplicate members", DUPLICATE_MEMBERS]);
  if (source.beyondDecidedLimits) constructs.push(["a size or depth beyond the decided limits", undefined]);
  return constructs;
}
