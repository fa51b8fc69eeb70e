import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { split } from "shlex";
import { expect, test } from "vitest";
import { openContract } from "../../index.ts";
import { createTempDirectory, fromRoot, runFuzzCommand } from "../support/cli.js";
import { extractCodeBlocks, PAGES, read } from "../support/docs.js";
import { startBearerServer } from "../support/tokens.js";

/** A correct verifier that knows only what the adapter passes to it. */
const MY_VERIFY = `import verify from ${JSON.stringify(fromRoot("tests/fixtures/correct/jwt-strict.mjs"))};
const myVerify = (token, { now, ...policy }) => verify(token, { now: now.toISOString(), policy }).verify;
`;

test("the README's adapter gives a correct verifier no finding", async () => {
  const adapter = join(createTempDirectory(), "adapter.mjs");
  writeFileSync(adapter, MY_VERIFY + extractCodeBlocks("README.md", "js")[0]);
  const { report } = await runFuzzCommand(["--contract", "jwt", "--module", adapter, "--cases", 1500]);
  expect(report.findings).toEqual([]);
  expect(report.passed).toBe(true);
});

const bearerExamples = PAGES.flatMap(
  (page) => read(page).match(/--credential-header "Authorization: Bearer" --reject(?:\\\n|[^`\n])*/g) ?? [],
);

test.for([...new Set(bearerExamples.map((flags) => flags.replace(/\\\n\s*| --(cases|scope) \w+/g, "")))])(
  "%s gives a correct server no finding",
  async (flags) => {
    const url = await startBearerServer(openContract("jwt").context.policy);
    const { report } = await runFuzzCommand(["--contract", "jwt", "--url", url, ...split(flags), "--cases", 1500]);
    expect(report.findings).toEqual([]);
    expect(report.passed).toBe(true);
  },
);
