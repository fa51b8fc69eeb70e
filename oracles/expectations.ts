import type { Pointer } from "./json/pointer.js";

export const EXPECTED_VERDICTS = ["accept", "reject"] as const;
export type ExpectedVerdict = (typeof EXPECTED_VERDICTS)[number];

/** The open inputs that the verifier's owner has decided. */
export interface Expectations {
  verdictById: ReadonlyMap<string, ExpectedVerdict>;
  /** The members that hold the window's bounds. A non-interoperable number in one has the id of that time. */
  boundByPointer: ReadonlyMap<Pointer, "issued" | "expires">;
}
