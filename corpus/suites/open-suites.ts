import { statSync } from "node:fs";
import { isAutoDetected } from "../../contracts/built-in.js";
import { getCardContract } from "../../contracts/card/card-contract.js";
import { MATRIX_RUNNERS } from "../../contracts/card/matrix-runners.js";
import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";
import { formatTime, getSystemTime } from "../../oracles/codecs/time.js";
import { badgeCorpusLayout, readBadgeCorpus } from "./badge-corpus.js";
import { cardDirectoryLayout, readCardDirectory } from "./card-directory.js";
import { readCaseDirectory } from "./case-directory.js";
import { readDirectoryContract } from "./directory-contract.js";
import { getLayout } from "./layouts.js";
import { readRecordFile } from "./record-file.js";
import type { Suite } from "./suite.js";
import { readUtaVectors } from "./uta-vectors.js";

export interface SuiteChoice {
  /** A directory or a file from `generate`. */
  generated: string | undefined;
  /** The directory of a badge corpus. */
  corpus: string | undefined;
  /** Overrides the contract that a suite names or implies. */
  contract: Contract | undefined;
  now: string | undefined;
}

async function openGeneratedSuite(
  path: string,
  { contract: chosen, now = formatTime(getSystemTime()) }: SuiteChoice,
): Promise<Suite> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return readRecordFile(path, now, chosen);
  if (!stats?.isDirectory()) throw new InputError(`${path} does not exist, or is neither a directory nor a file`);
  const contract = chosen ?? readDirectoryContract(path) ?? getCardContract();
  const layout = getLayout(contract);
  if (layout === badgeCorpusLayout) return readBadgeCorpus(path, contract);
  return layout === cardDirectoryLayout ? readCardDirectory(path, now, contract) : readCaseDirectory(path, contract);
}

/** As with the UTA publisher's scorer, generated cards are scored beside the published ones. */
export async function openSuites(choice: SuiteChoice): Promise<Suite[]> {
  const { generated, corpus, contract, now } = choice;
  const isPlainCard = (contract: Contract) =>
    contract.name === getCardContract().name && isAutoDetected(contract.description);
  const suites: Suite[] = [];
  if (generated !== undefined) suites.push(await openGeneratedSuite(generated, choice));
  if (corpus !== undefined) {
    if (contract && getLayout(contract) !== badgeCorpusLayout)
      throw new InputError("--corpus holds badges; use --generated for another contract");
    suites.push(await readBadgeCorpus(corpus, contract ?? readDirectoryContract(corpus)));
  }
  if (suites.length === 0 && contract && !isPlainCard(contract)) {
    throw new InputError(
      `no vectors are published for ${contract.name} with these settings, so name a suite with --generated`,
    );
  }
  const published =
    suites.length === 0
      ? [readUtaVectors(now)]
      : suites.some((suite) => isPlainCard(suite.contract))
        ? [readUtaVectors()]
        : [];
  return [...published, ...suites].map((suite) =>
    isPlainCard(suite.contract) ? { ...suite, matrix: MATRIX_RUNNERS } : suite,
  );
}
