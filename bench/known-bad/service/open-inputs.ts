import type { Config } from "./config.js";

/** The ids that `--expect` takes. */
type PublishedId =
  "no-exp" | "no-iat" | "no-sub" | "no-kid" | "unknown-kid" | "other-typ" | "future-iat" | "duplicate-members";

/** This service's own names for the other open inputs. */
type LocalId =
  | "two-headers"
  | "long-token"
  | "spare-bits"
  | "byte-order-mark"
  | "unportable-string"
  | "unportable-number"
  | "alg-alias"
  | "ineffective-crit"
  | "optional-header"
  | "typ-spelling"
  | "other-kid"
  | "within-leeway"
  | "null-claim"
  | "quoted-time"
  | "distant-exp"
  | "other-iat"
  | "malformed-identifier"
  | "mixed-audiences"
  | "unexpected-audience"
  | "further-audiences"
  | "azp"
  | "no-profile-claim"
  | "scope-format"
  | "no-single-use-value"
  | "reused-value";

/** An input on which either verdict is correct. */
export type OpenInput = PublishedId | LocalId;

export function allowsOpenInput({ options, acceptsOpenInputs }: Config, id: OpenInput): boolean {
  const verdict = options.expect?.[id];
  return verdict === undefined ? acceptsOpenInputs : verdict === "accept";
}
