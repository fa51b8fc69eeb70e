import { InputError } from "../../contracts/input-error.js";
import type { Sequence } from "../../generators/request.js";

/** A process may end just after it has answered. */
const ANSWERED_COUNT = 2;

/** The server has gone down for good. `suspects` are the last requests that it received. */
export class ServerDownError extends InputError {
  constructor(
    message: string,
    readonly suspects: readonly Sequence[],
  ) {
    super(message);
  }
}

/** The requests that a server received and did not answer, and the last ones that it did answer. */
export class InFlightRequests {
  private readonly unanswered = new Set<Sequence>();
  private readonly answered: Sequence[] = [];

  addUnanswered(sequence: Sequence): void {
    this.unanswered.add(sequence);
  }

  /** The request is settled, although it may have failed. */
  addAnswered(sequence: Sequence): void {
    this.unanswered.delete(sequence);
    if (this.answered.push(sequence) > ANSWERED_COUNT) this.answered.shift();
  }

  listSuspects(): Sequence[] {
    return [...new Set([...this.unanswered, ...this.answered])];
  }
}
