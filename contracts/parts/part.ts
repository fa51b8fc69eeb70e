import type { CacheProbe } from "../../arbitraries/cache-features.js";
import type { Decoys } from "../../arbitraries/checks/decoys.js";
import type { Feature, Severity } from "../../arbitraries/feature.js";
import type { Plan, PlanEdit, PlanSetup } from "../../arbitraries/plan.js";
import type { Contract, Deployment } from "../../generators/contract.js";
import type { WindowRule } from "../../oracles/checks/window.js";
import type { ExtractSignedBytes } from "../../oracles/cross-check.js";
import type { Pointer } from "../../oracles/json/pointer.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { ValidationContext } from "../../oracles/validation-context.js";

/** The members that envelopes and checks share. */
interface Part<P> {
  /** The part's checks in order, each with the severity of wrongly accepting its violation. */
  checks?: Record<string, Severity>;
  /** The name of the minimal violation of each check. */
  minimalViolations?: string[];
  /** By feature name: the `--skip` value to suggest for a finding with only that feature. */
  suggestedSkipByFeature?: Record<string, string>;
  /** Valid features that are added to many cases, with their probability in percent. */
  inclusionPercentByFeature?: Record<string, number>;
  /** Edits that invalidate a credential and keep its id, to detect a faulty cache. */
  cacheProbes?: Record<string, CacheProbe<P>>;
  /** Cache probes that are numbered after all others, so that released variant numbers do not change. */
  appendedCacheProbes?: Record<string, CacheProbe<P>>;
  /** Valid features that remove an optional member. The shrinker tries them on every finding. */
  removals?: string[];
}

/** A rule about members of the body, with the features that violate it or nearly do. */
export interface Check<P = Plan, Body = JsonObject> extends Part<P> {
  window?: WindowRule;
  /** Sets the check's members in the baseline credential. */
  prepare?(plan: P): void;
  /** Runs after all other edits before signing. */
  finalize?(plan: P): void;
  /** Runs before the input is parsed. */
  judgeRequest?(context: ValidationContext, input: string): void;
  judge(context: ValidationContext, body: Body): void;
  /** Other parts' steps that this check makes open, and that are therefore not generated. */
  excludes?(feature: Feature<never>): boolean;
  features(decoys: Decoys<P>): Feature<P>[];
  /** Edits after signing that hide a violation of this check, by the member that they edit. */
  editsAfterSigning?: Record<Pointer, PlanEdit<P>>;
}

/** How a body is signed and sent. */
export interface Envelope<P, Body = JsonObject>
  extends Part<P>,
    Pick<Contract, "mediaType" | "parts" | "findSignatureStrings" | "extractPayload"> {
  /** The checks that a served issuer adds, if the envelope names its key in a JWS header. */
  createIssuerChecks?(deployment: Deployment): Check<P, Body>[];
  /** The input holds the clock, so the request has none. */
  containsClock?: boolean;
  /** Checks the syntax and the signature, and returns the body if it can be parsed. */
  open(context: ValidationContext, input: string): Body | undefined;
  /** Nothing is canonicalised, so free-form values need few cases. */
  signsBytesAsSent: boolean;
  /** A parser must reject duplicate members or take the last (RFC 7515 4). By default, `signsBytesAsSent`. */
  lastDuplicateDecides?: boolean;
  createPlan(setup: PlanSetup, window: WindowRule | undefined): P;
  /** The locations for a decoy member. */
  decoys: Decoys<P>;
  /** Free-form values. */
  content: Feature<P>[];
  /** All other features. `editsAfterSigning` come from the checks. */
  features(editsAfterSigning: Record<Pointer, PlanEdit<P>>): Feature<P>[];
  /** Valid features that others depend on. They apply after the window's features and before all others. */
  initialFeatures?: readonly Feature<P>[];
  /** Features that reshape what other features have written. They apply last, in this order. */
  finalFeatures?: readonly Feature<P>[];
  extractSignedBytes(input: string): ExtractSignedBytes;
}

/** What `assemble` joins. `Body` is what the envelope's oracle rule hands to the checks. */
export interface Parts<P, Body = JsonObject> {
  envelope: Envelope<P, Body>;
  /** In the order in which a verifier reports them. */
  checks: readonly Check<P, Body>[];
  /** The contract's name for a check that shared features call `syntax`, `alg`, `signature` or `key`. */
  checkNames?: Readonly<Record<string, string>>;
}

/** Merges one table from each part. */
export const mergeTables = <Part, T>(
  parts: readonly Part[],
  getTable: (part: Part) => Record<string, T> | undefined,
): Record<string, T> => Object.assign({}, ...parts.map(getTable));
