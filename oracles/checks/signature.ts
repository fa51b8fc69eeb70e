import type { Algorithm, Signed } from "../algorithms/algorithm.js";
import type { ValidationContext } from "../validation-context.js";

export const EDGE_CASE_POINT = "the key or the signature holds a point of small or mixed order";

const IDENTITY_POINT = Buffer.from("01".padEnd(64, "0"), "hex");

/** The id of an Ed25519 signature whose R is the identity point. Other edge-case points have none. */
export const getEdgeSignatureId = (signature: Buffer): string | undefined =>
  IDENTITY_POINT.equals(signature.subarray(0, IDENTITY_POINT.length)) ? "small-order-r" : undefined;

/** Whether at least one correct verifier accepts the signature. */
export function canVerify(context: ValidationContext, check: string, algorithm: Algorithm, signed: Signed): boolean {
  const { signature, message, key } = signed;
  const { edgeCases } = algorithm;
  if (edgeCases?.signature(signature)) {
    const isEdgeKey = edgeCases.key(key);
    const id = isEdgeKey ? undefined : getEdgeSignatureId(signature);
    context.addOptionalRejection(check, EDGE_CASE_POINT, id);
    const valid = isEdgeKey || edgeCases.verify(signed);
    // Later checks read which key signed.
    if (valid && context.getExpectedVerdict(id) === "accept") context.signed = { signature, message, key, valid };
    return valid;
  }
  const valid = (context.options.verify ?? algorithm.verify)(signed);
  if (!valid && edgeCases?.key(key)) {
    context.addOptionalRejection(check, EDGE_CASE_POINT);
    return true;
  }
  if (!valid && algorithm.verifyWithAnySalt?.(signed)) {
    context.addOptionalRejection(check, "the PSS salt is not as long as the hash", "other-salt-length");
    return true;
  }
  if (valid && (algorithm.mayRequireLowS || context.isSkipped("high-s")) && algorithm.hasHighS?.(signature))
    context.addOptionalAcceptance("a high S", "high-s");
  context.signed = { signature, message, key, valid };
  return valid;
}
