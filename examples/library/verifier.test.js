import * as fc from "fast-check";
import { cases, checkCase } from "trustfuzz";
import { test } from "vitest";
import verify from "../javascript/verifier.mjs";

test.for(["card", "badge"])("the verifier keeps the %s contract", async (contract) => {
  const isRight = fc.asyncProperty(cases(contract), (signed) => checkCase(verify, signed));
  await fc.assert(isRight, { numRuns: 1000, seed: 1 });
});
