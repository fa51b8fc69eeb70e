import type { Algorithm } from "../../oracles/algorithms/algorithm.js";
import { canVerify } from "../../oracles/checks/signature.js";
import type { ByteCodec } from "../../oracles/codecs/bytes.js";
import type { ValidationContext } from "../../oracles/validation-context.js";

export interface SignatureRule {
  check: string;
  algorithm: Algorithm;
  codec: ByteCodec;
}

/** The first of `keys` under which some lenient decoding of the signature `text` verifies over `message`. */
export function findSigner<K extends { key: Buffer }>(
  context: ValidationContext,
  { check, algorithm, codec }: SignatureRule,
  keys: readonly K[],
  text: string,
  message: Buffer,
): K | undefined {
  const decodings = codec.readings(text);
  const canonical = decodings.find((bytes) => codec.write(bytes) === text);
  // Digits without their prefix can start with it by chance, and then look like a canonical encoding of other bytes.
  const isValid = (signature: Buffer) => keys.some(({ key }) => algorithm.verify({ signature, message, key }));
  const meant =
    canonical && (decodings.find((bytes) => bytes.length !== canonical.length && isValid(bytes)) ?? canonical);
  for (const signature of meant ? [meant] : decodings) {
    const signer = keys.find(({ key }) => canVerify(context, check, algorithm, { signature, message, key }));
    if (!signer) continue;
    if (signature !== canonical) {
      const id = codec.write(signature).endsWith(text) ? "signature-without-prefix" : "sloppy-signature";
      context.addOptionalRejection(check, "the signature is not in its canonical encoding", id);
    }
    // Unlike JWS, a custom format may require a low S.
    if (algorithm.hasHighS?.(signature)) context.addOptionalAcceptance("a high S", "high-s");
    return signer;
  }
  return undefined;
}
