import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { ALGORITHM_NAMES } from "../../generators/keys/algorithms.ts";
import { fuzz } from "../../index.ts";
import lenient from "../fixtures/correct/jwt-lenient.mjs";
import strict from "../fixtures/correct/jwt-strict.mjs";
import { expectFeaturesToAgree } from "../support/feature-checks.js";

const ALGS = ALGORITHM_NAMES.filter((alg) => !["EdDSA", "ES256", "RS256"].includes(alg));

/** Only these modes depend on the algorithm. */
const getOptions = (alg) =>
  alg === "HS256" ? { cases: 5000 } : { modes: ["alg", "kid", "signature", "open"], cases: alg[0] === "H" ? 600 : 200 };

const SIGNED_JSON = {
  extends: "signed-json",
  sample: { id: "a", count: 1, sig: "" },
  signature: { at: "/sig", encoding: "hex" },
  signed: { without: ["/sig"] },
};

test.for([
  { extends: "jwt", alg: "HS256" },
  { extends: "jwt", alg: "HS512" },
  { extends: "vc-jwt", alg: "Ed25519" },
  { ...SIGNED_JSON, alg: "HS384" },
])("each variant does what it says in $extends with $alg", (choice) => {
  expectFeaturesToAgree(openContract(choice));
});

test.for(ALGS)("a lenient and a strict verifier have no finding with %s", async (alg) => {
  const options = getOptions(alg);
  for (const runner of [lenient, strict]) {
    const report = await fuzz({ contract: "jwt", alg, runner, seed: "1", jobs: 1, ...options });
    expect(report).toMatchObject({ cases: options.cases, findings: [], disputed: 0 });
  }
});
