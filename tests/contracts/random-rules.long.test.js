import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { withRunFlags } from "../../corpus/stored-contract.ts";
import { Schedule } from "../../generators/schedule.ts";
import { buildCase } from "../../generators/test-case.ts";
import { expectFeaturesToAgree } from "../support/feature-checks.js";
import { RULE_PROFILES } from "../support/random-rules.js";

const samples = await Promise.all(
  RULE_PROFILES.map(async ({ name, arbitrary }, seed) => {
    const profiles = await fc.sample(arbitrary, { seed, numRuns: /jwt|token/.test(name) ? 2 : 1 });
    return profiles.map((profile, index) => ({ name, profile, usesSystemClock: index === 1 }));
  }),
);

test.for(samples.flat())(
  "every variant has the verdict of its label under random rules for $name (system clock: $usesSystemClock)",
  ({ profile, usesSystemClock }) => {
    const contract = withRunFlags(openContract(profile), { wallClock: usesSystemClock });
    expectFeaturesToAgree(contract);
    const schedule = new Schedule(contract, { modes: [contract.name], seed: "1" });
    for (let index = 0; index < 200; index++) {
      const { mode, recipe } = schedule.at(index);
      expect(mode.permits(buildCase(contract, recipe).judgement.expected), `case ${index} of ${mode.name}`).toBe(true);
    }
  },
);
