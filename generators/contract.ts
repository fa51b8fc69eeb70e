import type { GenericSchema } from "valibot";
import type { Catalog } from "../arbitraries/catalog.js";
import type { Severity } from "../arbitraries/feature.js";
import type { Plan } from "../arbitraries/plan.js";
import type { Recipe, Step } from "../arbitraries/recipe.js";
import type { SignatureCheck } from "../oracles/algorithms/algorithm.js";
import type { ClockRange } from "../oracles/codecs/time.js";
import type { WitnessResult } from "../oracles/cross-check.js";
import type { JsonObject } from "../oracles/json/value.js";
import type { Detail, Judgement } from "../oracles/judgement.js";
import type { VerifierContext } from "../oracles/policy.js";
import type { ResponseFormat } from "../oracles/response-format.js";
import type { KeySet } from "./keys/key-set.js";
import type { Keyring } from "./keys/keyring.js";
import type { Mode } from "./mode.js";
import type { VerifierRequest } from "./request.js";

/** A serialized credential and its id. */
export interface SignedInput extends VerifierRequest {
  id: string;
}

/** The expectation in a stored record or index. A missing member is not checked. */
export interface StoredExpectation {
  id?: string | null | undefined;
  accept?: boolean | null | undefined;
  detail?: Detail | null | undefined;
}

/** Serializable data from which a contract can be rebuilt. It contains no secret. */
export type ContractDescription = JsonObject & { extends: string };

/** How a run reaches its verifier, as far as that adds cases. */
export interface Deployment {
  /** The HTTP field that carries the input: `bearer` is `Authorization: Bearer`, and `field` is any other. */
  carrier?: "bearer" | "field" | undefined;
  /** The origin of the untrusted issuer. Present if the run serves an issuer. */
  untrustedIssuer?: string | undefined;
  /** How long the verifier caches the key set. */
  jwksMaxAgeMs?: number | undefined;
}

/** What a worker thread needs to rebuild the contract. It can contain a private key, so it never leaves the process. */
export interface ContractSource {
  description: ContractDescription;
  /** A user's signing key or HMAC secret, as a JWK. */
  privateKey?: JsonObject | undefined;
  /** The verifier reads the system clock, so every time in a case is an offset from the moment at which it is sent. */
  usesSystemClock?: boolean | undefined;
  deployment?: Deployment | undefined;
}

export interface ExpiryProbe {
  step: Step;
  /** A credential that expired equally long ago, and that the verifier has not seen. */
  control: Step;
  /** The time from the first request to the second, in microseconds. */
  delay: bigint;
}

/** One kind of credential with one set of settings. */
export interface Contract<J extends Judgement = Judgement> {
  /** Part of every finding's id, and the name of the mix of all modes. */
  name: string;
  /** The noun for one credential in messages. */
  noun: string;
  description: ContractDescription;
  source(): ContractSource;
  /**
   * False if the description references a user's key that was not supplied. Such a contract can only evaluate inputs.
   */
  canSign: boolean;
  keys: KeySet;
  /** Sent to the verifier with every request. */
  context: Omit<VerifierContext, "now">;
  /** The clock is sent separately from the input. */
  needsClock: boolean;
  /** As in `ContractSource`. It is false for a contract without a window, whose cases need no clock. */
  usesSystemClock: boolean;
  /** Under the system clock: the case whose credential is sent again after its expiry. No mode draws it. */
  expiryProbe?: ExpiryProbe | undefined;
  /** The cases that need a change of the served key set, in the order of sending. No mode draws them. */
  keySetProbes: readonly Step[];
  /** The verifier accepts an id once, so each send needs a new serial. */
  isSingleUse: boolean;
  /** The `Content-Type` of an input. */
  mediaType: string;
  /** The names of the checks, in order. */
  checks: readonly string[];
  /** The checks and features that the verifier does not claim. */
  skipped: readonly string[];
  catalog: Catalog<never>;
  modes: readonly Mode[];
  /**
   * Two cases with a past clock: one valid only then, and one valid only today. Undefined if the clock is not sent or
   * does not affect the answer.
   */
  clockProbe?: { validOnlyThen: Step; validOnlyToday?: Step | undefined } | undefined;
  answers: ResponseFormat;
  /** Likely reasons why a verifier rejects the baseline credential. */
  baselineRejectionHint: string;
  /** Applies the recipe's features, without signing. */
  plan(recipe: Recipe): Plan;
  sign(recipe: Recipe, keys: Keyring, isPrimer: boolean): SignedInput;
  judge(request: VerifierRequest, check?: SignatureCheck, clockRange?: ClockRange): J;
  witness(input: string, judgement: J): Promise<WitnessResult>;
  /** The contract-specific members of a `generate` record. */
  record(signed: SignedInput, judgement: J): JsonObject;
  /** Parses the case id and the expected answer from such a record. */
  storedExpectationSchema: GenericSchema<unknown, StoredExpectation>;
  /** The decoded JSON texts of the input, by part name. */
  parts(input: string): Record<string, string>;
  /** The JSON text that returned claims are compared with. Undefined if the contract compares none. */
  extractPayload?: ((input: string) => string) | undefined;
  /** The substrings of `input` that depend on all signed content, such as the signature. */
  findSignatureStrings(input: string): string[];
  /** The canonical text that the signature covers, if the input is not signed as sent. */
  canonical?(judgement: J): string | null;
  /**
   * The `--skip` value that excludes a failure with these steps, if a verifier can reasonably leave that check to its
   * caller.
   */
  suggestSkip(steps: readonly Step[]): string | undefined;
  /** A sentence that names the setting which would explain a failure of this kind, if one would. */
  suggestSetting?(steps: readonly Step[], kind: string): string | undefined;
  /** The severity of accepting a credential with these steps. */
  getAcceptanceSeverity(steps: readonly Step[]): Severity;
  /** Sentences for the summary, from the verifier's verdicts on each open feature. */
  getSummaryNotes?(open: Readonly<Record<string, { accepted: number; rejected: number }>>): string[];
  /** Whether `document` has the members of this contract's inputs. */
  matchesDocument(document: JsonObject): boolean;
}
