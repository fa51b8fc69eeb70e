import type { OpenInput } from "../../arbitraries/open-inputs.js";
import { countVariants } from "../../corpus/extent.js";
import type { Finding } from "../../corpus/finding.js";
import type { RunState } from "../../corpus/run-state.js";
import type { Contract } from "../../generators/contract.js";
import { groupByKey, sumBy } from "./lists.js";
import { listOpenAnswers, sumVerdicts, type VerdictCounts } from "./open-answers.js";

/** The cases generated for one contract. */
export interface Coverage {
  contract: string;
  /** What one credential is called. */
  noun: string;
  /** The checks and features that the verifier does not claim. */
  skipped: readonly string[];
  /** False if the contract's answer has only a verdict, and therefore no levels. */
  hasDetail: boolean;
  /** How long past a bound of the window either answer passed, in seconds. */
  leeway: number;
  /** `failed` counts the cases whose finding has the feature, and `failingVariants` its variants in the findings' extents. */
  features: { name: string; what: string; tried: number; failed: number; failingVariants: number }[];
  /** Case counts by expected stages or reason, in descending order. */
  answers: { answer: string; cases: number }[];
  /** What the verifier does where either answer passes, by feature. */
  open: ({ name: string; what: string } & VerdictCounts)[];
  /** The same by open input, the most consequential first. */
  openInputs: (OpenInput & VerdictCounts)[];
  /** Sentences that the contract derives from the verdicts on open inputs. */
  notes: string[];
}

export function buildCoverage(contract: Contract, states: readonly RunState[], findings: readonly Finding[]): Coverage {
  const wasTried = ({ name }: { name: string }) => states.some((state) => state.features[name]);
  const features = [...contract.catalog.features, ...contract.catalog.searchFeatures.filter(wasTried)];
  const answers = [...new Set(states.flatMap((state) => Object.keys(state.answers)))];
  const openAnswers = listOpenAnswers(contract, states);
  const open = groupByKey(openAnswers, ({ feature }) => feature).map((rows) => {
    const { name, what } = contract.catalog.get(rows[0].feature);
    return { name, what, ...sumVerdicts(rows) };
  });
  const extentRows = findings.flatMap(({ status, extent }) => (status === "open" && extent?.variants) || []);
  const failingByFeature = Map.groupBy(extentRows, ({ feature }) => feature);
  const openCounts = Object.fromEntries(open.map(({ name, accepted, rejected }) => [name, { accepted, rejected }]));
  return {
    contract: contract.name,
    noun: contract.noun,
    skipped: contract.skipped,
    hasDetail: contract.answers.detailName !== undefined,
    leeway: contract.context.policy.leeway,
    features: features.map(({ name, what }) => ({
      name,
      what,
      tried: sumBy(states, (state) => state.features[name]?.tried),
      failed: sumBy(states, (state) => state.features[name]?.failed),
      failingVariants: countVariants({
        failing: failingByFeature.get(name)?.flatMap(({ failing }) => failing) ?? [],
      }),
    })),
    answers: answers
      .map((answer) => ({ answer, cases: sumBy(states, (state) => state.answers[answer]) }))
      .sort((a, b) => b.cases - a.cases || (a.answer < b.answer ? -1 : 1)),
    open,
    openInputs: groupByKey(openAnswers, ({ id }) => id).map((rows) => ({
      id: rows[0].id,
      what: rows[0].what,
      ...sumVerdicts(rows),
    })),
    notes: [...(contract.getSummaryNotes?.(openCounts) ?? [])],
  };
}
