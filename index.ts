import { getBadgeContract } from "./contracts/badge/badge-contract.js";
import { getCardContract } from "./contracts/card/card-contract.js";
import type { CardJudgement } from "./contracts/card/oracle/judge-card.js";
import type { Judgement } from "./oracles/judgement.js";

export { ANCHORS } from "./contracts/card/anchors.js";
export { InputError } from "./contracts/input-error.js";
export { referenceVerifier } from "./contracts/reference.js";
export type { ContractSettings } from "./corpus/contract-settings.js";
export type { Extent } from "./corpus/extent.js";
export type { Finding } from "./corpus/finding.js";
export type { Kind, Severity } from "./corpus/kinds.js";
export { type ContractChoice, openContract } from "./corpus/open-contract.js";
export type { Contract, ContractDescription } from "./generators/contract.js";
export type { Detail, Expectation, Verdict } from "./oracles/judgement.js";
export type { Policy, VerifierContext, VerifierFunction } from "./oracles/policy.js";
export type { Level } from "./oracles/response-format.js";
export { checkCase } from "./reports/check-case.js";
export type { RunnerSpec } from "./runners/runner.js";
export type { Comparison, Failure, Rules } from "./scorer/compare.js";
export { type FuzzEvent, type FuzzOptions, fuzz } from "./scorer/fuzz/fuzz.js";
export { type CaseOptions, cases, compare, type SignedCase } from "./scorer/library.js";
export type { PortableArbitrary } from "./scorer/portable-arbitrary.js";
export type { Report, ReportedFinding } from "./scorer/report/report.js";
export type { CardJudgement, Judgement };

/** The right answer for a card's text, at an RFC 3339 clock or else the system's. */
export const judgeCard = (input: string, now?: string): CardJudgement => getCardContract().judge({ input, now });

/** The right answer for the text of a badge case. */
export const judgeBadge = (input: string): Judgement => getBadgeContract().judge({ input });
