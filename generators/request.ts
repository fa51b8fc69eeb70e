// A request, and a sequence of steps that ends in one.

import type { Instant } from "../oracles/codecs/time.js";
import type { Delivery } from "../oracles/delivery.js";

/** One request to a verifier. */
export interface VerifierRequest {
  /** The exact text. */
  input: string;
  /** The clock in RFC 3339, for a contract whose input does not hold it. */
  now?: string | undefined;
  delivery?: Delivery | undefined;
}

/** The request within a flat public or stored value. It stops compiling if `VerifierRequest` gains a member that it omits. */
export const extractRequest = ({ input, now, delivery }: VerifierRequest): VerifierRequest =>
  ({ input, now, delivery }) satisfies Record<keyof VerifierRequest, unknown>;

export interface SendStep {
  request: VerifierRequest;
}

export interface WaitStep {
  waitUntil: Instant;
}

export type SetupStep = SendStep | WaitStep;

/** Steps for one verifier instance, in order. The answer to the final `request` is the result. */
export interface Sequence<Setup extends SetupStep = SendStep> {
  setupSteps: readonly Setup[];
  request: VerifierRequest;
}

const NO_STEPS: readonly SendStep[] = [];

export const isSendStep = (step: SetupStep): step is SendStep => "request" in step;

export const hasNoWait = <S extends Sequence<SetupStep>>(sequence: S): sequence is S & Sequence =>
  sequence.setupSteps.every(isSendStep);

export const createSequence = (request: VerifierRequest, primer?: VerifierRequest): Sequence => ({
  setupSteps: primer ? [{ request: primer }] : NO_STEPS,
  request,
});

/** The first request of the setup, if there is one. */
export const getPrimer = ({ setupSteps }: Sequence<SetupStep>): VerifierRequest | undefined =>
  setupSteps.find(isSendStep)?.request;

/** A suite does not store `delivery`, since only `isRepeat` can occur in one. */
export const markRepeat = (request: VerifierRequest, primer: VerifierRequest | undefined): VerifierRequest =>
  primer?.input === request.input ? { ...request, delivery: { isRepeat: true } } : request;
