import { describe, expect, test } from "vitest";
import { fuzz } from "../../index.ts";
import lenient from "../fixtures/correct/jwt-lenient.mjs";
import strict from "../fixtures/correct/jwt-strict.mjs";

describe.for([
  { contract: "jwt", alg: "ES256", leeway: "5m", cases: 3000 },
  { contract: "jwt", alg: "EdDSA", leeway: "0s", cases: 3000 },
  { contract: "jwt", alg: "RS256", leeway: "1h", cases: 1000 },
  { contract: "vc-jwt", alg: "EdDSA", leeway: "5m", cases: 3000 },
  { contract: "vc-jwt", alg: "ES256", leeway: "0s", issuer: "did:web:issuer.example", cases: 2000 },
])("$contract with $alg and a leeway of $leeway", (options) => {
  test.for([
    ["lenient", lenient, "rejected"],
    ["strict", strict, "accepted"],
  ])("a %s verifier has no finding", async ([name, runner, never]) => {
    const report = await fuzz({ ...options, runner, seed: name, jobs: 1 });
    expect(report).toMatchObject({ cases: options.cases, findings: [], disputed: 0 });
    expect(report.coverage[0].open.find((row) => row.name === "odd-time")[never]).toBe(0);
  });
});
