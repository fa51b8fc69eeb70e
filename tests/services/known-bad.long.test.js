// A sample of `npm run bench:service-faults`, whose services were written from the rules alone.
import { expect, test } from "vitest";
import { CORRECT_CONFIGURATIONS, FAULTS } from "../../dist/bench/known-bad/service/faults.js";
import { findExpectedFinding, fuzzService } from "../../dist/bench/services-detection.js";

test.for([
  ["lenient", "claim-rules"],
  ["strict", "single-use-hmac"],
])("the %s service passes under %s", async ([name, key]) => {
  const run = await fuzzService(name, CORRECT_CONFIGURATIONS[key], { cases: 1500, allFindings: true });
  expect(run).toMatchObject({ exitCode: 0, cases: 1500, findings: [] });
});

test.for([
  "required-truthy",
  "equals-coerced",
  "ps256-pkcs1-fallback",
  "single-use-ignored",
  "request-cookie-optional",
])("%s is caught", async (name) => {
  const fault = FAULTS.find((candidate) => candidate.name === name);
  expect(findExpectedFinding(fault, await fuzzService(name, fault))).toBeDefined();
});
