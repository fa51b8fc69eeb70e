/** The ways in which one answer can be wrong. */
export const FAILURE_KINDS = [
  "wrong-accept",
  "unsigned-check",
  "wrong-claims",
  "untrusted-fetch",
  "wrong-reject",
  "wrong-stage",
  "crash",
  "timeout",
  "bad-answer",
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

export const KINDS = [...FAILURE_KINDS, "flaky", "race"] as const;
export type Kind = (typeof KINDS)[number];

/** A finding of these kinds has a failure rate, because its case does not fail on every try. */
export const isIntermittent = (kind: Kind): kind is "flaky" | "race" => kind === "flaky" || kind === "race";

/** Ordered from worst to mildest. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Negative if `a` is worse than `b`. */
export const compareSeverity = (a: Severity, b: Severity): number => SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);

export const getWorstSeverity = (first: Severity, ...others: Severity[]): Severity =>
  others.reduce((worst, other) => (compareSeverity(other, worst) < 0 ? other : worst), first);

/** The symptom of a crash that ends the process of a `--start` service. */
export const SERVICE_EXIT = "service-exit";
