// Guesses the wrong setting from the words in which a verifier rejects a baseline credential.
import type { Contract } from "../generators/contract.js";

interface RunnerFacts {
  isServer: boolean;
  /** Present if the run serves an issuer. */
  keySet: { isFetched: boolean; url: string; caFile: string | undefined } | undefined;
}

/** Undefined if nothing points to one setting. */
export function guessRejectedSetting(
  { context: { policy }, usesSystemClock, keys }: Contract,
  words: string,
  { isServer, keySet }: RunnerFacts,
): string | undefined {
  const { alg, issuer, audience, typ } = policy;
  if (issuer === undefined) return undefined;
  const { isSymmetric } = keys.algorithm;
  const describeKeySource = () => {
    if (isSymmetric) return "it has another secret; give it the policy's, or give its own with --secret-file";
    if (!keySet) return "it lacks the policy's keys; --serve-issuer serves them, and --key signs with its own";
    if (keySet.isFetched) return `it does not take ${alg} (see --alg), or has cached other keys`;
    const trust = keySet.caFile ? `, and trust ${keySet.caFile}` : "; if it needs HTTPS, add --issuer-tls";
    return `its issuer or key set URL; it must read ${keySet.url}${trust}`;
  };
  const rows: [pattern: RegExp, setting: string][] = [
    [/insufficient.scope/i, "it requires a scope; name it with --scope"],
    [
      /\b(no|missing) (auth|token|bearer|credential)|malformed|\b(parts|segments)\b/i,
      "it reads the token from another place, or without its scheme; see --credential-header",
    ],
    [/\baud(ience)?\b/i, `it expects another audience than ${audience ?? "none"}; set --audience`],
    [/\b(jwks|key set|certificate|fetch|discover|metadata)/i, describeKeySource()],
    [/\biss(uer)?\b/i, `it expects another issuer than ${issuer}; set --issuer, and mind a final slash`],
    [
      /\btyp\b|token type/i,
      typ ? `it does not take the type ${typ[0]}; see --typ and --contract` : "it requires a type; set --typ",
    ],
    [/\balg(orithm)?s?\b/i, `it does not take ${alg}; set --alg`],
    [/\bscopes?\b/i, "it requires a scope; name it with --scope"],
    [
      /expired|not.?(yet|active|before)|future|too old|\b(exp|nbf|iat)\b/i,
      usesSystemClock
        ? "its clock is wrong, or it has a maximum age (see --max-age)"
        : "it reads the system clock; add --wall-clock",
    ],
    [/signature|\b(kid|keys?|secret)\b/i, describeKeySource()],
    [/\b(claims?|role|permission|tenant)\b|^status 403/i, "it requires a claim or a scope; see --require and --scope"],
  ];
  const matched = rows.find(([pattern]) => pattern.test(words))?.[1];
  if (matched || !isServer) return matched;
  // A verifier may refuse the type before it needs a key.
  const typeAdvice = typ ? `it does not take the type ${typ[0]} (use --contract jwt, without --typ); or else ` : "";
  if (!keySet?.isFetched) return typeAdvice + describeKeySource();
  return usesSystemClock
    ? `it expects another issuer than ${issuer} or audience than ${audience ?? "none"}; see --issuer and --audience`
    : "it reads the system clock; add --wall-clock";
}
