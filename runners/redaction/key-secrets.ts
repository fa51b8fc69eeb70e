import { isUtf8 } from "node:buffer";
import type { Contract } from "../../generators/contract.js";

/** The strings by which a verifier may print a user's HMAC secret: as text, encoded, or as a list of bytes. */
export function findKeySecrets({ keys, canSign }: Contract): string[] {
  if (!keys.hasUserSecret || !canSign) return [];
  const secret = keys.pair("primary").publicKey;
  return [
    ...(isUtf8(secret) ? [secret.toString()] : []),
    ...(["latin1", "hex", "base64", "base64url"] as const).map((encoding) => secret.toString(encoding)),
    secret.toString("hex").replace(/..(?=.)/g, "$& "),
    ...[",", ", ", " "].map((separator) => secret.join(separator)),
  ];
}
