import { readDuration } from "../contracts/duration.js";
import { InputError } from "../contracts/input-error.js";
import type { Deployment } from "../generators/contract.js";
import type { Issuer } from "./issuer/issuer.js";
import type { RunnerSpec } from "./runner-spec.js";

const MAX_JWKS_AGE_MS = 24 * 3_600_000;

function getCarrier(spec: RunnerSpec): Deployment["carrier"] {
  if (!("url" in spec) || (spec.credentialHeader ?? spec.credentialMember ?? spec.credentialObject) === undefined)
    return undefined;
  return /^authorization:\s*bearer\s*$/i.test(spec.credentialHeader ?? "") ? "bearer" : "field";
}

function parseJwksMaxAge(duration: string): number {
  const ms = readDuration(duration);
  if (ms !== undefined && ms <= MAX_JWKS_AGE_MS) return ms;
  throw new InputError(`--jwks-max-age needs a duration of up to 24h with a unit, such as 30s, not "${duration}"`);
}

/** Undefined if the runner adds no cases. */
export function getDeployment(spec: RunnerSpec, issuer: Issuer | undefined): Deployment | undefined {
  const carrier = getCarrier(spec);
  if (!carrier && !issuer) return undefined;
  const jwksMaxAgeMs = spec.jwksMaxAge === undefined ? undefined : parseJwksMaxAge(spec.jwksMaxAge);
  return { carrier, untrustedIssuer: issuer?.untrustedOrigin, jwksMaxAgeMs };
}
