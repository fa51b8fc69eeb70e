import { isDeepStrictEqual } from "node:util";
import { ALGORITHMS } from "../../generators/keys/algorithms.js";
import { isObject, type JsonObject } from "../../oracles/json/value.js";
import { Anonymizer } from "../signed-json/infer/anonymize.js";
import type { InferredProfile } from "../signed-json/infer/inferred-profile.js";
import { ACCESS_TOKEN_PROFILE } from "./built-in-profiles.js";
import { inferCommonRules, proposeRules } from "./propose-rules.js";
import { readTokenSample, stripSignature } from "./token-sample.js";

/** The header and the payload. `token` must have passed `readTokenSample`. */
const decodeToken = (token: string) =>
  stripSignature(token)
    .split(".", 2)
    .map((segment) => JSON.parse(Buffer.from(segment, "base64url").toString())) as [JsonObject, JsonObject];

/** A segment without a replacement keeps its bytes. */
function anonymizeToken(token: string): { sample: string; replaced: string[] } {
  const segments = stripSignature(token).split(".", 2);
  const [header, payload] = decodeToken(token);
  const anonymizer = new Anonymizer(
    [header.kid, payload.iss, payload.aud].flat().filter((value) => value !== undefined),
  );
  const anonymized = anonymizer.anonymize({ header, payload });
  const encoded = [anonymized.header, anonymized.payload].map((json, index) =>
    isDeepStrictEqual(json, [header, payload][index])
      ? segments[index]
      : Buffer.from(JSON.stringify(json)).toString("base64url"),
  );
  return { sample: `${encoded.join(".")}.`, replaced: anonymizer.replaced };
}

/** A profile for tokens like this one. Its signature is neither checked nor kept. */
export function inferTokenProfile(token: string, sourceName: string): InferredProfile {
  const { claims, alg, issuer, audience } = readTokenSample(token, sourceName);
  const found = Object.entries({ alg, issuer, audience }).filter(([, value]) => value !== undefined);
  const { sample, replaced } = anonymizeToken(token);
  const [header, payload] = decodeToken(sample);
  const rules = inferCommonRules(header, payload);
  const isSymmetric = alg !== undefined && ALGORITHMS[alg].isSymmetric;
  if (isObject(claims.vc) && !isSymmetric) {
    return {
      members: { extends: "vc-jwt", ...(alg && { alg }), ...rules.members },
      proved: [],
      guessed: ["extends: the built-in contract vc-jwt fits, since the token has a vc claim.", ...rules.guessed],
    };
  }
  const { name: accessTokenName, typ: accessTokenTypes } = ACCESS_TOKEN_PROFILE;
  const isAccessToken = accessTokenTypes.some((type) => type === header.typ) && payload.exp !== undefined;
  const name = isAccessToken ? accessTokenName : "jwt";
  return {
    members: { extends: name, ...(!isAccessToken && rules.members), sample },
    replaced,
    proposed: proposeRules(header, payload),
    proved: [],
    guessed: [
      `extends: the built-in contract ${name} fits. The token's header members and claims join the plain token.`,
      ...(isAccessToken
        ? [`extends: as RFC 9068 says, the verifier requires exp, and ${accessTokenTypes.join(" or ")} as typ.`]
        : rules.guessed),
      ...found.map(([name, value]) => `${name}: the verifier requires ${value}.`),
      ...(isSymmetric
        ? ["secret: the verifier has the policy's test secret. To keep its own, add --secret-file FILE."]
        : []),
    ],
  };
}
