import type { Json, JsonObject } from "../../oracles/json/value.js";
import { REGISTERED_CLAIMS } from "../../oracles/registered-claims.js";

const URL = "https://a.example/a";
const BYTES = "AAAAAAAAAAAAAAAAAAAAAA";
const PAST = 1_600_000_000;

/** Typical values by name, with the most common first. */
export type TypicalValues = Readonly<Record<string, readonly Json[]>>;

const assignToEach = (names: string, ...values: Json[]): TypicalValues =>
  Object.fromEntries(names.split(" ").map((name) => [name, values]));

const SYMMETRIC_JWK: JsonObject = { kty: "oct", k: BYTES };

/** The IANA registry of JOSE header parameters. A verifier that refuses one group may still read another. */
export const HEADER_GROUPS: readonly TypicalValues[] = [
  {
    enc: ["A256GCM", "A128CBC-HS256", "A128GCM", "A256CBC-HS512"],
    ...assignToEach("apu apv iv tag p2s ek psk_id", BYTES),
    epk: [{ kty: "OKP", crv: "X25519", x: "A".repeat(43) }],
    p2c: [1000],
  },
  {
    ...assignToEach("jku x5u", URL),
    ...assignToEach("x5t x5t#S256", BYTES),
    ...assignToEach("x5c trust_chain peer_trust_chain", [BYTES], []),
    jwk: [SYMMETRIC_JWK, {}],
  },
  { zip: ["DEF"], b64: [false, true] },
  {
    cty: ["JWT", "json", "jwt", "vc"],
    typ: ["JWT", "JOSE", "JWE", "at+jwt", "dpop+jwt", "secevent+jwt", "logout+jwt"],
  },
  {
    ...assignToEach("iss aud url client_id", URL),
    ...assignToEach("sub nonce iheSSId jwt", "a"),
    ...assignToEach("svt sigX5ts srCms etsiU", [], ["a"]),
    ...assignToEach("x5t#o srAts sigPl sigPId sigD adoTst", {}),
    ppt: ["shaken", "div"],
    sigT: ["2020-01-01T00:00:00Z"],
  },
];

/** The IANA registry of JWT claims, and the terms of the VC Data Model. */
export const createClaimValues = (): TypicalValues => ({
  ...assignToEach([...REGISTERED_CLAIMS].join(" "), "a", true, { a: "a" }, ["a"]),
  ...assignToEach("email_verified phone_number_verified oemboot", true, false),
  ...assignToEach("iat nbf auth_time updated_at toe", PAST, 0),
  ...assignToEach("exi ttl uptime bootcount", 3600, 0),
  ...assignToEach("profile picture website logo_uri htu vct vtm", URL),
  ...assignToEach("roles groups entitlements", ["admin"], ["a"]),
  ...assignToEach("act may_act", { sub: "a" }),
  ...assignToEach("_sd authorization_details evidence termsOfUse", [], [{ type: "a" }]),
  ...assignToEach("vc vp address jwks metadata _claim_names _claim_sources verified_claims token_introspection", {}),
  ...assignToEach("proof refreshService credentialSchema", { id: URL, type: "a" }),
  cnf: [{ jkt: BYTES }, { jwk: SYMMETRIC_JWK }, { "x5t#S256": BYTES }],
  sub_jwk: [SYMMETRIC_JWK],
  amr: [["mfa"], ["pwd"], ["hwk"]],
  acr: ["1", "0"],
  scope: ["openid", "offline_access", "admin", "*"],
  email: ["a@a.example"],
  events: [{ [URL]: {} }],
  status: [{ status_list: { idx: 0, uri: URL } }],
  _sd_alg: ["sha-256"],
  htm: ["GET"],
});
