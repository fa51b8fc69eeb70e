import { expect, test } from "vitest";
import { getOpenInput, NAMED_OPEN_INPUTS } from "../../arbitraries/open-inputs.ts";
import { fuzz, openContract, referenceVerifier } from "../../index.ts";
import { renderHtmlReport } from "../../reports/html.tsx";
import { renderTerminalReport } from "../../reports/terminal-report.ts";
import { serve } from "../runners/support.js";
import { createTempDirectory } from "../support/cli.js";
import { buildReportFor, fuzzFaults } from "../support/runs.js";

test("a clean summary describes the most consequential open input first, names them all, and states the leeway", async () => {
  const contract = openContract("jwt", { leeway: "45s" });
  const runner = (input, { now }) => ({ verify: contract.judge({ input, now }).expected.accept ?? true });
  const report = await fuzz({ contract, runner, modes: ["open"], seed: "1", cases: 600, jobs: 1 });
  const summary = renderTerminalReport(report);
  expect(summary.trimEnd().split("\n").length).toBeLessThanOrEqual(10);
  expect(summary).toMatch(/it accepts:\n +a token that never expires \(no-exp\)\n/);
  for (const view of [summary, renderHtmlReport(report)]) {
    expect(view).toContain("up to 45 s past a bound");
    for (const { id } of report.coverage[0].openInputs) expect(view).toContain(id);
  }
});

test("an open input's id has one meaning in its contract, and every named one is generated", () => {
  const choices = ["jwt", "vc-jwt", "a2a-card", "eddsa-jcs-2022", "card", "badge", "atc-v2", "oidc-id-token"];
  const ranks = new Set();
  for (const choice of choices) {
    const { catalog } = openContract(choice);
    const inputs = catalog.features
      .filter(({ open }) => open)
      .flatMap((feature) => catalog.listVariants(feature).map((variant) => getOpenInput(feature, variant)));
    for (const [id, same] of Map.groupBy(inputs, ({ id }) => id))
      expect(new Set(same.map(({ what }) => what)).size, `${choice}: ${id}`).toBe(1);
    for (const { rank } of inputs) ranks.add(rank);
  }
  const needProfile = ["no-typ", "older-than-max-age"];
  expect(NAMED_OPEN_INPUTS.filter((_, rank) => !ranks.has(rank)).map(({ feature }) => feature)).toEqual(needProfile);
});

test("the feature grid marks every feature that a finding's extent lists", async () => {
  const report = await fuzzFaults(["skips-signature"], { contract: "jwt", modes: ["signature"], cases: 50 });
  const names = new Set(report.findings.flatMap(({ extent }) => extent.variants.map(({ feature }) => feature)));
  const failing = report.coverage[0].features.filter(({ name }) => names.has(name));
  expect(failing.filter(({ failed }) => failed === 0).length).toBeGreaterThan(0);
  const html = renderHtmlReport(report);
  for (const { name } of failing) expect(html).toContain(`class="failed">${name}<`);
});

async function runShard(index, options) {
  const out = createTempDirectory();
  await fuzzFaults(options.faults ?? [], {
    out,
    modes: ["boundary"],
    cases: 200,
    shard: { index, count: 2 },
    ...options.run,
  });
  return out;
}

test("shards with different --fail-on give the stricter verdict in either order", async () => {
  const faults = ["has-leeway-after-expiry"];
  const shards = [await runShard(1, { faults, run: { failOn: "critical" } }), await runShard(2, { faults })];
  expect(buildReportFor(...shards).exitCode).toBe(1);
  expect(buildReportFor(...shards.toReversed()).exitCode).toBe(1);
});

test("shards with different --cases are not a complete run", async () => {
  const report = buildReportFor(await runShard(1, {}), await runShard(2, { run: { cases: 4 } }));
  expect(report.exitCode).toBe(2);
  expect(report.unfinished).toEqual([expect.stringContaining("different --cases (200, 4)")]);
});

test.for([
  ["a quarter of the cases", ({ number }) => number > 20 && number % 4 === 0, "over a fifth"],
  [
    "every case of one check",
    ({ input, request }) => isCheckFailed(input, request, "iss"),
    "The check iss went untested",
  ],
])("a run is unfinished if the server refuses %s with 431", async ([, isRefused, reason]) => {
  const { url } = await serve(({ input, request, response, number }) => {
    if (isRefused({ input, request, number })) return response.writeHead(431).end();
    return response.end(
      JSON.stringify(referenceVerifier(input, { contract: "jwt", now: request.headers["trustfuzz-now"] })),
    );
  });
  const report = await fuzz({ contract: "jwt", runner: { url }, seed: "1", cases: 300, jobs: 1 });
  expect(report.exitCode).toBe(2);
  expect(report.unfinished).toEqual([expect.stringContaining(reason)]);
});

const jwt = openContract("jwt");
const isCheckFailed = (input, { headers }, check) =>
  jwt.judge({ input, now: headers["trustfuzz-now"] }).failedChecks.includes(check);
