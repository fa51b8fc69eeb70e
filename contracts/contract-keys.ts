import { createPrivateKey, createPublicKey, createSecretKey } from "node:crypto";
import type { KeyName } from "../arbitraries/plan.js";
import type { ContractSource } from "../generators/contract.js";
import { ALGORITHM_NAMES, ALGORITHMS, type AlgorithmName } from "../generators/keys/algorithms.js";
import { KeySet } from "../generators/keys/key-set.js";
import type { AlgorithmDescriptor } from "../generators/keys/signer.js";
import type { Jwk } from "../oracles/algorithms/algorithm.js";
import { createKeyCodec, exportPem } from "../oracles/codecs/public-key.js";
import { isString, type JsonObject } from "../oracles/json/value.js";
import type { PolicyKey } from "../oracles/policy.js";
import { InputError } from "./input-error.js";

/** A key that a policy lists. */
export interface NamedKey {
  kid: string;
  /** The public key in the algorithm's raw form. */
  key: Buffer;
  /** Absent for a key whose private half is unknown. */
  name?: KeyName;
}

/** The `trustedKey` of a description whose key is a user's secret. It says nothing about the secret. */
export const USER_SECRET_JWK: Jwk = { kty: "oct" };

const isSecretJwk = (jwk: Jwk) => jwk.kty === USER_SECRET_JWK.kty;

function fitsKey(name: AlgorithmName, jwk: Jwk): boolean {
  const algorithm = ALGORITHMS[name];
  return algorithm.isSymmetric ? isSecretJwk(jwk) : createKeyCodec(algorithm, "jwk").read(jwk) !== undefined;
}

/** The default algorithm for a key. */
export const detectAlgorithm = (jwk: Jwk): AlgorithmName | undefined =>
  ALGORITHM_NAMES.find((name) => fitsKey(name, jwk));

export const USABLE_KEYS = "an Ed25519, P-256, P-384, P-521 or secp256k1 key, or an RSA key of 2,048 bits or more";

function selectAlgorithm(trustedKey: Jwk, alg: AlgorithmName | undefined, usual: AlgorithmName): AlgorithmDescriptor {
  const selected = fitsKey(alg ?? usual, trustedKey) ? (alg ?? usual) : detectAlgorithm(trustedKey);
  if (!selected) throw new InputError(`the key is not ${USABLE_KEYS}`);
  if (alg === undefined || alg === selected) return ALGORITHMS[selected];
  const choices = ALGORITHM_NAMES.filter((name) => fitsKey(name, trustedKey)).join(" or ");
  const advice = ALGORITHMS[alg].isSymmetric ? ", whose secret comes from --secret-file" : "";
  throw new InputError(
    `the ${isSecretJwk(trustedKey) ? "secret" : "key"} is for ${choices}, but the algorithm is ${alg}${advice}`,
  );
}

function createUserKeySet(algorithm: AlgorithmDescriptor, trustedKey: Jwk, privateKey?: JsonObject): KeySet {
  const publicKey = createKeyCodec(algorithm, "jwk").read(trustedKey) as Buffer;
  if (!privateKey || privateKey.kty === USER_SECRET_JWK.kty) {
    const testPair = algorithm.getTestKey("primary", "");
    if (testPair.publicKey.equals(publicKey)) return new KeySet(algorithm, testPair);
    const sign = () => {
      throw new InputError("these cases are signed with a key of your own, so give --key again");
    };
    return new KeySet(algorithm, { publicKey, sign });
  }
  const keyObject = createPrivateKey({ key: privateKey, format: "jwk" });
  const pair = algorithm.toRawKey(createPublicKey(keyObject)) && algorithm.importKeyPair(keyObject);
  if (!pair?.publicKey.equals(publicKey))
    throw new InputError("the key's public half does not belong to its private half");
  return new KeySet(algorithm, pair);
}

/** Without the secret, the keys can neither sign nor verify. */
function createUserSecretSet(algorithm: AlgorithmDescriptor, trustedKey: Jwk, privateKey?: JsonObject): KeySet {
  if (trustedKey.k !== undefined) {
    const testPair = algorithm.getTestKey("primary", "");
    if (trustedKey.k === algorithm.toJwk(testPair.publicKey).k) return new KeySet(algorithm, testPair);
    throw new InputError("trustedKey is stored with every finding, so it must hold no secret; use --secret-file");
  }
  if (isString(privateKey?.k))
    return new KeySet(algorithm, algorithm.importKeyPair(createSecretKey(privateKey.k, "base64url")));
  const requireSecret = () => {
    throw new InputError("these cases are signed with a secret of your own, so give --secret-file again");
  };
  return new KeySet({ ...algorithm, verify: requireSecret }, { publicKey: Buffer.alloc(0), sign: requireSecret });
}

/** The test keys, or a user's key. Without `alg`, the algorithm is `usual`, unless the user's key does not fit that. */
export function createKeySet(
  { privateKey }: ContractSource,
  { alg, trustedKey }: { alg?: AlgorithmName | undefined; trustedKey?: Jwk | undefined },
  usual: AlgorithmName,
): KeySet {
  if (!trustedKey) return new KeySet(ALGORITHMS[alg ?? usual]);
  const algorithm = selectAlgorithm(trustedKey, alg, usual);
  return (algorithm.isSymmetric ? createUserSecretSet : createUserKeySet)(algorithm, trustedKey, privateKey);
}

/** For HMAC, the first of the likely reasons why a verifier rejects the baseline credential. Otherwise empty. */
export function getSecretHint({ algorithm, hasUserSecret }: KeySet): string {
  if (!algorithm.isSymmetric) return "";
  return hasUserSecret
    ? "the verifier's secret is not the bytes of --secret-file less one final newline (the file has other white space, " +
        "or the verifier decodes its secret from base64 or hex); "
    : "the verifier has another secret than the policy's (give its own with --secret-file); ";
}

/** Throws for HMAC. `reason` says what in the format holds or names a public key. */
export function requirePublicKeys(keys: KeySet, reason: string): KeySet {
  if (!keys.algorithm.isSymmetric) return keys;
  throw new InputError(
    `${keys.algorithm.name} signs with a shared secret, but ${reason}; use an algorithm with a public key`,
  );
}

/** The primary key, and the additional test keys if `several` is set. `getKid` receives each key's index. */
export function listTrustedKeys(
  keys: KeySet,
  several: boolean,
  getKid: (index: number, key: Buffer) => string,
): NamedKey[] {
  const names = ["primary", ...(several ? Object.keys(keys.additionalKeys) : [])] as KeyName[];
  return names.map((name, index) => {
    const key = keys.pair(name).publicKey;
    return { name, key, kid: getKid(index, key) };
  });
}

/** Generates `first` or `key-1`, followed by numbered names. */
export const createKidGenerator = (first: string | undefined) => (index: number) =>
  first === undefined ? `key-${index + 1}` : index === 0 ? first : `${first}-${index + 1}`;

export function toPolicyKey({ algorithm, hasUserSecret }: KeySet, { kid, key }: NamedKey): PolicyKey {
  const jwk = { ...(hasUserSecret ? USER_SECRET_JWK : algorithm.toJwk(key)), kid, alg: algorithm.name, use: "sig" };
  if (hasUserSecret) return { kid, jwk };
  return algorithm.isSymmetric ? { kid, jwk, secret: key.toString() } : { kid, jwk, pem: exportPem(algorithm, key) };
}
