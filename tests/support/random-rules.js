import * as fc from "fast-check";
import { readJson } from "./cli.js";
import { getProfilePath } from "./contracts.js";
import { createSampleToken } from "./tokens.js";

const word = fc.constantFrom("read", "a", "other", "api:read", "https://api.example/files.read", "Admin", "ß", "a,b");
const scalar = fc.oneof(word, fc.constantFrom(true, false, 0, 1, -2.5, 4102444800, "two words", "access"));

/** Rules about one member that some value satisfies. */
const createMemberRules = (at) =>
  fc
    .tuple(
      fc.oneof(
        fc.constant([]),
        scalar.map((value) => [{ type: "equals", at, value }]),
        ...["contains", "scope"].map((type) =>
          fc
            .uniqueArray(word, { minLength: 1, maxLength: 3 })
            .map((words) => words.map((value) => ({ type, at, value }))),
        ),
      ),
      fc.boolean(),
    )
    .map(([rules, isPresent]) => (isPresent || rules.length === 0 ? [...rules, { type: "present", at }] : rules));

const present = (...pointers) => pointers.map((at) => fc.constant([{ type: "present", at }]));
const equalsWord = (...pointers) => pointers.map((at) => word.map((value) => [{ type: "equals", at, value }]));
const containsWord = (at) => word.map((value) => [{ type: "contains", at, value }]);
const anyRule = (...pointers) => pointers.map(createMemberRules);
const status = (at) => fc.constant([{ type: "status", at, good: ["active", "trial"] }]);

const TOKEN_MEMBERS = [
  ...anyRule("/scope", "/tid", "/typ", "/azp", "/client_id", "/custom:x", "/https:~1~1a.example~1roles", "/cnf/jkt"),
  ...anyRule("/length", "/$id", "/kid"),
  ...present("/exp", "/nbf", "/iat", "/iss"),
  fc.oneof(...present("/sub"), ...equalsWord("/sub")),
  status("/account/state"),
];
const JWT_MEMBERS = [...TOKEN_MEMBERS, fc.oneof(...present("/jti"), ...equalsWord("/jti"))];
const TOKEN_SETTINGS = {
  typ: fc.constantFrom("JWT", "at+jwt", ["application/x+jwt", "JWT"]),
  maxAge: fc.constantFrom("20s", "5m", "1h", "365d"),
  leeway: fc.constantFrom("0s", "30s", "7d"),
};
const SAMPLE = createSampleToken({ sub: "user-1", aud: "api", scope: "openid read", azp: "app", iat: 1, exp: 61 });

/** For each contract: its profile, the rules of each member that may have some, and its optional settings. */
const TARGETS = {
  jwt: [{ extends: "jwt" }, JWT_MEMBERS, TOKEN_SETTINGS],
  "jwt with a sample": [{ extends: "jwt", sample: SAMPLE }, JWT_MEMBERS, TOKEN_SETTINGS],
  "oauth-access-token": [{ extends: "oauth-access-token" }, JWT_MEMBERS, TOKEN_SETTINGS],
  "oidc-id-token": [{ extends: "oidc-id-token" }, [...JWT_MEMBERS, ...equalsWord("/nonce")], TOKEN_SETTINGS],
  "vc-jwt": [
    { extends: "vc-jwt" },
    [
      ...TOKEN_MEMBERS,
      ...present("/jti", "/aud", "/vc/credentialSubject"),
      ...anyRule("/vc/credentialSubject/role"),
      ...["/vc/type", "/vc/@context"].map(containsWord),
    ],
    TOKEN_SETTINGS,
  ],
  "compact-jws": [
    { extends: "compact-jws", name: "pass", sample: { doors: ["lab"], site: "north" } },
    [...anyRule("/doors", "/site", "/holder/name"), ...present("/jti"), status("/state")],
    { typ: TOKEN_SETTINGS.typ },
  ],
  "signed-json": [
    readJson(getProfilePath("voucher")),
    [...anyRule("/tenant", "/auth/note", "/limits/kind"), ...present("/limits")],
  ],
  "atc-v2": [
    { extends: "atc-v2" },
    [
      ...anyRule("/payload/agent_name", "/payload/x_tenant", "/payload/capabilities/provides", "/signature/signed_by"),
      ...present("/status", "/payload/trust"),
    ],
  ],
  "eddsa-jcs-2022": [
    { extends: "eddsa-jcs-2022" },
    [
      ...anyRule("/credentialSubject/role", "/proof/domain", "/type"),
      ...present("/credentialSubject", "/validUntil", "/proof/created"),
      status("/credentialSubject/state"),
    ],
  ],
  "a2a-card": [
    { extends: "a2a-card" },
    [
      ...equalsWord("/name", "/provider/organization", "/capabilities/extensions/0/params/tier"),
      ...["/defaultInputModes", "/skills/0/tags"].map(containsWord),
      ...present("/iconUrl", "/securitySchemes", "/capabilities/streaming"),
    ],
  ],
  card: [{ extends: "card" }, anyRule("/payload/x_tenant", "/payload/x_org/roles")],
  badge: [{ extends: "badge" }, [...anyRule("/credentialSubject/level", "/tenant")]],
};

/** For each contract, an arbitrary of valid profiles that have rules. */
export const RULE_PROFILES = Object.entries(TARGETS).map(([name, [profile, members, settings = {}]]) => ({
  name,
  arbitrary: fc
    .tuple(
      fc
        .shuffledSubarray(members, { minLength: 1, maxLength: Math.min(5, members.length) })
        .chain((chosen) => fc.tuple(...chosen)),
      fc.record(settings, { requiredKeys: [] }),
    )
    .map(([rules, given]) => ({ ...profile, ...given, alg: "EdDSA", checks: rules.flat() })),
}));
