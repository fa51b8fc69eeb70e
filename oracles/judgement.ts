import type { Signed } from "./algorithms/algorithm.js";

/** The result of each stage, or a rejection reason. */
export type Detail = string | Readonly<Record<string, string>>;

/** What a correct verifier must answer. Null is open: any answer passes. */
export interface Expectation {
  accept: boolean | null;
  detail: Detail | null;
}

export interface Verdict {
  accept: boolean;
  detail: Detail | null;
}

export interface Judgement {
  expected: Expectation;
  /** The reference verifier's answer, which exists for open inputs too. */
  reference: Verdict;
  /** Why the reference rejects. */
  causes: string[];
  /** The checks that the reference fails. */
  failedChecks: string[];
  /** What makes all or part of the answer open. */
  open: string[];
  /** The signature verification that was performed, if any. */
  signed: (Signed & { valid: boolean }) | null;
  /** The text that the signature must cover, for an envelope that derives one. */
  canonical: string | null;
  /** The input is too large or too deep to be read. */
  pastLimit: boolean;
}

export const OPEN: Expectation = { accept: null, detail: null };
export const ACCEPT: Expectation = { accept: true, detail: null };
export const REJECT: Expectation = { accept: false, detail: null };

export const formatVerdict = (accept: boolean): string => (accept ? "accept" : "reject");

/** Converts stages or a reason to named values. */
export const toDetailRows = (detail: Detail): Readonly<Record<string, string>> =>
  typeof detail === "string" ? { reason: detail } : detail;
