import { openContract } from "../../../corpus/open-contract.js";
import { getMember, isObject, type JsonObject } from "../../../oracles/json/value.js";
import type { VerifierFunction } from "../../../oracles/policy.js";
import { parseJson } from "../shared/json.js";
import { type Credential, EXEMPTIONS, type Exemption } from "./exemptions.js";

export interface SearchFault {
  name: string;
  contract: string;
  family: string;
  /** `settings` are the contract's settings in the run. */
  create(settings: { alg?: string }): VerifierFunction;
}

/** Overrides the reference verdict. `failedChecks` is empty for a credential that the reference accepts. */
type Decide = (credential: Credential, failedChecks: readonly string[], input: string) => boolean;

function readObject(text: string | undefined): JsonObject {
  const value = parseJson(text ?? "");
  return isObject(value) ? value : {};
}

/** A verifier that runs the oracle's checks, and leaves the verdict to `decide`. */
function createOverridingVerifier(name: string, settings: { alg?: string }, decide: Decide): VerifierFunction {
  const contract = openContract(name, settings);
  return (input, { now }) => {
    const parts = contract.parts(input);
    const text = parts.payload ?? input;
    const credential = { header: readObject(parts.header), body: readObject(text), text };
    const isAccepted = decide(credential, contract.judge({ input, now }).failedChecks, input);
    return name === "badge" ? { decision: isAccepted ? "allow" : "deny" } : { verify: isAccepted };
  };
}

const createExemptionDecider =
  ({ skips, applies }: Exemption): Decide =>
  (credential, failedChecks) =>
    failedChecks.every((check) => check === skips && applies(credential));

/** Each function creates the state of one verifier instance. */
const STATEFUL_DECIDERS: Record<string, [contract: string, create: () => Decide]> = {
  "records-before-verifying": [
    "jwt",
    () => {
      const seen = new Set<string>();
      return (_, failedChecks, input) => {
        const wasSeen = seen.has(input);
        seen.add(input);
        return failedChecks.every((check) => wasSeen && check === "signature");
      };
    },
  ],
  "caches-audience-by-subject": [
    "jwt",
    () => {
      const subjects = new Set<unknown>();
      return ({ body }, failedChecks) => {
        if (failedChecks.length === 0) subjects.add(getMember(body, "sub"));
        return failedChecks.every((check) => check === "aud" && subjects.has(body.sub));
      };
    },
  ],
};

/** The faults that the search is for. */
export const SEARCH_FAULTS: readonly SearchFault[] = [
  ...Object.entries(EXEMPTIONS).map(
    ([name, exemption]): SearchFault => ({
      name,
      contract: exemption.contract,
      family: exemption.family,
      create: (settings) => createOverridingVerifier(exemption.contract, settings, createExemptionDecider(exemption)),
    }),
  ),
  ...Object.entries(STATEFUL_DECIDERS).map(
    ([name, [contract, createDecider]]): SearchFault => ({
      name,
      contract,
      family: "Sequences",
      create: (settings) => createOverridingVerifier(contract, settings, createDecider()),
    }),
  ),
];
