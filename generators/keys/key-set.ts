import memoize from "memoize";
import type { KeyName } from "../../arbitraries/plan.js";
import { type AlgorithmDescriptor, getNonce, type KeyPair } from "./signer.js";

/** A contract's signing keys: the algorithm's test keys, with a user's key as the primary one if given. */
export class KeySet {
  /** The keys that a policy may trust in addition to the primary key. Empty for a user's key. */
  readonly additionalKeys: AlgorithmDescriptor["additionalKeys"];
  /** The primary key is a user's HMAC secret, which nothing may reveal. */
  readonly hasUserSecret: boolean;
  readonly #userKey: KeyPair | undefined;

  constructor(
    readonly algorithm: AlgorithmDescriptor,
    userKey?: KeyPair,
  ) {
    this.additionalKeys = userKey ? {} : algorithm.additionalKeys;
    this.hasUserSecret = algorithm.isSymmetric && !!userKey && userKey !== algorithm.getTestKey("primary", "");
    this.#userKey = userKey && {
      publicKey: userKey.publicKey,
      verify: userKey.verify?.bind(userKey),
      sign(message, scheme) {
        // The catalog excludes chosen-nonce features for a user's key. This check is a second guard.
        if (getNonce(scheme) !== undefined) throw new Error("a signature with a known nonce would give the key away");
        return userKey.sign(message, scheme);
      },
    };
  }

  get hasUserKey(): boolean {
    return this.#userKey !== undefined;
  }

  /** The flag that supplies the user's key. */
  get userKeyFlag(): string {
    return this.algorithm.isSymmetric ? "--secret-file" : "--key";
  }

  /** The primary key and the additional keys. */
  readonly getTrustedPairs = memoize((): KeyPair[] =>
    ["primary", ...Object.keys(this.additionalKeys)].map((name) => this.pair(name as KeyName)),
  );

  /** `serial` affects only untrusted keys. */
  pair(name: KeyName, serial = ""): KeyPair {
    return (name === "primary" && this.#userKey) || this.algorithm.getTestKey(name, serial);
  }
}
