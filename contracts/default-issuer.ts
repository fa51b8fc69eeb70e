import type { Contract } from "../generators/contract.js";
import { buildContract, CONTRACT_DEFINITIONS } from "./build-contract.js";

/** The contract with `origin` as its issuer, unless it has an `issuer` setting or its issuer is no URL. */
export function withDefaultIssuer(contract: Contract, origin: string | undefined): Contract {
  const { description } = contract;
  // The contracts with an audience are those whose issuer is any string.
  const takesUrl = CONTRACT_DEFINITIONS.get(description.extends)?.members.includes("audience");
  if (origin === undefined || !takesUrl || description.issuer !== undefined) return contract;
  return buildContract({ ...contract.source(), description: { ...description, issuer: origin } });
}
