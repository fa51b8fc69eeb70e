import { expect, test } from "vitest";
import { createVerifier } from "../../bench/known-bad/known-bad.ts";
import { COMBINED_PREFIX } from "../../corpus/extent.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { buildCase } from "../../generators/test-case.ts";
import { referenceVerifier } from "../../index.ts";
import { Verifier } from "../../runners/verifier.ts";
import { createCaseRunner } from "../../scorer/compare.ts";
import { replayFindings } from "../../scorer/replay.ts";
import { listTrials } from "../../scorer/triage/trials.ts";
import { createTempDirectory, fromRoot } from "../support/cli.js";
import { buildReportFor, fuzzFaults, renderReports } from "../support/runs.js";

async function createRunDirectory(faults, options) {
  const out = createTempDirectory();
  await fuzzFaults(faults, { out, modes: ["boundary"], cases: 200, ...options });
  return out;
}

test("two versions of a verifier are set side by side, not merged as shards", async () => {
  const directories = [
    await createRunDirectory(["has-leeway-after-expiry", "refuses-at-start"], { name: "ours" }),
    await createRunDirectory(["accepts-at-expiry"], { name: "ours", cases: 800 }),
    await createRunDirectory([], { name: "theirs", modes: ["accept"], cases: 5 }),
  ];
  const { verifiers, findings } = buildReportFor(...directories).sideBySide;
  expect(verifiers.map(({ name }) => name)).toEqual([`ours (${directories[0]})`, `ours (${directories[1]})`, "theirs"]);
  expect(findings.map(({ cells }) => cells.map(({ status }) => status))).toEqual([
    ["fails", "fails", "not tried"],
    ["fails", "not seen", "not tried"],
  ]);
  expect(findings[0].cells[0].variants).toBeGreaterThan(findings[0].cells[1].variants);
  const { code, stdout, html } = await renderReports(directories);
  expect(code).toBe(1);
  expect(stdout.includes("\nSide by side\n")).toBe(true);
  expect(html.includes("<h2>Side by side</h2>")).toBe(true);
});

test("it lists the open inputs on which they disagree", async () => {
  const run = (name) =>
    createRunDirectory([], {
      runner: { module: fromRoot(`tests/fixtures/correct/${name}.mjs`) },
      modes: ["card"],
      cases: 500,
    });
  const { exitCode, sideBySide } = buildReportFor(await run("lenient"), await run("strict"));
  expect(exitCode).toBe(0);
  expect(sideBySide.verifiers.map(({ name }) => name)).toEqual(["lenient.mjs", "strict.mjs"]);
  expect(sideBySide.disagreements).toContainEqual(
    expect.objectContaining({ feature: "byte-order-mark", cells: ["accepts", "rejects"] }),
  );
});

test("every view lists the worst first, and JUnit has only the attributes of junit-10.xsd", async () => {
  const out = await createRunDirectory(["throws-on-missing-status", "accepts-unsigned"], {
    modes: ["malformed"],
    cases: 400,
  });
  const { findings } = buildReportFor(out);
  expect(findings[0].severity).toBe("critical");
  expect(findings.at(-1).severity).toBe("medium");
  const { stdout, html, junit } = await renderReports([out]);
  for (const view of [stdout, html, junit]) {
    const positions = findings.map(({ id }) => view.indexOf(id));
    expect(positions).toEqual(positions.toSorted((a, b) => a - b));
    expect(positions).not.toContain(-1);
  }
  expect(stdout).toMatch(/\nSeverity +Check +Finding +The verifier\ncritical /);
  const attributes = (name) =>
    new RegExp(`<${name} [^>]*`)
      .exec(junit)[0]
      .match(/\w+(?==")/g)
      .sort();
  expect(attributes("testsuites")).toEqual(["errors", "failures", "name", "tests", "time"]);
  expect(attributes("testsuite")).toEqual(["errors", "failures", "name", "skipped", "tests", "time"]);
});

test("a cell says what a replay on that verifier shows, whatever id its own finding has", async () => {
  const faultNames = ["takes-zero-r-and-s", "skips-signature", undefined];
  const options = { contract: "jwt", modes: ["signature"], cases: 600 };
  const directories = [];
  for (const name of faultNames)
    directories.push(await createRunDirectory([name ?? []].flat(), { ...options, name: `${name}` }));
  const { findings, sideBySide } = buildReportFor(...directories);
  expect(sideBySide.findings.length).toBeGreaterThan(1);
  for (const { id, title, cells } of sideBySide.findings) {
    const finding = findings.find((other) => other.id === id);
    for (const [column, name] of faultNames.entries()) {
      const create = () => createVerifier("jwt", ...[name ?? []].flat());
      const { passed } = await replayFindings([finding], { create }, { jobs: 1 });
      if (!passed) expect(cells[column].status, `${name}: ${title}`).toBe("fails");
      if (passed) expect(cells[column].status, `${name}: ${title}`).toBe("not seen");
    }
  }
});

/** The variants of `finding` that fail on a verifier with `faults`, each with its kind of failure. */
async function replayVariants(contract, finding, faults) {
  await using verifier = new Verifier({ create: () => createVerifier(contract.name, ...faults) }, contract, 5000);
  const runCase = createCaseRunner(contract, {});
  return await verifier.withFreshInstance(async (runner) => {
    const failed = [];
    for (const { feature, variant, recipe } of listTrials(contract, finding)) {
      const { failure } = await runCase(runner, buildCase(contract, recipe).testCase);
      if (failure && !feature.startsWith(COMBINED_PREFIX)) failed.push({ feature, variant, kind: failure.kind });
    }
    return failed;
  });
}

test.for([
  ["jwt", "signature", ["takes-zero-r-and-s", "skips-signature"]],
  ["card", "boundary", ["has-leeway-after-expiry", "accepts-at-expiry", "refuses-at-start"]],
  ["card", "malformed", ["throws-on-missing-status", "accepts-unsigned"]],
])("each failing cell fails on a replay of its variants (%s, %s)", async ([name, mode, faultNames]) => {
  const contract = openContract(name);
  const directories = [];
  for (const fault of faultNames)
    directories.push(await createRunDirectory([fault], { contract: name, modes: [mode], cases: 600, name: fault }));
  const { findings, sideBySide } = buildReportFor(...directories);
  const failingCells = sideBySide.findings.flatMap(({ id, cells }) =>
    cells.flatMap((cell, column) => (cell.status === "fails" ? { id, cell, fault: faultNames[column] } : [])),
  );
  expect(failingCells.length).toBeGreaterThanOrEqual(faultNames.length);
  for (const { id, cell, fault } of failingCells) {
    const finding = findings.find((other) => other.id === id);
    const failed = await replayVariants(contract, finding, [fault]);
    const message = `${fault}: ${finding.title}`;
    const isStatedFailure = ({ feature, kind }) => kind === finding.kind && finding.features.includes(feature);
    expect.soft(failed.some(isStatedFailure), message).toBe(true);
    expect
      .soft(cell.variants, message)
      .toBe(new Set(failed.map(({ feature, variant }) => `${feature} ${variant}`)).size);
  }
});

test("each verifier has its own severity and counts", async () => {
  const directories = [
    await createRunDirectory(["has-leeway-after-expiry"], { name: "first" }),
    await createRunDirectory(["accepts-at-expiry"], { name: "second" }),
  ];
  const [shown] = buildReportFor(...directories).findings;
  const own = buildReportFor(directories[["first", "second"].indexOf(shown.runName)]).findings[0];
  expect(shown).toMatchObject({ hits: own.hits, extent: own.extent, severity: own.severity });
});

test.for(["jwt", "card", "badge", "a2a-card"])("a %s verifier agrees with itself at other seeds", async (contract) => {
  const directories = [];
  for (const seed of ["1", "2", "3"])
    directories.push(
      await createRunDirectory([], { contract, modes: [contract], runner: referenceVerifier, seed, cases: 400 }),
    );
  const { comparedOpenInputs, disagreements } = buildReportFor(...directories).sideBySide;
  expect(comparedOpenInputs).toBeGreaterThan(2);
  expect(disagreements).toEqual([]);
});

test("two verifiers that accept different variants of one open input disagree on each", async () => {
  const acceptOnly = (isAccepted) => (input, context) =>
    input.trim() === input
      ? referenceVerifier(input, context)
      : { verify: isAccepted(input) && referenceVerifier(input.trim(), context).verify };
  const directories = [];
  for (const isAccepted of [(input) => input.startsWith(" "), (input) => input.endsWith("\n")])
    directories.push(
      await createRunDirectory([], {
        contract: "jwt",
        modes: ["open"],
        runner: acceptOnly(isAccepted),
        cases: 600,
      }),
    );
  expect(buildReportFor(...directories).sideBySide.disagreements).toMatchObject([
    { what: expect.stringContaining("(a newline after it)"), cells: ["rejects", "accepts"] },
    { what: expect.stringContaining("(a space before it)"), cells: ["accepts", "rejects"] },
  ]);
});
