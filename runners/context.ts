// Encodes the verifier context for each transport.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Contract } from "../generators/contract.js";
import type { VerifierRequest } from "../generators/request.js";
import { cloneJson, type JsonObject } from "../oracles/json/value.js";
import type { VerifierContext } from "../oracles/policy.js";

/** The part of a context that is the same for every case. */
export type FixedContext = Contract["context"];

/** Each call returns a new copy of the context, because a verifier may mutate it. */
export function createContextFactory(fixed: FixedContext): (request: VerifierRequest) => VerifierContext {
  const original: VerifierContext & JsonObject = JSON.parse(JSON.stringify(fixed));
  return ({ now }) => {
    const context: VerifierContext = cloneJson(original);
    if (now !== undefined) context.now = now;
    return context;
  };
}

/** Writes the policy file into a process's temporary directory, and returns its environment variables. */
export function createContextVariables(
  { contract, policy }: FixedContext,
  directory: string,
  now?: string,
): NodeJS.ProcessEnv {
  const path = join(directory, "policy.json");
  writeFileSync(path, `${JSON.stringify(policy)}\n`);
  return { TRUSTFUZZ_CONTRACT: contract, TRUSTFUZZ_POLICY: path, TRUSTFUZZ_NOW: now };
}

/** One request of the `--stream` protocol. The policy is in a file, so it is omitted. */
export const createStreamRequest = (
  { policy: _, ...context }: FixedContext,
  id: string,
  { input, now }: VerifierRequest,
) => ({
  id,
  ...context,
  input,
  now,
});

export const createContextHeaders = ({ contract }: FixedContext, now?: string): Record<string, string> => ({
  "Trustfuzz-Contract": contract,
  ...(now && { "Trustfuzz-Now": now }),
});
