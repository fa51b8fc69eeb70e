import { constants, createPublicKey, verify } from "node:crypto";
import { invert } from "@noble/curves/abstract/modular.js";
import { p256 } from "@noble/curves/nist.js";
import { base58 } from "@scure/base";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { ALGORITHMS } from "../../generators/keys/algorithms.ts";
import { invertModulo } from "../../generators/keys/modular-inverse.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { fromBigEndian, toBigEndian } from "../../oracles/algorithms/big-endian.ts";
import { P256 } from "../../oracles/algorithms/curves.ts";
import { es256 } from "../../oracles/algorithms/ecdsa.ts";
import { createKeyFile, generateVariantSteps } from "../support/contracts.js";

const CURVE_ORDER = P256.order;

test("ES256 signatures are those of RFC 6979, as noble makes them", async () => {
  const { privateKey, secret } = createKeyFile("ES256");
  const pair = ALGORITHMS.ES256.importKeyPair(privateKey);
  const agrees = (bytes) => pair.sign(Buffer.from(bytes)).equals(p256.sign(bytes, Buffer.from(secret, "base64url")));
  await fc.assert(fc.property(fc.uint8Array({ maxLength: 200 }), agrees), { seed: 1, numRuns: 300 });
});

test("a modular inverse is noble's, also next to powers of two and to fractions of the prime", async () => {
  const steps = Array.from({ length: 255 }, (_, n) => BigInt(n + 1));
  const edges = steps.flatMap((n) => [n, 1n << n, CURVE_ORDER >> n, CURVE_ORDER / (n + 1n)]);
  const near = edges.flatMap((value) => [value - 1n, value, value + 1n, CURVE_ORDER - value]).filter(Boolean);
  const values = [...near, ...(await fc.sample(fc.bigInt(1n, CURVE_ORDER - 1n), { seed: 1, numRuns: 2000 }))];
  expect(values.filter((value) => invertModulo(value, CURVE_ORDER) !== invert(value, CURVE_ORDER))).toEqual([]);
});

test("an ES256 key pair verifies as OpenSSL does, whatever is changed", async () => {
  const pair = ALGORITHMS.ES256.getTestKey("primary", "");
  const agrees = (bytes, bit) => {
    const message = Buffer.from(bytes);
    const signature = pair.sign(message);
    const [r, s] = [signature.subarray(0, 32), signature.subarray(32)].map(fromBigEndian);
    const joined = (...scalars) => Buffer.concat(scalars.map((scalar) => toBigEndian(scalar, 32)));
    const good = [signature, joined(r, CURVE_ORDER - s)];
    const bad = [
      ...[joined(r ^ (1n << bit), s), joined(r, s ^ (1n << bit)), joined(CURVE_ORDER - r, s), joined(s, r)],
      ...[0n, CURVE_ORDER].flatMap((edge) => [joined(edge, s), joined(r, edge), joined(edge, edge)]),
      ...[
        signature.subarray(1),
        Buffer.concat([signature, Buffer.of(0)]),
        pair.sign(Buffer.concat([message, message])),
      ],
      ALGORITHMS.ES256.getTestKey("stranger", "").sign(message),
    ];
    for (const check of [pair.verify, es256.verify]) {
      const answers = [...good, ...bad].map((buffer) => check({ signature: buffer, message, key: pair.publicKey }));
      expect(answers).toEqual([...good.map(() => true), ...bad.map(() => false)]);
    }
  };
  await fc.assert(fc.property(fc.uint8Array({ minLength: 1 }), fc.bigInt(0n, 255n), agrees), { seed: 1, numRuns: 100 });
});

test.for([
  ["ES256", "ES384", "sha384", { dsaEncoding: "ieee-p1363" }],
  ["RS256", "RS512", "sha512", {}],
  ["RS256", "PS256", "sha256", { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 }],
])("each %s test key signs truly, and always alike, under %s", ([alg, scheme, hash, options]) => {
  const algorithm = ALGORITHMS[alg];
  const { additionalKeys, getTestKey } = algorithm;
  for (const name of ["primary", "stranger", ...Object.keys(additionalKeys)]) {
    const [pair, message] = [getTestKey(name, ""), Buffer.from(name)];
    const key = createPublicKey({ key: algorithm.toJwk(pair.publicKey), format: "jwk" });
    const signature = pair.sign(message, scheme);
    expect(verify(hash, message, { key, ...options }, signature), name).toBe(true);
    expect(pair.sign(message, scheme)).toEqual(signature);
    expect(algorithm.verify({ signature, message, key: pair.publicKey })).toBe(false);
  }
});

test.for([
  ["ES256", 6],
  ["EdDSA", 8],
])("each chosen %s nonce gives the R that its label says", ([alg, count]) => {
  const contract = openContract("jwt", { alg });
  const description = { "a space": "20", "a newline": "0a" };
  const steps = [...generateVariantSteps(contract)].filter(({ feature }) => feature.name === "signature-odd-r");
  expect(steps).toHaveLength(count);
  for (const { feature, step } of steps) {
    const { signature, valid } = buildCase(contract, createRecipe([step])).judgement.signed;
    const [, end, bytes] = /^R (begins|ends) with ([^,]+)/.exec(feature.label(step));
    const hex = (description[bytes] ?? bytes).replaceAll(/ |0x/g, "");
    if (bytes === "z in base58") expect(base58.encode(signature)[0]).toBe("z");
    else expect(signature.toString("hex", 0, 32)).toMatch(new RegExp(end === "begins" ? `^${hex}` : `${hex}$`));
    expect(valid).toBe(true);
  }
});
