import type { HashBits } from "./algorithm.js";

/** SHA-2 for a second witness, which must not share OpenSSL's. */
export const importNobleHash = async (hashBits: HashBits) => (await import("@noble/hashes/sha2.js"))[`sha${hashBits}`];
