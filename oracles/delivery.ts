/** The states of the issuer's key set other than the baseline. `unavailable` answers with status 500. */
export const KEY_SET_STATES = ["added-key", "unknown-key-type", "unavailable", "empty"] as const;
export type KeySetState = (typeof KEY_SET_STATES)[number];

/** Stands for the input in `Delivery.fields`. */
export const INPUT_PLACEHOLDER = "<input>";

/** The circumstances of a request, where they differ from the baseline. The verifier is never told them. */
export interface Delivery {
  /** The values of the HTTP header that carries the input, one for each header line. Empty: the carrier is absent. */
  fields?: readonly string[] | undefined;
  /** What the issuer has served for longer than the verifier caches it. */
  keySet?: KeySetState | undefined;
  /** The input names this path of the untrusted issuer. */
  untrustedPath?: string | undefined;
  /** The same input was sent just before. */
  isRepeat?: boolean | undefined;
}

export const isOutage = (state: KeySetState | undefined): boolean => state === "unavailable" || state === "empty";
