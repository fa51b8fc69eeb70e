import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openContract, referenceVerifier } from "../../index.ts";
import { serve } from "../runners/support.js";
import { createTempDirectory, runCli } from "../support/cli.js";

const jwt = openContract("jwt");

/** Scores a server on 200 tokens. It answers 431 if `isRefused` returns true, and otherwise calls `verify`. */
async function scoreServer(isRefused, { verify = referenceVerifier, flags = [] } = {}) {
  const path = join(createTempDirectory(), "tokens.jsonl");
  writeFileSync(
    path,
    (await runCli(["generate", "--contract", "jwt", "--mode", "jwt", "--jsonl", "--seed", 1, "--count", 200])).stdout,
  );
  const { url } = await serve(({ input: body, request: { headers }, response, number }) => {
    const [input, now] = [headers["x-token"] ?? body, headers["trustfuzz-now"]];
    if (isRefused({ input, now, number })) return response.writeHead(431).end();
    return response.end(JSON.stringify(verify(input, { contract: "jwt", now })));
  });
  return runCli(["score", "--generated", path, "--url", url, "--jobs", 1, ...flags]);
}

const isTwoOfThree = ({ number }) => number % 3 !== 1;

test("score is unfinished if over a fifth of the cases are not sent", async () => {
  const { code, stdout } = await scoreServer(isTwoOfThree);
  expect(code).toBe(2);
  expect(stdout).toContain("of 200 cases, which is over a fifth");
  expect(stdout).toMatch(/\nUNFINISHED\n$/);
});

test("score is unfinished if the unsent cases leave a check untested", async () => {
  const isRefused = ({ input, now }) => jwt.judge({ input, now }).failedChecks.join() === "iss";
  const { code, stdout } = await scoreServer(isRefused, { flags: ["--json"] });
  const { passed, suites } = JSON.parse(stdout);
  expect(code).toBe(2);
  expect(passed).toBe(false);
  expect(suites[0].scores[0].unfinished).toEqual([expect.stringContaining("The check iss went untested")]);
});

test("a failure gives exit 1 although the score is unfinished", async () => {
  const { code } = await scoreServer(isTwoOfThree, { verify: () => ({ verify: true }) });
  expect(code).toBe(1);
});

test("a correct server passes although a header cannot carry some cases", async () => {
  const { code, stdout } = await scoreServer(() => false, { flags: ["--credential-header", "X-Token"] });
  expect(stdout).toContain("not sent");
  expect(code).toBe(0);
});
