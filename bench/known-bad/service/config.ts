import type { webcrypto } from "node:crypto";
import type { Algorithm } from "./algorithms.js";
import type { OpenInput } from "./open-inputs.js";

export type ContractName = "jwt" | "oauth-access-token" | "oidc-id-token";

/** The content of the file that `TRUSTFUZZ_POLICY` names. */
export interface Policy {
  contract: ContractName;
  alg: Algorithm;
  issuer: string;
  audience?: string | null;
  /** In seconds. */
  leeway: number;
  nonce?: string;
  keys: { kid: string; jwk: webcrypto.JsonWebKey; pem?: string; secret?: string }[];
}

/** The application's rules. A claim is identified by its name, or by a JSON Pointer if that starts with `/`. */
export interface Options {
  required?: string[];
  equals?: Record<string, string>;
  contains?: Record<string, string>;
  scopes?: string[];
  typ?: string;
  /** In seconds. */
  maxAge?: number;
  singleUse?: string;
  expect?: Partial<Record<OpenInput, "accept" | "reject">>;
  jwksMaxAgeMs?: number;
  /** Where the request carries the token. The default is `Authorization: Bearer`. */
  credential?: { source: "cookie" | "header" | "member"; name: string };
}

export interface Config {
  policy: Policy;
  options: Options;
  /** If set, the only source of keys. */
  jwksUrl: string | undefined;
  /** The verdict on each open input that `options.expect` does not decide. */
  acceptsOpenInputs: boolean;
}
