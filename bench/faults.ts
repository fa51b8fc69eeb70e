// npm run bench:faults [-- BADGE_CORPUS --contracts card,signed-json --seeds 1,2 --faults REGEX]

import { parseArgs } from "node:util";
import { openContract } from "../corpus/open-contract.js";
import { readBadgeCorpus } from "../corpus/suites/badge-corpus.js";
import type { Suite } from "../corpus/suites/suite.js";
import { readUtaVectors } from "../corpus/suites/uta-vectors.js";
import { Verifier } from "../runners/verifier.js";
import { fuzz } from "../scorer/fuzz/fuzz.js";
import { listFindingGroups } from "../scorer/report/report.js";
import { scoreSuite } from "../scorer/score/score-suite.js";
import { findHiddenFaults } from "./hidden-faults.js";
import { createVerifier, KNOWN_BAD, type KnownBad } from "./known-bad/known-bad.js";
import { printRuleDetection } from "./known-bad/rules/detection.js";
import { printDetection } from "./known-bad/signed-json/detection.js";
import { getMedian, printHeader, printRow } from "./measure.js";

const CASES = 5000;
const CONTRACTS = ["card", "badge", "jwt", "vc-jwt", "signed-json", "rules"];

const {
  values,
  positionals: [badgeCorpusLayout],
} = parseArgs({
  allowPositionals: true,
  options: {
    contracts: { type: "string", default: CONTRACTS.join() },
    seeds: { type: "string", default: "1,2,3,4,5" },
    faults: { type: "string", default: "" },
  },
});
const [contracts, seeds] = [values.contracts.split(","), values.seeds.split(",")];
const unknown = contracts.find((name) => !CONTRACTS.includes(name));
if (unknown !== undefined) {
  console.error(`No contract is named "${unknown}". The names are ${CONTRACTS.join(", ")}.`);
  process.exit(2);
}
const chosen = KNOWN_BAD.filter(({ name }) => new RegExp(values.faults).test(name));

const suites: Record<string, Suite | undefined> = {
  card: readUtaVectors(),
  badge: badgeCorpusLayout ? await readBadgeCorpus(badgeCorpusLayout) : undefined,
  jwt: undefined,
  "vc-jwt": undefined,
};

async function runCase({ name, contract, settings }: KnownBad) {
  const runner = { create: () => createVerifier(contract, name) };
  const reports = [];
  for (const seed of seeds) reports.push(await fuzz({ contract, ...settings, runner, seed, cases: CASES, jobs: 1 }));
  const suite = suites[contract];
  const scores =
    suite &&
    (await scoreSuite(suite, [{ name, verifier: new Verifier(runner, suite.contract), builtIn: false }], {
      jobs: 1,
      onCase() {},
    }));
  return {
    name,
    settings,
    create: runner.create,
    findings: reports[0]?.findings ?? [],
    runs: reports.map(({ findings }) => findings),
    listed: reports.map((report) => listFindingGroups(report).length),
    published: scores?.some(({ failures }) => failures.length > 0),
  };
}

const formatSpread = (values: number[]) => `${getMedian(values)} / ${Math.max(...values)}`;

printHeader(
  "Contract",
  "Faults",
  "Published suite catches",
  "Caught at every seed",
  "Cases to first failure",
  "Shrink calls",
  "Ids per fault",
  "Findings per fault",
  "Three or more findings",
  "Same ids at every seed",
  "Pairs in which one hides the other",
);
const notes: string[] = [];
for (const contract of contracts.filter((name) => chosen.some((knownBad) => knownBad.contract === name))) {
  const results: Awaited<ReturnType<typeof runCase>>[] = [];
  for (const fault of chosen.filter((knownBad) => knownBad.contract === contract)) results.push(await runCase(fault));
  const runs = results.flatMap((result) => result.runs).filter((findings) => findings.length > 0);
  const idSets = ({ runs: own }: (typeof results)[number]) =>
    new Set(
      own.map((findings) =>
        findings
          .map(({ id }) => id)
          .sort()
          .join(),
      ),
    );
  const underDefaults = results.filter(({ settings }) => !settings);
  const { pairs, hidden } = await findHiddenFaults(openContract(contract), underDefaults);
  notes.push(...hidden.map(({ first, second }) => `${contract} ${second}: hidden by accepting ${first}`));
  printRow(
    contract,
    results.length,
    suites[contract] ? results.filter(({ published }) => published).length : "not given",
    results.filter((result) => result.runs.every((findings) => findings.length > 0)).length,
    formatSpread(runs.map((findings) => 1 + Math.min(...findings.map(({ first }) => first.index)))),
    formatSpread(runs.flat().map(({ shrinkCalls }) => shrinkCalls)),
    formatSpread(runs.map(({ length }) => length)),
    formatSpread(results.flatMap(({ listed }) => listed.filter((count) => count > 0))),
    results.filter(({ listed }) => listed.some((count) => count > 2)).length,
    results.filter((result) => idSets(result).size === 1).length,
    `${hidden.length} of ${pairs}`,
  );
  for (const result of results) {
    const changesIds = idSets(result).size > 1;
    if (changesIds || result.listed.some((count) => count === 0 || count > 2))
      notes.push(`${contract} ${result.name}: ${result.listed.join(", ")}${changesIds ? " (other ids)" : ""}`);
  }
}
console.log(
  `\nPairs are median / greatest, over seeds ${seeds.join(", ")} at ${CASES} cases each. Joined findings count as one.`,
);
console.log(`Findings by seed, where a fault is missed, gives more than two, or changes its ids:\n${notes.join("\n")}`);

if (contracts.includes("signed-json")) {
  console.log("\nSigned JSON, at seed 1:");
  await printDetection(CASES);
}

if (contracts.includes("rules")) {
  console.log(`\nApplication rules, at seed ${seeds[0]}:`);
  await printRuleDetection(CASES, seeds[0] ?? "1", new RegExp(values.faults));
}
