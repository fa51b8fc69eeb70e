// The ids of the open inputs that are a time in a non-canonical form.
import { isString, type Json } from "../json/value.js";
import type { ParsedTime, TimeCodec } from "./time-codec.js";

type Bound = "issued" | "expires";

/** Rounding such a fraction to milliseconds carries into the next second. */
const ROUNDS_UP = /\.9{4}/;
const FRACTION_AND_ZONE = /(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/;

export const getNullTimeId = (bound: Bound): string => (bound === "expires" ? "null-exp" : "odd-time");

/** `token` is the JSON number as it was sent. */
export function getNumericTimeId(bound: Bound, token: string): string | undefined {
  const value = Number(token);
  if (Number.isFinite(value)) return ROUNDS_UP.test(token) ? "fraction-rounds-up" : undefined;
  if (bound === "issued") return "odd-time";
  return value > 0 ? "infinite-exp" : undefined;
}

/** For a string that only some RFC 3339 parsers accept. */
export const getLooseTimeId = (text: string): string => (ROUNDS_UP.test(text) ? "fraction-rounds-up" : "loose-time");

/** One id for each way in which `value` differs from the canonical form. An entry is undefined if no id covers it. */
export function listOpenTimeIds(bound: Bound, value: Json, time: ParsedTime, codec: TimeCodec): (string | undefined)[] {
  if (value === null) return [getNullTimeId(bound)];
  const outOfRange = time.instant !== null && time.instant > codec.latest ? [undefined] : [];
  if (!isString(value)) return [getNumericTimeId(bound, String(value)), ...outOfRange];
  if (codec.type === "number") return ["odd-time", ...outOfRange];
  if (time.instant === null) return [undefined];
  if (time.form === "doubtful" || ROUNDS_UP.test(value)) return [getLooseTimeId(value), ...outOfRange];
  const [, fraction = "", zone] = FRACTION_AND_ZONE.exec(value) ?? [];
  const [, canonicalFraction = "", canonicalZone] = FRACTION_AND_ZONE.exec(String(codec.write(0n))) ?? [];
  return [
    ...(fraction.length === canonicalFraction.length ? [] : ["fraction-inside"]),
    ...(zone === canonicalZone ? [] : ["offset-inside"]),
  ];
}
