import type { Algorithm } from "../../../oracles/algorithms/algorithm.js";
import { es256 } from "../../../oracles/algorithms/ecdsa.js";
import { ed25519, isPrimeOrderPoint } from "../../../oracles/algorithms/ed25519.js";
import { createKeyCodec, type KeyEncoding } from "../../../oracles/codecs/public-key.js";
import { isWithin, type Pointer, walkJson } from "../../../oracles/json/pointer.js";
import { readJson } from "../../../oracles/json/read.js";
import { isObject, isString, type Json } from "../../../oracles/json/value.js";
import { listDecodings } from "./decodings.js";
import { sortByLikelihood } from "./member-names.js";

export interface PublicKey {
  algorithm: Algorithm;
  key: Buffer;
}

export interface FoundKey extends PublicKey {
  at: Pointer;
  /** Undefined for an encoding that a profile cannot express. */
  form?: { encoding: KeyEncoding; prefix: string };
}

/** An Ed25519 SPKI has 44 bytes, and a P-256 one 91, or 59 with a compressed point. */
const SPKI_LENGTHS = [44, 59, 91];
const RAW_LENGTHS = [32, 33, 65];

function parseKeys(value: Json, algorithm: Algorithm): Omit<FoundKey, "at">[] {
  const read = (encoding: KeyEncoding, prefix = "", from = value) => {
    const key = createKeyCodec(algorithm, encoding, undefined, prefix).read(from);
    return key ? [{ algorithm, key, form: { encoding, prefix } }] : [];
  };
  const omitForm = (found: PublicKey[]) => found.map(({ key }) => ({ algorithm, key }));
  if (isObject(value)) return Object.hasOwn(value, "kty") ? read("jwk") : [];
  if (!isString(value)) return [];
  if (value.includes("-----BEGIN")) return value.includes("PUBLIC KEY") ? read("pem") : omitForm(read("pem"));
  if (value.startsWith("did:key:")) return read("did-key");
  const exact = listDecodings(value).flatMap(({ encoding, prefix, bytes }) => {
    if (RAW_LENGTHS.includes(bytes.length)) {
      const key = algorithm.expand(bytes);
      return key ? [{ algorithm, key, form: { encoding, prefix } }] : [];
    }
    if (!SPKI_LENGTHS.includes(bytes.length)) return [];
    if (encoding === "base64") return read("spki-base64", prefix);
    return omitForm(read("spki-base64", "", bytes.toString("base64")));
  });
  const multikey = /(?:^|\W)(z(?:6Mk|Dn)\w{40,50})\b/.exec(value)?.[1];
  const isLooseBase64 = /^[\w+/-]{43,87}={0,2}$/.test(value);
  return [
    ...exact,
    ...omitForm(multikey ? read("did-key", "", `did:key:${multikey}`) : []),
    ...omitForm(isLooseBase64 ? read("base64") : []),
  ];
}

/** Filters out digests: fifteen in sixteen are not prime-order points. */
const isUsable = ({ algorithm, key }: PublicKey) => algorithm !== ed25519 || isPrimeOrderPoint(key);

/** Every value in `file` that could be an Ed25519 or P-256 public key. */
export function findKeys(file: Json): FoundKey[] {
  const found: FoundKey[] = [];
  for (const [at, value] of walkJson(file)) {
    const last = found.at(-1);
    if (last?.form?.encoding === "jwk" && isWithin(at, last.at)) continue;
    const keys = [ed25519, es256].flatMap((algorithm) => parseKeys(value, algorithm)).filter(isUsable);
    found.push(...keys.map((key) => ({ at, ...key })));
  }
  return sortByLikelihood(found, /key|jwk|pub|did|signer|issuer|method/i);
}

/** The keys in a key file: one key as text, which may be wrapped or quoted, or any JSON that holds keys. */
export function parseKeyFile(text: string): PublicKey[] {
  const json = readJson(text);
  const inJson = "problem" in json ? [] : findKeys(json.value);
  if (inJson.length > 0) return inJson;
  const lines = text.trim().split(/\s*[\r\n]\s*/);
  const joined = lines.join("").replace(/\s/g, "");
  const digits = joined.replaceAll(":", "").toLowerCase();
  return findKeys([lines.join("\n").replaceAll("\\n", "\n"), joined, /^(0x)?[0-9a-f]+$/.test(digits) ? digits : ""]);
}

export const containsPrivateKey = (value: Json): boolean =>
  Array.from(walkJson(value)).some(([, item]) =>
    isObject(item)
      ? Object.hasOwn(item, "kty") && Object.hasOwn(item, "d")
      : isString(item) && item.includes("PRIVATE KEY-----"),
  );
