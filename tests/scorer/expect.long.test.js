import { describe, expect, test } from "vitest";
import { fuzz } from "../../index.ts";
import { createExpectingVerifier, expectAll, JWT_CONSTRUCTS } from "../support/expecting-verifier.js";

const IDS = Object.keys(JWT_CONSTRUCTS);

// Each id is rejected under one clock, and accepted under the other.
describe.each([false, true])("wallClock %s", (wallClock) => {
  const rejectedIds = IDS.filter((_, index) => index % 2 === (wallClock ? 0 : 1));
  const acceptedIds = IDS.filter((id) => !rejectedIds.includes(id));
  const fuzzVerifier = (verifierRejectedIds, cases) =>
    fuzz({
      ...{ contract: "jwt", alg: "EdDSA", wallClock, cases, seed: "1", jobs: 1 },
      expect: { ...expectAll(rejectedIds, "reject"), ...expectAll(acceptedIds, "accept") },
      runner: createExpectingVerifier(verifierRejectedIds, wallClock ? -3 : undefined),
    });

  test("a verifier that agrees gets no finding", async () => {
    const report = await fuzzVerifier(rejectedIds, 5000);
    expect([report.cases, report.findings.map(({ title }) => title)]).toEqual([5000, []]);
  });

  test("a verifier that does the opposite gets one finding for each id", async () => {
    const report = await fuzzVerifier(acceptedIds, 1500);
    expect(report.findings.map(({ kind, features }) => `${kind} ${features}`).sort()).toEqual(
      IDS.map((id) => `wrong-${rejectedIds.includes(id) ? "accept" : "reject"} expect-${id}`).sort(),
    );
  });
});
