import { isUtf8 } from "node:buffer";
import type { SignatureCheck } from "./algorithms/algorithm.js";
import type { ClockRange, Instant } from "./codecs/time.js";
import type { Delivery } from "./delivery.js";
import type { Expectations, ExpectedVerdict } from "./expectations.js";
import { DUPLICATE_MEMBERS, listJsonConstructs } from "./json/open-constructs.js";
import { type ReadJson, readJson } from "./json/read.js";
import { isObject, type JsonObject } from "./json/value.js";
import { ACCEPT, type Detail, type Judgement, OPEN, REJECT } from "./judgement.js";

export interface FailedCheck {
  check: string;
  cause: string;
}

export interface ValidationOptions {
  /** The clock, unless the input holds it or there are no times. */
  now?: Instant | undefined;
  /** Replaces the clock for a verifier that reads the system's. An answer is decided only if it holds throughout. */
  clockRange?: ClockRange | undefined;
  /** Checks and features that the verifier does not claim. */
  skipped: readonly string[];
  /** Undefined if the verifier's owner has decided no open input. */
  expectations?: Expectations | undefined;
  /** Replaces `algorithm.verify`. The generator has a faster equivalent, because it holds the private keys. */
  verify?: SignatureCheck | undefined;
  delivery?: Delivery | undefined;
  /** The keys that the issuer serves beside the policy's. */
  servedKeys?: readonly { kid: string; key: Buffer }[] | undefined;
}

/**
 * Collects the results of validating one input. Rules interpret open constructs as leniently as possible, so a recorded
 * failure holds for every correct verifier.
 */
export class ValidationContext {
  /** Checks that every correct verifier fails. */
  readonly failures: FailedCheck[] = [];
  /** Checks that only some correct verifiers fail. The reference fails them. */
  readonly optionalRejections: FailedCheck[] = [];
  /** What makes all or part of the answer open. */
  readonly open: string[] = [];
  signed: Judgement["signed"] = null;
  canonical: string | null = null;
  /** The last JSON text that was read. */
  source: ReadJson | undefined;
  hasDuplicates = false;
  beyondDecidedLimits = false;
  pastLimit = false;
  /** The input has a construct that only the owner's expectations decide, so the stages or reason are open. */
  hasOpenDetail = false;
  private skipped: readonly string[];

  constructor(
    readonly options: ValidationOptions,
    readonly firstDuplicateWins = false,
  ) {
    this.skipped = options.skipped;
  }

  getClockRange(now = this.options.now ?? 0n): ClockRange {
    return this.options.clockRange ?? { earliest: now, latest: now };
  }

  isSkipped(name: string): boolean {
    return this.skipped.includes(name);
  }

  /** After this call, a failure of `check` only makes the answer open. */
  skipCheck(check: string): void {
    this.skipped = [...this.skipped, check];
  }

  /** Records a required rejection. Returns undefined, so that a parser can `return context.fail(…)`. */
  fail(check: string, cause: string): undefined {
    if (this.isSkipped(check)) this.open.push(cause);
    else this.failures.push({ check, cause });
  }

  /** Records a required rejection whose stage or reason is open. */
  failWithOpenDetail(check: string, cause: string): undefined {
    this.open.push(cause);
    this.fail(check, cause);
  }

  /** The owner's verdict on the open input `id`, unless it is skipped. */
  getExpectedVerdict(id: string | undefined): ExpectedVerdict | undefined {
    const { expectations } = this.options;
    return expectations && id !== undefined && !this.isSkipped(id) ? expectations.verdictById.get(id) : undefined;
  }

  /** Applies the owner's verdict on the open input `id`. Returns false if there is none. */
  private applyExpectedVerdict(cause: string, id: string | undefined): boolean {
    const verdict = this.getExpectedVerdict(id);
    if (id === undefined || verdict === undefined) return false;
    this.hasOpenDetail = true;
    if (verdict === "reject") this.failures.push({ check: id, cause });
    return true;
  }

  /** Records an open construct that the reference rejects. `id` names the open input whose meaning it has. */
  addOptionalRejection(check: string, cause: string, id?: string): undefined {
    // After `skipCheck`, a verifier may read another member than the one that has the construct.
    const isAmbiguous = this.isSkipped(check) && !this.options.skipped.includes(check);
    if (!isAmbiguous && this.applyExpectedVerdict(cause, id)) return;
    this.open.push(cause);
    if (!this.isSkipped(check)) this.optionalRejections.push({ check, cause });
  }

  /** Records an open construct that the reference accepts. `id` names the open input whose meaning it has. */
  addOptionalAcceptance(cause: string, id?: string): undefined {
    if (!this.applyExpectedVerdict(cause, id)) this.open.push(cause);
  }

  /** Parses a UTF-8 JSON object, or fails `check`. `sourceName` identifies the text in messages. */
  object(input: string | Buffer, sourceName: string, check: string): JsonObject | undefined {
    if (typeof input !== "string" && !isUtf8(input)) return this.fail(check, `${sourceName} is not UTF-8`);
    const source = readJson(input.toString());
    if ("problem" in source) {
      this.pastLimit ||= source.pastLimit;
      return this.fail(check, `${sourceName} ${source.problem}`);
    }
    this.source = source;
    if (source.open.length > 0) this.addJsonConstructs(source, sourceName, check);
    const value = (this.firstDuplicateWins && source.firstWins) || source.value;
    return isObject(value) ? value : this.fail(check, `${sourceName} is not a JSON object`);
  }

  private addJsonConstructs(source: ReadJson, sourceName: string, check: string): void {
    const { expectations } = this.options;
    const constructs = expectations
      ? listJsonConstructs(source, sourceName, expectations)
      : source.open.map((cause) => [cause, undefined]);
    for (const [cause, id] of constructs) this.addOptionalAcceptance(`${cause} in ${sourceName}`, id);
    this.beyondDecidedLimits ||= source.beyondDecidedLimits;
    if (source.firstWins === undefined) return;
    this.hasDuplicates = true;
    if (!this.getExpectedVerdict(DUPLICATE_MEMBERS))
      this.optionalRejections.push({ check, cause: `${sourceName} has duplicate members` });
  }
}

/** A contract's rules. */
export interface Oracle {
  /** In the order in which a verifier reports them. */
  checks: readonly string[];
  run(input: string, context: ValidationContext): void;
  /** The stages or reason for `failedChecks`. Undefined if the response has only a verdict. */
  getDetail?(failedChecks: readonly string[]): Detail;
  /** A parser must reject duplicate members or keep the last, so the first-wins interpretation is not evaluated. */
  lastDuplicateDecides?: boolean;
}

/**
 * The expected answer. An input with an open construct must still be rejected if a check fails under every
 * interpretation.
 */
export function evaluateInput(
  oracle: Oracle,
  input: string,
  options: ValidationOptions,
  context = new ValidationContext(options),
): Judgement {
  oracle.run(input, context);
  const { failures, optionalRejections, open, signed, canonical, pastLimit } = context;
  const getCheckIndex = ({ check }: FailedCheck) => oracle.checks.indexOf(check);
  const failed = [...failures, ...optionalRejections].sort((a, b) => getCheckIndex(a) - getCheckIndex(b));
  const failedChecks = failed.map(({ check }) => check);
  const reference = { accept: failed.length === 0, detail: oracle.getDetail?.(failedChecks) ?? null };

  const failsEveryParse = () => {
    if (failures.length === 0 || !context.hasDuplicates || oracle.lastDuplicateDecides) return failures.length > 0;
    const other = new ValidationContext(options, true);
    oracle.run(input, other);
    return other.failures.length > 0;
  };
  const isDecided = !pastLimit && !context.beyondDecidedLimits;
  let expected = OPEN;
  if (isDecided && open.length === 0 && !context.hasOpenDetail) expected = reference;
  else if (isDecided && failsEveryParse()) expected = REJECT;
  else if (isDecided && open.length === 0) {
    if (failures.length === 0) expected = ACCEPT;
    else open.push("duplicate members of which only the first is valid");
  }
  const causes = [...new Set(failed.map(({ cause }) => cause))];
  return { expected, reference, causes, failedChecks, open, signed, canonical, pastLimit };
}
