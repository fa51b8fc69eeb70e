import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildContract } from "../../contracts/build-contract.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { cases, getCaseContract } from "../../scorer/library.ts";
import { createKeyFile, createSecretFile } from "../support/contracts.js";

const getSecret = (contract) => contract.keys.pair("primary").publicKey;
const openWithSecret = (content, settings) =>
  openContract("jwt", { secretFile: createSecretFile(content), ...settings });

test.for([
  ["no newline", "pässword", "pässword"],
  ["LF", "a b\n", "a b"],
  ["CRLF", "ab\r\n", "ab"],
  ["a byte-order mark", "\ufeffab\r\n", "ab"],
  ["two newlines", "ab\n\n", "ab\n"],
  ["spaces", " ab \n", " ab "],
  ["bytes that are no text", Buffer.of(0xff, 0xfe, 0x80, 0x0d, 0x0a), Buffer.of(0xff, 0xfe, 0x80, 0x0d)],
])("reads a secret file with %s", ([, content, expected]) => {
  expect(getSecret(openWithSecret(content))).toEqual(Buffer.from(expected));
});

test.for([
  ["", /holds an empty secret/],
  ["\r\n", /holds an empty secret/],
  [Buffer.from("\ufeffab\r\n", "utf16le"), /save it as UTF-8/],
  [Buffer.from("\ufeffab\r\n", "utf16le").swap16(), /save it as UTF-8/],
  ["-----BEGIN PRIVATE KEY-----\n", /holds PEM or a JWK/],
  ['{"k": "YQ", "kty": "oct"}', /holds PEM or a JWK/],
])("refuses secret file %#", ([content, message]) => {
  expect(() => openWithSecret(content)).toThrow(message);
});

test("refuses settings that do not fit a secret", () => {
  expect(() => openWithSecret("a", { alg: "RS256" })).toThrow("the secret is for HS256 or HS384 or HS512, but");
  expect(() => openWithSecret("a", { key: createKeyFile().path })).toThrow("not both");
  expect(() => openContract("jwt", { key: createSecretFile('{"kty":"oct","k":"YQ"}') })).toThrow("--secret-file");
  expect(() => openContract({ extends: "jwt", trustedKey: { kty: "oct", k: "YQ" } })).toThrow("must hold no secret");
  expect(() => buildContract({ description: { extends: "jwt", secretFile: "a" } })).toThrow("names a key file");
  expect(() => openContract("jwt", { secretFile: "my.pass" })).toThrow(/^(?!.*my\.pass).*not the secret itself/);
});

test("a rejected baseline is first blamed on the secret", () => {
  expect(openWithSecret("a \n").baselineRejectionHint).toMatch(/^the verifier's secret .* other white space/);
  expect(openContract("jwt", { alg: "HS256" }).baselineRejectionHint).toMatch(/^[^;]*with --secret-file/);
});

test("a profile's secretFile is relative to it, and neither the description nor the policy depends on the secret", () => {
  const profile = join(dirname(createSecretFile("first")), "profile.json");
  writeFileSync(profile, JSON.stringify({ extends: "jwt", secretFile: "secret.txt" }));
  const [first, second] = [openContract(profile), openWithSecret("another one")];
  expect(getSecret(first).toString()).toBe("first");
  expect([first.description, first.context]).toEqual([second.description, second.context]);
  expect(first.context.policy.keys).toEqual([
    { kid: "key-1", jwk: { kty: "oct", kid: "key-1", alg: "HS256", use: "sig" } },
  ]);
});

test("a library case is evaluated again under its secret, as a late answer under the system clock needs", async () => {
  const arbitrary = cases("accept", { contract: "jwt", secretFile: createSecretFile("a"), wallClock: true });
  const [signed] = await fc.sample(arbitrary, { seed: 1, numRuns: 1 });
  expect(getCaseContract(signed).judge(signed).expected.accept).toBe(true);
});
