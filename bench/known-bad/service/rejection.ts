const STATUS_BY_CODE = { invalid_request: 400, invalid_token: 401, insufficient_scope: 403 } as const;

/** An error code of RFC 6750 3.1. */
type ErrorCode = keyof typeof STATUS_BY_CODE;

/** A failed check. `message` is sent in a header, so it must be a constant that holds no part of the token. */
export class Rejection extends Error {
  readonly code: ErrorCode;
  readonly status: number;

  constructor(message: string, code: ErrorCode = "invalid_token") {
    super(message);
    this.code = code;
    this.status = STATUS_BY_CODE[code];
  }
}

export function rejectUnless(condition: boolean, message: string, code?: ErrorCode): asserts condition {
  if (!condition) throw new Rejection(message, code);
}
