import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { buildContract } from "../contracts/build-contract.js";
import { InputError } from "../contracts/input-error.js";
import { inferTokenProfile } from "../contracts/jwt/token-profile.js";
import { isTokenLike } from "../contracts/jwt/token-sample.js";
import { parseKeyFile } from "../contracts/signed-json/infer/find-keys.js";
import { inferProfile } from "../contracts/signed-json/infer/infer-profile.js";
import type { InferredProfile } from "../contracts/signed-json/infer/inferred-profile.js";
import type { Contract, ContractDescription } from "../generators/contract.js";
import { decodeUtf8, parseJson, readFileOrPipe } from "./files.js";
import { readKeyText } from "./key-formats.js";
import { toSafeJson } from "./safe-json.js";

export interface StarterOptions {
  /** `sample` and the next two members are paths. */
  sample: string;
  publicKey?: string | undefined;
  out: string;
  prefix?: string | undefined;
}

export interface StarterFiles extends InferredProfile {
  profile: string;
  adapter: string;
  /** The adapter file already existed and was not overwritten. */
  keptAdapter: boolean;
}

function readPublicKeys(path: string) {
  const keys = parseKeyFile(readKeyText(path, "public"));
  if (keys.length > 0) return keys;
  throw new InputError(`${path} holds no Ed25519 or P-256 public key: it needs PEM, JWK, hex, base64 or did:key`);
}

function inferSampleProfile({ sample, publicKey, prefix }: StarterOptions): InferredProfile {
  const text = decodeUtf8(readFileOrPipe(sample), sample);
  if (isTokenLike(text)) return inferTokenProfile(text, sample);
  const keys = publicKey === undefined ? undefined : readPublicKeys(publicKey);
  return inferProfile(parseJson(text, sample), { keys, prefix }, sample);
}

function renderAdapter({ noun, needsClock, context, description, keys }: Contract): string {
  const notes = [
    `input is the exact text of one ${noun}.`,
    `policy.keys are the keys to trust, each as { kid, jwk, ${keys.algorithm.isSymmetric ? "secret" : "pem"} }. Trust them here only, never in production.`,
    ...(needsClock
      ? ["now is the time to verify at, in RFC 3339. If your verifier cannot be told it, add --fake-clock."]
      : []),
    ...(needsClock && context.policy.leeway > 0
      ? ["policy.leeway is the clock skew that it may forgive, in seconds."]
      : []),
    "Add no check of your own. A throw counts as a crash, so turn your verifier's own rejections into an answer.",
  ];
  const answer =
    description.extends === "badge"
      ? '{ decision: result.valid ? "allow" : "deny" }'
      : "{ verify: result.valid, message: result.error }";
  const given = needsClock ? "now, policy" : "policy";
  return `${notes.map((note) => `// ${note}`).join("\n")}
export default async function (input, { ${given} }) {
  // const result = await verify(input, { keys: policy.keys${needsClock ? ", now: new Date(now)" : ""} });
  // return ${answer};
  throw new Error("this adapter is not filled in yet");
}
`;
}

/** Writes a profile inferred from the sample, and an adapter template next to it. Never overwrites a file. */
export function writeStarterFiles(options: StarterOptions): StarterFiles {
  const { out: profile, sample } = options;
  if (existsSync(profile))
    throw new InputError(`${profile} exists already; remove it, or name another file with --out`);
  const inferred = inferSampleProfile(options);
  const contract = buildContract({ description: inferred.members as ContractDescription }, `the profile for ${sample}`);
  const adapter = `${profile.replace(/\.json$/i, "")}-adapter.mjs`;
  const keptAdapter = existsSync(adapter);
  mkdirSync(dirname(profile), { recursive: true });
  writeFileSync(profile, `${toSafeJson(inferred.members, 2)}\n`, { flag: "wx" });
  if (!keptAdapter) writeFileSync(adapter, renderAdapter(contract), { flag: "wx" });
  return { ...inferred, profile, adapter, keptAdapter };
}
