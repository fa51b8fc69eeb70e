import type { CanonicalParts } from "./canonical-parts.js";
import type { Fault, Faults } from "./fault.js";
import type { Members } from "./json.js";

const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);

const sortsBy =
  (compare: (a: string, b: string) => number): Fault<CanonicalParts> =>
  (base) => ({ orderNames: (names) => base.orderNames(names).toSorted(compare) });

const sortsOn = (key: (name: string) => string) => sortsBy((a, b) => compareText(key(a), key(b)));

export const dropsMembers =
  (isDropped: (name: string, object: Members) => boolean): Fault<CanonicalParts> =>
  (base) => ({ namesToWrite: (object) => base.namesToWrite(object).filter((name) => !isDropped(name, object)) });

export const NAME_ORDER_FAULTS: Faults<CanonicalParts> = {
  "sorts-by-code-point": sortsBy((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  "sorts-by-locale": sortsBy((a, b) => a.localeCompare(b, "en")),
  "sorts-case-blind": sortsOn((name) => name.toLowerCase()),
  "sorts-after-escaping": sortsOn((name) => JSON.stringify(name).slice(1, -1)),
  "sorts-integer-names-first": (base) => ({
    orderNames: (names) => Object.keys(Object.fromEntries(base.orderNames(names).map((name) => [name, true]))),
  }),
};

export const SPECIAL_NAME_FAULTS: Faults<CanonicalParts> = {
  "loses-proto": dropsMembers((name) => name === "__proto__"),
  "stops-sorting-beside-to-json": (base) => ({
    orderNames: (names) => (names.includes("toJSON") ? names : base.orderNames(names)),
  }),
  "strips-signature-at-every-depth": dropsMembers((name) => name === "signature"),
};
