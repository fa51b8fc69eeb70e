import {
  constants,
  createHash,
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  privateEncrypt,
  sign,
} from "node:crypto";
import { createRequire } from "node:module";
import { invert } from "@noble/curves/abstract/modular.js";
import memoize from "memoize";
import type { KeyName } from "../../arbitraries/plan.js";
import { createRsaFeatures } from "../../arbitraries/signatures/rsa-features.js";
import type { HashBits } from "../../oracles/algorithms/algorithm.js";
import { fromBigEndian, toBigEndian } from "../../oracles/algorithms/big-endian.js";
import { createRsa, type RsaFamily } from "../../oracles/algorithms/rsa.js";
import { type AlgorithmDescriptor, computeDigest, getHashBits, type KeyPair } from "./signer.js";

type HashName = `sha${HashBits}`;

const PUBLIC_EXPONENT = 65537n;

/** Prime search is slow, so each test key stores the size of its primes and their offsets from a derived start. */
const PRIMES: Partial<Record<KeyName, [bytes: number, p: bigint, q: bigint]>> = {
  primary: [128, 2236n, 126n],
  "trusted-1": [128, 446n, 1226n],
  "trusted-2": [192, 92n, 2340n],
  "trusted-3": [128, 2714n, 260464n],
  stranger: [128, 176n, 624n],
  foreign: [128, 440n, 154n],
  encryption: [128, 686n, 146n],
  rotated: [128, 64n, 342n],
};

function derivePrimeSearchStart(label: string, length: number): bigint {
  const bytes = createHash("shake256", { outputLength: length }).update(`trustfuzz RSA test key ${label}`).digest();
  // Gives the modulus its full bit length, and keeps it small enough that signature + modulus can fit in the same
  // length.
  bytes.writeUint8((bytes.readUint8(0) & 0x0f) | 0xc0);
  return fromBigEndian(bytes) | 1n;
}

function buildTestPrivateKey(name: KeyName): KeyObject {
  const primes = PRIMES[name];
  if (!primes) throw new Error(`there is no RSA test key named ${name}`);
  const [length, toP, toQ] = primes;
  const [p, q] = [derivePrimeSearchStart(`${name}p`, length) + toP, derivePrimeSearchStart(`${name}q`, length) + toQ];
  const d = invert(PUBLIC_EXPONENT, (p - 1n) * (q - 1n));
  const numbers = { n: p * q, e: PUBLIC_EXPONENT, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: invert(q, p) };
  const encoded = (value: bigint) => toBigEndian(value, Math.ceil(value.toString(16).length / 2)).toString("base64url");
  const members = Object.entries(numbers).map(([member, value]) => [member, encoded(value)]);
  return createPrivateKey({ key: { kty: "RSA", ...Object.fromEntries(members) }, format: "jwk" });
}

const loadForge = memoize((): typeof import("node-forge") => createRequire(import.meta.url)("node-forge"));

/**
 * RFC 8017 8.1.1, with the message's digest, repeated or cut, as the salt. Forge encodes the message, since OpenSSL and
 * micro-rsa-dsa-dh always draw the salt at random.
 */
function signPss(key: KeyObject, message: Buffer, hashName: HashName, saltLength?: number): Buffer {
  const { md, mgf, pss } = loadForge();
  const bits = key.asymmetricKeyDetails?.modulusLength ?? 0;
  const digest = computeDigest(hashName, message);
  const salt = Buffer.alloc(saltLength ?? digest.length, digest).toString("binary");
  const createHasher = () => md[hashName].create();
  const scheme = pss.create({
    md: createHasher(),
    mgf: mgf.mgf1.create(createHasher()),
    salt,
    saltLength: salt.length,
  });
  const encoded = Buffer.from(scheme.encode(createHasher().update(message.toString("binary")), bits), "binary");
  const block = toBigEndian(fromBigEndian(encoded), Math.ceil(bits / 8));
  return privateEncrypt({ key, padding: constants.RSA_NO_PADDING }, block);
}

/** The six RSA algorithms have the same test keys. */
export function createRsaDescriptor(family: RsaFamily, hashBits: HashBits): AlgorithmDescriptor {
  const algorithm = createRsa(family, hashBits);
  const importKeyPair = (privateKey: KeyObject): KeyPair => ({
    publicKey: algorithm.toRawKey(createPublicKey(privateKey)) as Buffer,
    sign(message, scheme) {
      const hashName = `sha${getHashBits(scheme) ?? hashBits}` as HashName;
      if (typeof scheme === "object" && "saltLength" in scheme)
        return signPss(privateKey, message, hashName, scheme.saltLength);
      const isPss = (typeof scheme === "string" ? scheme : family).startsWith("PS");
      return isPss ? signPss(privateKey, message, hashName) : sign(hashName, message, privateKey);
    },
  });
  return {
    ...algorithm,
    features: createRsaFeatures(family, hashBits),
    additionalKeys: {
      "trusted-1": "an ordinary key",
      "trusted-2": "it has 3,072 bits",
      "trusted-3": "its modulus ends with a carriage return",
    },
    getTestKey: memoize((name: KeyName) => importKeyPair(buildTestPrivateKey(name))),
    importKeyPair,
  };
}
