import memoize from "memoize";
import type { Contract } from "../generators/contract.js";
import type { Policy, VerifierFunction } from "../oracles/policy.js";
import { buildContract, CONTRACT_DEFINITIONS } from "./build-contract.js";

/** The oracle's own answer, as a verifier. */
export const createReferenceVerifier = (contract: Contract): VerifierFunction => {
  return (input, { now }) => contract.answers.write(contract.judge({ input, now }).reference);
};

/** The built-in contract with the policy's settings that it supports. It always trusts the test keys. */
export const getPolicyContract = memoize(
  (name: string, { alg, issuer, audience, leeway, checks, typ, maxAge }: Partial<Policy> = {}): Contract => {
    const settings = Object.entries({
      alg,
      issuer,
      audience: audience ?? (issuer && null),
      leeway: leeway === undefined ? undefined : `${leeway}s`,
      checks,
      typ,
      maxAge: maxAge === undefined ? undefined : `${maxAge}s`,
    });
    const usable = settings.filter(
      ([setting, value]) => value !== undefined && CONTRACT_DEFINITIONS.get(name)?.members.includes(setting),
    );
    return buildContract({ description: { extends: name, ...Object.fromEntries(usable) } });
  },
  {
    cacheKey: ([name, { alg, issuer, audience, leeway, checks, typ, maxAge } = {}]) =>
      JSON.stringify([name, alg, issuer, audience, leeway, checks, typ, maxAge]),
  },
);

/** The reference verifier for the built-in contract that `context.contract` names. */
export const referenceVerifier: VerifierFunction = (input, context) =>
  createReferenceVerifier(getPolicyContract(context.contract, context.policy))(input, context);
