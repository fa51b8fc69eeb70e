import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { REASONS } from "../../contracts/badge/oracle/badge-rules.ts";
import { listAutoDetectedContracts } from "../../contracts/built-in.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { getPrimer } from "../../generators/request.ts";
import { Schedule } from "../../generators/schedule.ts";
import { buildCase } from "../../generators/test-case.ts";
import { judgeCard } from "../../index.ts";
import { generateScheduledCases } from "../support/cases.js";

const MODES = listAutoDetectedContracts().flatMap((contract) =>
  [...contract.modes, contract].map(({ name }) => [name, contract.name]),
);

function flattenCase({ testCase }) {
  const { request, expected, unsignedCheck } = testCase;
  return { ...request, expected, primer: getPrimer(testCase), unsignedCheck };
}

/** One line per case, so that a changed digest comes with a diff that can be read. */
const summarizeCase = ({ index, mode, recipe, testCase: { request, expected } }) =>
  [
    `${index} ${mode.name}`,
    recipe.steps.map(({ feature, variant }) => `${feature}#${variant}`).join(" ") || "(baseline)",
    `accept=${expected.accept}`,
    `${request.input.length} characters`,
  ].join(" | ");

test.for(MODES)("%s keeps its output at a fixed seed", ([mode, contract]) => {
  const cases = [...generateScheduledCases(contract, 700, { mode, seed: "42" })].map(flattenCase);
  const digest = createHash("sha256").update(JSON.stringify(cases)).digest("hex");
  expect({ first: cases[0].input.slice(0, 1500), digest }).toMatchSnapshot();
});

test.for(["card", "jwt"])("past 5,000 cases of %s, costly ones are rare, but still come up", (name) => {
  const contract = openContract(name);
  const schedule = new Schedule(contract, { modes: [name], seed: "1" });
  const costlyIn = (first, count) =>
    Array.from({ length: count }, (_, n) => schedule.at(first + n).recipe.steps)
      .flat()
      .filter((step) => contract.catalog.get(step.feature).isCostly(step))
      .map(({ feature }) => feature);
  const [early, late] = [costlyIn(0, 5000), costlyIn(5000, 25_000)];
  expect(late.length / 5).toBeLessThan(early.length / 4);
  const common = [...new Set(early)].filter((name) => early.filter((item) => item === name).length >= 30);
  expect(common.length).toBeGreaterThan(0);
  expect(late).toEqual(expect.arrayContaining(common));
});

test("the eight ordinary card modes have no costly case, so none of theirs gives way to another", () => {
  const card = openContract("card");
  const schedule = new Schedule(card, { modes: card.modes.slice(0, 8).map(({ name }) => name), seed: "1" });
  const steps = Array.from({ length: 5000 }, (_, index) => schedule.at(index).recipe.steps).flat();
  expect(steps.filter((step) => card.catalog.get(step.feature).isCostly(step))).toEqual([]);
});

describe.for(listAutoDetectedContracts())("the $name mix", (contract) => {
  const { name, catalog } = contract;
  const cases = [...generateScheduledCases(name, 5000)];

  test("keeps its first 5,000 cases", () => {
    const text = JSON.stringify(cases.map(flattenCase));
    expect(createHash("sha256").update(text).digest("hex")).toMatchSnapshot();
    expect(cases.filter(({ index }) => index % 100 === 0).map(summarizeCase)).toMatchSnapshot();
  });

  test("tries every feature within 700 cases, and every variant within 5,000", () => {
    const early = new Set(cases.slice(0, 700).flatMap(({ recipe }) => recipe.steps.map(({ feature }) => feature)));
    expect(catalog.features.map((feature) => feature.name).filter((feature) => !early.has(feature))).toEqual([]);

    const steps = cases.flatMap(({ recipe }) => recipe.steps);
    const freeForm = new Set(steps.filter((step) => "value" in step).map(({ feature }) => feature));
    for (const feature of catalog.features.filter((feature) => !freeForm.has(feature.name))) {
      const variants = new Set(steps.filter((step) => step.feature === feature.name).map(({ variant }) => variant));
      expect(variants.size, feature.name).toBe(feature.variants);
    }
  });

  test("keeps each mode's promise, with at most one open feature in a case, and in few cases", () => {
    for (const { mode, judgement, index } of cases)
      expect(mode.permits(judgement.expected), `case ${index}`).toBe(true);
    const openCounts = cases.map(
      ({ recipe }) => recipe.steps.filter(({ feature }) => catalog.get(feature).open).length,
    );
    expect(Math.max(...openCounts)).toBe(1);
    expect(cases.filter(({ judgement }) => judgement.expected.accept === null).length).toBeLessThan(500);
  });

  test("gives case N whatever was made before it", () => {
    const schedule = new Schedule(contract, { modes: [name], seed: "1" });
    for (const { index, testCase } of cases.slice(0, 1500).reverse()) {
      expect(buildCase(contract, schedule.at(index).recipe, true).testCase).toEqual(testCase);
    }
  });

  test("has ids that never collide, and neither ids nor positions predict the answer", () => {
    expect(new Set(cases.map(({ signed }) => signed.id)).size).toBe(cases.length);
    const accepted = (some) => some.filter(({ testCase }) => testCase.expected.accept).length / some.length;
    const splits = [
      ({ index }) => index % 2 === 0,
      ({ index }) => index % 7 === 0,
      ({ signed }) => /\d$/.test(signed.id),
      ({ index }) => cases[index - 1]?.testCase.expected.accept,
    ];
    for (const split of splits) expect(Math.abs(accepted(cases.filter(split)) - accepted(cases))).toBeLessThan(0.06);
  });

  test.for(["1910-01-01T00:00:00Z", "2040-02-29T23:59:59Z", "9990-01-01T00:00:00Z"])(
    "keeps its promises at the fixed clock %s",
    (now) => {
      for (const { mode, judgement, index } of generateScheduledCases(name, 1200, { now }))
        expect(mode.permits(judgement.expected), `case ${index}`).toBe(true);
    },
  );
});

test("outside boundary mode, a card's answer holds from 2026-09-11 to 2037-01-01", () => {
  const stable = [...generateScheduledCases("card", 1500)].filter(({ mode }) => mode.name !== "boundary");
  for (const { testCase } of stable) {
    for (const now of ["2026-09-11T00:00:00Z", "2037-01-01T00:00:00Z"])
      expect(judgeCard(testCase.request.input, now).expected).toEqual(testCase.expected);
  }
});

test("the card mix reaches all 16 stage vectors", () => {
  const vectors = [...generateScheduledCases("card", 1000)]
    .map(({ testCase }) => testCase.expected.detail)
    .filter(Boolean);
  expect(new Set(vectors.map((stages) => JSON.stringify(stages))).size).toBe(16);
});

test("a badge mutation departs from a valid badge in one respect, and all eleven reasons come up", () => {
  const contract = listAutoDetectedContracts().find(({ name }) => name === "badge");
  const reasons = new Set();
  for (const { recipe, testCase } of generateScheduledCases("badge", 1500, { mode: "badge-mutation" })) {
    const steps = recipe.steps.filter(
      ({ feature }) => !contract.catalog.get(feature).violatedCheck && !contract.catalog.get(feature).open,
    );
    expect(recipe.steps.length - steps.length).toBe(1);
    expect(buildCase(contract, { ...recipe, steps }).testCase.expected).toEqual({ accept: true, detail: "verified" });
    reasons.add(testCase.expected.detail);
  }
  expect([...reasons].filter(Boolean).sort()).toEqual(REASONS.toSorted());
});

test("badges name only reserved hosts", () => {
  const contract = listAutoDetectedContracts().find(({ name }) => name === "badge");
  for (const { testCase } of generateScheduledCases("badge", 2000)) {
    const text = Object.values(contract.parts(testCase.request.input)).join();
    for (const [, host] of text.matchAll(/"did:web:([a-z\d._-]+)[:#"]/gi))
      expect(host).toMatch(/\.(example|invalid|test)\.?$/i);
  }
});
