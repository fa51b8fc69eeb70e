import { createRequire } from "node:module";
import type { ECDSA } from "@noble/curves/abstract/weierstrass.js";
import type { HashBits } from "./algorithm.js";

/** The curve and the hash function of an ECDSA `alg`. */
export interface Curve {
  alg: string;
  /** Its name in a JWK. */
  crv: string;
  opensslName: string;
  hashBits: HashBits;
  /** The length of a coordinate, of R and of S. */
  scalarBytes: number;
  /** The order of the base point, from SEC 2. */
  order: bigint;
  multicodec: readonly number[];
  mayRequireLowS: boolean;
  /** Loads noble's implementation. It is synchronous because signing is. */
  loadNoble(): ECDSA;
}

const loadNist = (): typeof import("@noble/curves/nist.js") => createRequire(import.meta.url)("@noble/curves/nist.js");

const loadSecp256k1 = (): typeof import("@noble/curves/secp256k1.js") =>
  createRequire(import.meta.url)("@noble/curves/secp256k1.js");

export const P256: Curve = {
  alg: "ES256",
  crv: "P-256",
  opensslName: "prime256v1",
  hashBits: 256,
  scalarBytes: 32,
  order: 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n,
  multicodec: [0x80, 0x24],
  mayRequireLowS: false,
  loadNoble: () => loadNist().p256,
};

export const P384: Curve = {
  alg: "ES384",
  crv: "P-384",
  opensslName: "secp384r1",
  hashBits: 384,
  scalarBytes: 48,
  order: 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  multicodec: [0x81, 0x24],
  mayRequireLowS: false,
  loadNoble: () => loadNist().p384,
};

export const P521: Curve = {
  alg: "ES512",
  crv: "P-521",
  opensslName: "secp521r1",
  hashBits: 512,
  scalarBytes: 66,
  order:
    0x01fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409n,
  multicodec: [0x82, 0x24],
  mayRequireLowS: false,
  loadNoble: () => loadNist().p521,
};

/** RFC 8812 3. It has no low-S rule, but the libraries for this curve come from protocols that have one. */
export const SECP256K1: Curve = {
  alg: "ES256K",
  crv: "secp256k1",
  opensslName: "secp256k1",
  hashBits: 256,
  scalarBytes: 32,
  order: 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n,
  multicodec: [0xe7, 0x01],
  mayRequireLowS: true,
  loadNoble: () => loadSecp256k1().secp256k1,
};
