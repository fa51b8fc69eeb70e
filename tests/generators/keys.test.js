import { createPublicKey, verify } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ALGORITHMS } from "../../generators/keys/algorithms.ts";
import { KeySet } from "../../generators/keys/key-set.ts";
import { Keyring } from "../../generators/keys/keyring.ts";
import {
  ed25519,
  fromLittleEndian,
  GROUP_ORDER,
  toLittleEndian,
  verifySignature,
} from "../../oracles/algorithms/ed25519.ts";

const ED25519 = new KeySet(ALGORITHMS.EdDSA);

const signAs = (keys, signer, message, scheme) => keys.sign({ signer, scheme, signatureEdits: [] }, message);

const flipBit = (bytes, bit) =>
  Buffer.from(bytes.map((byte, at) => (at === (bit >> 3) % bytes.length ? byte ^ (1 << (bit & 7)) : byte)));

function verifyWithOpenSsl({ signature, message, key }) {
  const jwk = { kty: "OKP", crv: "Ed25519", x: key.toString("base64url") };
  return verify(null, message, createPublicKey({ key: jwk, format: "jwk" }), signature);
}

test("a keyring verifies as libsodium and OpenSSL do, whatever is changed", async () => {
  const names = fc.constantFrom("primary", "other", "stranger");
  const agrees = (serial, signer, bytes, bit) => {
    const [keys, message] = [new Keyring(ED25519, serial), Buffer.from(bytes)];
    const good = { signature: signAs(keys, signer, message), message, key: keys.publicKey(signer) };
    const s = fromLittleEndian(good.signature.subarray(32));
    const withS = (other) => Buffer.concat([good.signature.subarray(0, 32), toLittleEndian(other)]);
    const signatures = [
      flipBit(good.signature, bit),
      withS(s + GROUP_ORDER),
      withS(GROUP_ORDER - s),
      withS(0n),
      good.signature.subarray(0, 63),
      Buffer.concat([good.signature, Buffer.alloc(1)]),
      signAs(keys, "second", message),
    ];
    const bad = [
      ...signatures.map((signature) => ({ ...good, signature })),
      { ...good, message: flipBit(message, bit) },
      { ...good, key: keys.publicKey("second") },
      { ...good, key: keys.publicKey("negated-primary") },
    ];
    for (const check of [(signed) => keys.verify(signed), verifySignature, verifyWithOpenSsl])
      expect([good, ...bad].map(check)).toEqual([true, ...bad.map(() => false)]);
  };
  await fc.assert(
    fc.property(fc.string(), names, fc.uint8Array({ minLength: 1, maxLength: 300 }), fc.nat(511), agrees),
    {
      seed: 1,
      numRuns: 200,
    },
  );
});

test("a keyring refuses the identity as R, and leaves unusual keys to libsodium", () => {
  const keys = new Keyring(ED25519, "a");
  const message = Buffer.from("a");
  const zeroNonce = {
    signature: signAs(keys, "primary", message, { nonce: 0n }),
    message,
    key: keys.publicKey("primary"),
  };
  expect(
    [ed25519.edgeCases.verify, verifySignature, (item) => keys.verify(item)].map((check) => check(zeroNonce)),
  ).toEqual([true, false, false]);

  for (const signer of ["identity", "mixed-order", "negated-primary"]) {
    for (let length = 0; length < 20; length++) {
      const text = Buffer.alloc(length);
      const signed = { signature: signAs(keys, signer, text), message: text, key: keys.publicKey(signer) };
      expect(keys.verify(signed)).toBe(verifySignature(signed));
    }
  }
});

test.each(Object.values(ALGORITHMS))("the constant test keys of $name are distinct, and sign", (algorithm) => {
  const names = ["primary", "foreign", "encryption", "rotated", ...Object.keys(algorithm.additionalKeys)];
  const listKeys = (serial) => names.map((name) => algorithm.getTestKey(name, serial).publicKey.toString("hex"));
  expect(listKeys("a")).toEqual(listKeys("b"));
  expect(new Set(listKeys("a")).size).toBe(names.length);
  const message = Buffer.from("a");
  for (const pair of names.map((name) => algorithm.getTestKey(name, "a")))
    expect(algorithm.verify({ signature: pair.sign(message), message, key: pair.publicKey })).toBe(true);
});
