import type { WindowRule } from "../../../oracles/checks/window.js";
import { getLooseTimeId } from "../../../oracles/codecs/open-time-ids.js";
import { createRfc3339Codec } from "../../../oracles/codecs/rfc3339.js";
import { END_OF_DECIDED, FIRST_DECIDED, parseTime, type Time } from "../../../oracles/codecs/time.js";
import type { ValidationContext } from "../../../oracles/validation-context.js";

export const CONTRACT_ID = "https://probityai.github.io/agent-evidence-vectors/contract/badge-vc-verify/v1";
export const VERIFIED = "verified";

/** The eleven checks, in the order that a verifier applies them. */
export const REASONS = [
  "contract_id_missing",
  "contract_id_unknown",
  "malformed_case",
  "jws_malformed",
  "credential_malformed",
  "issuer_not_trusted",
  "issuer_key_binding",
  "signature_invalid",
  "not_yet_valid",
  "expired",
  "revoked",
] as const;
export type Reason = (typeof REASONS)[number];

export const BADGE_WINDOW = {
  issued: { at: "/issuanceDate", codec: createRfc3339Codec(), check: "not_yet_valid" },
  expires: { at: "/expirationDate", codec: createRfc3339Codec(), check: "expired" },
  leeway: 0n,
  absent: { issued: "rejected", expires: "accepted" },
} satisfies WindowRule;

/** Unlike a card, a badge is malformed if a time is not RFC 3339. */
export function readTime(context: ValidationContext, value: unknown, name: string, reason: Reason): Time | undefined {
  const time = typeof value === "string" ? parseTime(value) : null;
  if (time?.open)
    context.addOptionalAcceptance(
      `the format or the year of ${name}`,
      time.instant >= FIRST_DECIDED && time.instant < END_OF_DECIDED ? getLooseTimeId(String(value)) : undefined,
    );
  return time ?? context.fail(reason, `${name} is not an RFC 3339 time`);
}
