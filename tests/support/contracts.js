import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { createTempDirectory, fromRoot } from "./cli.js";

/** The profile of a made-up format that the benchmarks use. */
export const getProfilePath = (name) => fromRoot(`bench/known-bad/signed-json/formats/${name}.json`);

/** One step for each variant that the contract may generate. */
export function* generateVariantSteps({ catalog }) {
  const random = new fc.Random(xorshift128plus(1));
  for (const feature of catalog.features) {
    for (const variant of catalog.listVariants(feature)) yield { feature, step: feature.draw(variant, random) };
  }
}

const KEY_TYPES = {
  EdDSA: ["ed25519"],
  ES256: ["ec", { namedCurve: "P-256" }],
  ES384: ["ec", { namedCurve: "P-384" }],
  ES512: ["ec", { namedCurve: "P-521" }],
  ES256K: ["ec", { namedCurve: "secp256k1" }],
  RS256: ["rsa", { modulusLength: 2048 }],
};

/** A new private key in a PEM file. */
export function createKeyFile(alg = "EdDSA") {
  const [path, { privateKey }] = [join(createTempDirectory(), "key.pem"), generateKeyPairSync(...KEY_TYPES[alg])];
  writeFileSync(path, privateKey.export({ type: "pkcs8", format: "pem" }));
  return { path, privateKey, secret: privateKey.export({ format: "jwk" }).d };
}

export function createSecretFile(content) {
  const path = join(createTempDirectory(), "secret.txt");
  writeFileSync(path, content);
  return path;
}
