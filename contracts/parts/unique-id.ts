import { isString, type JsonObject } from "../../oracles/json/value.js";

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** An id with fewer varying characters could repeat within a run. */
const MIN_VARYING_LENGTH = 12;

/** An id of the sample's shape that follows from `serial`. A UUID keeps its version and variant, and a URI its start. */
export function deriveId(sample: string, serial: string): string {
  const uuid = UUID.exec(sample);
  const start = uuid?.index ?? sample.search(/[^:/_]*$/);
  const tail = uuid?.[0] ?? sample.slice(start).padEnd(MIN_VARYING_LENGTH, "0");
  const digits = /^\d+$/.test(tail)
    ? BigInt(`0x${serial}`).toString()
    : /[a-z]/.test(tail)
      ? serial
      : serial.toUpperCase();
  const variedTail = tail.replace(/[a-z\d]/gi, (character, index: number) =>
    uuid && (index === 14 || index === 19) ? character : digits.charAt(index % digits.length),
  );
  return sample.slice(0, start) + variedTail + (uuid ? sample.slice(start + tail.length) : "");
}

/** RFC 7519 4.1.7: each token has its own `jti`, since a verifier may refuse one that it has seen. */
export const withUniqueJti = (claims: JsonObject, serial: string): JsonObject =>
  isString(claims.jti) ? { ...claims, jti: deriveId(claims.jti, serial) } : claims;
