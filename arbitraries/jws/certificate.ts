import { encodeDerValue } from "../der.js";

const encodeSequence = (...content: Buffer[]) => encodeDerValue(0x30, ...content);
const ED25519 = encodeSequence(encodeDerValue(0x06, Buffer.of(43, 101, 112)));
const COMMON_NAME = encodeDerValue(0x06, Buffer.of(85, 4, 3));
const NAME = encodeSequence(
  encodeDerValue(0x31, encodeSequence(COMMON_NAME, encodeDerValue(0x0c, Buffer.from("a.example")))),
);
const VALIDITY = encodeSequence(
  encodeDerValue(0x17, Buffer.from("000101000000Z")),
  encodeDerValue(0x18, Buffer.from("99991231235959Z")),
);

/** A parsable X.509 certificate (RFC 5280 4.1) for `spki`, with an all-zero signature. */
export const createUnsignedCertificate = (spki: Buffer): Buffer =>
  encodeSequence(
    encodeSequence(encodeDerValue(0x02, Buffer.of(1)), ED25519, NAME, VALIDITY, NAME, spki),
    ED25519,
    encodeDerValue(0x03, Buffer.alloc(65)),
  );
