// These need `npm ci` in examples/libraries, and the Debian packages that .ci/run installs.
import { describe, expect, test } from "vitest";
import { fuzzLibrary } from "../../bench/libraries/fuzz-library.ts";
import { LIBRARIES } from "../../bench/libraries/table.ts";
import { ALGORITHM_NAMES } from "../../generators/keys/algorithms.ts";
import { createTempDirectory, fromRoot, listDiagnoses, runFuzzCommand } from "../support/cli.js";

function collectFindings(name, cases = 1500) {
  const library = LIBRARIES.find((library) => library.name === name);
  const report = fuzzLibrary(library, { root: fromRoot(""), cases, seed: "1", out: createTempDirectory() });
  expect(report.cases).toBe(cases);
  return listDiagnoses(report);
}

describe("card", () => {
  test("canonicalize has no finding", () => {
    expect(collectFindings("canonicalize")).toEqual([]);
  });

  test("json-canonicalize stops sorting at a member named toJSON", () => {
    const findings = collectFindings("json-canonicalize");
    expect(findings).toEqual(["wrong-reject tojson-name"]);
  });

  test("fast-json-stable-stringify writes an overflowing number as null", () => {
    const findings = collectFindings("fast-json-stable-stringify");
    expect(findings).toEqual(["wrong-accept number-overflow"]);
  });

  test("the UTA reference runner departs from its publisher's rules", () => {
    expect(collectFindings("@marketnow/uta-conformance")).toEqual(
      expect.arrayContaining([
        "crash key-not-ed25519",
        "crash payload-member-missing",
        "wrong-accept just-expired",
        "wrong-accept not-a-time",
        "wrong-accept signature-missing",
        "wrong-reject just-issued",
        "wrong-reject name-order-integer",
      ]),
    );
  });
});

describe("tokens", () => {
  test("jose takes padding and white space", () => {
    expect(collectFindings("jose", 5000)).toEqual(["wrong-accept padded-part", "wrong-accept white-space-in-token"]);
  });

  // jose has no ES256K.
  test.for(ALGORITHM_NAMES.filter((alg) => alg !== "ES256K"))("jose agrees on %s", async (alg) => {
    const { report } = await runFuzzCommand([
      ...["--contract", "jwt", "--alg", alg, "--module", fromRoot("examples/libraries/javascript/jose.mjs")],
      ...["--mode", "alg,kid", "--cases", 60],
    ]);
    expect(report).toMatchObject({ cases: 60, findings: [] });
  });

  test("did-jwt-vc ignores crit, and times that are zero or no numbers", () => {
    expect(collectFindings("did-jwt-vc", 5000)).toEqual([
      "wrong-accept alg-retyped",
      "wrong-accept expired-in-vc",
      "wrong-accept header-not-utf8",
      "wrong-accept payload-not-utf8",
      "wrong-accept time-not-a-number",
      "wrong-accept unknown-crit",
      "wrong-accept vc-misplaced",
      "wrong-accept zero-expiry",
    ]);
  });

  test("PyJWT 2.6.0 reads base64url and JSON loosely, and crashes on some times", () => {
    expect(collectFindings("PyJWT", 5000)).toEqual([
      "crash odd-time",
      "crash time-not-a-number",
      "wrong-accept foreign-character",
      "wrong-accept header-not-json",
      "wrong-accept header-not-utf8",
      "wrong-accept padded-part",
      "wrong-accept payload-not-json",
      "wrong-accept payload-not-utf8",
      "wrong-accept time-not-a-number",
      "wrong-accept white-space-in-token",
    ]);
  });
});

describe("signed JSON", () => {
  test("Digital Bazaar's suite has no finding", () => {
    expect(collectFindings("@digitalbazaar/eddsa-jcs-2022-cryptosuite")).toEqual([]);
  });

  test.for([
    [
      "@marketnow/trust-core",
      ["unsigned-check unsigned-status", "wrong-accept premature", "wrong-accept other-status"],
    ],
    ["@a2a-js/sdk", ["unsigned-check unsigned-security"]],
    ["agent-passport-system", ["wrong-accept time-retyped"]],
  ])("%s shows its published faults", ([name, expected]) => {
    expect(collectFindings(name)).toEqual(expect.arrayContaining(expected));
  });
});
