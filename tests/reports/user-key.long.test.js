import { expect, test } from "vitest";
import { withRunFlags } from "../../corpus/stored-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { fuzz, openContract } from "../../index.ts";
import { renderMarkdownIssues } from "../../reports/export.ts";
import { renderHtmlReport } from "../../reports/html.tsx";
import { renderJunitReport } from "../../reports/junit.ts";
import { createTestKeyContract } from "../../scorer/shareable/test-key-finding.ts";
import { toVector } from "../../scorer/vectors.ts";
import { createKeyFile, getProfilePath } from "../support/contracts.js";
import { echoInput, recordSignatures } from "../support/user-key.js";

const acceptAll = () => ({ verify: true });

test.for([
  ["jwt", "ES256"],
  ["vc-jwt", "EdDSA"],
  ["card", "EdDSA"],
  ["atc-v2", "EdDSA"],
  ["a2a-card", "ES256"],
  ["eddsa-jcs-2022", "EdDSA"],
  [getProfilePath("passport"), "EdDSA"],
])("no view of %s holds a piece of a signature by a user's %s key", async ([choice, alg]) => {
  // Already under the system clock, so that `fuzz` signs with this very key set.
  const contract = withRunFlags(openContract(choice, { key: createKeyFile(alg).path }), { wallClock: true });
  const findSignatureFragment = recordSignatures(contract);
  const runner = echoInput(acceptAll);
  const report = await fuzz({ contract, runner, seed: "1", cases: 300, jobs: 1, wallClock: true });
  const resigned = report.findings.filter(({ testKeyDescription }) => testKeyDescription);
  expect(resigned.length).toBe(report.findings.length);
  expect(resigned.length).toBeGreaterThan(3);
  const views = [
    JSON.stringify(report),
    JSON.stringify(resigned.map(toVector)),
    renderHtmlReport(report),
    renderJunitReport(report),
    renderMarkdownIssues(report.findings.map((finding) => [finding])),
  ];
  expect(findSignatureFragment(views.join())).toBeUndefined();
});

test("an issuer that is derived from the user's key follows the test key", () => {
  const key = createKeyFile().path;
  const { issuer } = openContract("vc-jwt", { key }).context.policy;
  const testContract = createTestKeyContract(openContract("vc-jwt", { key, issuer }));
  expect(testContract.context.policy.issuer).toBe(openContract("vc-jwt").context.policy.issuer);
  expect(buildCase(testContract, createRecipe([])).testCase.expected.accept).toBe(true);
});
