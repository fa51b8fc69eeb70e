import { computeHmac } from "../../oracles/algorithms/hmac.js";
import { BAD_SIGNATURE } from "../feature.js";
import { type Plan, signAsAttacker } from "../plan.js";

/** Returns the secret that a forger uses, or undefined if the case has none of this kind. */
export type SecretSource<P = Plan> = (trustedSecret: Buffer, plan: P) => string | Buffer | undefined;

export const SECRET_FORGERY = {
  ...BAD_SIGNATURE,
  clause: "RFC 7518 3.2 and RFC 8725 3.5: only a MAC under the trusted secret counts, and under no other key",
} as const;

/**
 * Replaces the MAC with one under the secret from `source`. If that is the trusted secret, the attacker's own secret
 * signs, so that neither the catalog nor any verdict depends on a user's secret. MACs are compared and not keys,
 * because HMAC pads a short key with zeros and hashes a long one.
 */
export function signWithSecret<P extends Plan>(plan: P, hashBits: number, source: SecretSource<P>): void {
  signAsAttacker(plan);
  plan.signatureEdits.unshift((attackerMac, message) => {
    const trustedSecret = plan.publicKey("primary");
    const secret = source(trustedSecret, plan);
    if (secret === undefined) return attackerMac;
    const mac = computeHmac(hashBits, secret, message);
    return mac.equals(computeHmac(hashBits, trustedSecret, message)) ? attackerMac : mac;
  });
}
