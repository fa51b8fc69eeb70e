import { hasExplicitType } from "../../oracles/envelopes/jws-header.js";
import { getAtPointer } from "../../oracles/json/pointer.js";
import { isString, isStringArray, type JsonObject } from "../../oracles/json/value.js";
import { listItems } from "../rules/baseline-values.js";
import type { Rule } from "../rules/rule-schema.js";
import type { InferredProfile, ProposedRule } from "../signed-json/infer/inferred-profile.js";
import { ID_TOKEN_PROFILE } from "./built-in-profiles.js";

/** By claim: the condition under which a verifier requires the sample's value. */
const CONDITION_BY_CLAIM: Readonly<Record<string, string>> = {
  ...Object.fromEntries(["token_use", "token_type", "typ"].map((name) => [name, "it accepts only this kind of token"])),
  ...Object.fromEntries(["azp", "client_id", "cid", "appid"].map((name) => [name, "it serves only this client"])),
  ...Object.fromEntries(
    ["tid", "tenant", "tenant_id", "tenantId", "org_id", "hd"].map((name) => [name, "it serves only this tenant"]),
  ),
  email_verified: "it requires a verified address",
  nonce: "it expects this nonce",
};
const LIST_POINTERS = ["/scp", "/roles", "/groups", "/cognito:groups", "/permissions", "/realm_access/roles"];
const MAX_PROPOSED_ITEMS = 6;

/** The rules that hold for any verifier of such a token, as profile members. */
export function inferCommonRules(
  header: JsonObject,
  payload: JsonObject,
): Pick<InferredProfile, "members" | "guessed"> {
  const hasExp = payload.exp !== undefined;
  const typ = isString(header.typ) && header.typ !== "" && hasExplicitType(header) ? header.typ : undefined;
  return {
    members: { ...(typ && { typ }), ...(hasExp && { checks: [{ type: "present", at: "/exp" }] }) },
    guessed: [
      ...(typ ? [`typ: the verifier rejects any other type than ${typ}, and a token without one.`] : []),
      ...(hasExp ? ["checks: the verifier rejects a token without exp."] : []),
    ],
  };
}

function proposeListRule(payload: JsonObject, at: string): ProposedRule[] {
  const list = getAtPointer(payload, at);
  const type = at === "/scp" && isString(list) ? "scope" : isStringArray(list) ? "contains" : undefined;
  const [value] = type ? listItems(type, list).filter(Boolean) : [];
  if (!type || !value) return [];
  return [{ setting: { checks: [{ type, at, value } satisfies Rule] }, condition: "it requires this item" }];
}

/** The rules that only the verifier's owner can confirm. */
export function proposeRules(header: JsonObject, payload: JsonObject): ProposedRule[] {
  const scopes = isString(payload.scope) ? listItems("scope", payload.scope).slice(0, MAX_PROPOSED_ITEMS) : [];
  const hasIdTokenClaims = ["nonce", "at_hash", "c_hash"].some((name) => Object.hasOwn(payload, name));
  const isIdToken = !hasExplicitType(header) && (hasIdTokenClaims || payload.token_use === "id");
  return [
    ...(isIdToken
      ? [
          {
            setting: { extends: ID_TOKEN_PROFILE.name },
            condition: "it is an OpenID Connect client that sends a nonce",
          },
        ]
      : []),
    ...scopes.map((word) => ({ setting: ["--scope", word], condition: "it requires this scope" })),
    ...Object.entries(CONDITION_BY_CLAIM).flatMap(([name, condition]) => {
      const value = payload[name];
      // The flag reads "true" and "false" as booleans.
      const isExpressible = value === true || (isString(value) && !["", "true", "false"].includes(value));
      return isExpressible ? [{ setting: ["--require", `${name}=${value}`], condition }] : [];
    }),
    ...LIST_POINTERS.flatMap((at) => proposeListRule(payload, at)),
  ];
}
