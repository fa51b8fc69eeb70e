import { classifyType, TYPE_CHECK } from "../../oracles/checks/token-type.js";
import type { JsonObject } from "../../oracles/json/value.js";
import { defineFeature, type Feature, filterRows } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import type { HeaderPlan } from "../jws/jws-plan.js";
import { setAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import { createDecoyFeature, type Decoys } from "./decoys.js";
import { listNearMisses } from "./near-misses.js";

const OTHER_TYPES = [
  ...["JWT", "at+jwt", "id_token+jwt", "logout+jwt", "dpop+jwt", "secevent+jwt", "token-introspection+jwt"],
  ...["vc+jwt", "JOSE", "application/jwt", "a+jwt"],
];

/** OpenID Connect Core 2 and 3.1.3.6. */
const ID_TOKEN_CLAIMS = { nonce: "n-0S6_WzA2Mj", at_hash: "77QmUPtjPfzWtF2AnpK9RQ", amr: ["pwd"] };
/** OpenID Connect Back-Channel Logout 2.4. The event's name is an identifier, which no verifier fetches. */
const LOGOUT_TOKEN_CLAIMS = { sid: "a", events: { "http://schemas.openid.net/event/backchannel-logout": {} } };

type TokenKind = [typ: string | undefined, claims: JsonObject];

const OTHER_KINDS: Record<string, TokenKind> = {
  "an ID token": ["JWT", ID_TOKEN_CLAIMS],
  "an ID token without typ": [undefined, ID_TOKEN_CLAIMS],
  "a logout token": ["logout+jwt", LOGOUT_TOKEN_CLAIMS],
  "a logout token with typ JWT": ["JWT", LOGOUT_TOKEN_CLAIMS],
};

export const listWrongTypes = (accepted: readonly string[]): string[] =>
  OTHER_TYPES.filter((type) => classifyType(type, accepted) === "rejected");

/** The features of a header whose `typ` must be one of `accepted`. The baseline has the first. */
export function createTokenTypeFeatures<P extends HeaderPlan>(
  accepted: readonly string[],
  decoys: Decoys<P>,
): Feature<P>[] {
  const [baseline = "", ...alternatives] = accepted;
  const bare = baseline.replace(/^application\//, "");
  const expected = accepted.join(" or ");
  const violation = {
    violatedCheck: TYPE_CHECK,
    clause: `RFC 8725 3.11: typ is ${expected}, so that no other kind of token from the same issuer passes`,
    hint: `Require typ in the header to be ${expected}. Most libraries check it only when told to.`,
  };
  const edit = ({ header }: P, typ: string | undefined) => setAtPointer(header, "/typ", typ);
  const labelTypes = (types: readonly string[]) => Object.fromEntries(types.map((type) => [type, type]));
  const wrongTypes = listWrongTypes(accepted);
  const spellings = [bare, `application/${bare}`, baseline.toUpperCase(), baseline.toLowerCase()];
  const misses = {
    ...listNearMisses(baseline),
    "under another top-level type": `text/${bare}`,
    "without its suffix": bare.replace(/\+[^+]*$/, ""),
    "with another suffix": bare.replace(/\+[^+]*$/, "+json"),
  };
  return [
    defineFeature<P, string>({
      name: "alternative-typ",
      check: TYPE_CHECK,
      what: "with another of the accepted values of typ",
      clause: violation.clause,
      hint: `Accept each of ${accepted.join(", ")} as typ.`,
      variants: labelTypes(alternatives),
      edit,
    }),
    defineFeature<P, string>({
      name: "typ-spelling",
      check: TYPE_CHECK,
      open: true,
      what: "whose typ is the right media type in another spelling",
      clause: "Open: typ in another letter case, or with application/ added or removed (RFC 7515 4.1.9)",
      variants: labelTypes(spellings.filter((type) => classifyType(type, accepted) === "open")),
      edit,
    }),
    defineFeature<P, string>({
      ...violation,
      name: "wrong-typ",
      what: `whose typ is not ${expected}`,
      variants: labelTypes(wrongTypes),
      edit,
    }),
    defineFeature<P, TokenKind>({
      ...violation,
      name: "other-token-kind",
      what: "that is an ID token or a logout token of the same issuer",
      specialCaseOf: ([typ]) => [
        typ === undefined ? createStep("typ-missing") : createStep("wrong-typ", wrongTypes.indexOf(typ)),
      ],
      variants: filterRows(OTHER_KINDS, ([typ]) => classifyType(typ, accepted) === "rejected"),
      edit(plan, [typ, claims]) {
        edit(plan, typ);
        // Existing claims keep their values, so that no other rule rejects the token.
        for (const [name, value] of Object.entries(claims))
          if (!Object.hasOwn(plan.body, name)) plan.body[name] = structuredClone(value);
      },
    }),
    defineFeature<P, string>({
      ...violation,
      name: "typ-near-miss",
      what: `whose typ nearly equals ${baseline}`,
      hint: "Compare the whole media type: no prefix, suffix, substring or pattern.",
      specialCaseOf: "wrong-typ",
      variants: filterRows(misses, (miss) => classifyType(miss, accepted) === "rejected"),
      edit,
    }),
    ...createShapeFeatures<P>({
      ...violation,
      name: "typ",
      subject: "typ",
      pointers: ["/typ"],
      specialCaseOf: () => "wrong-typ",
      apply: ({ header }, retype) => retype(header, "/typ"),
    }),
    createDecoyFeature<P>(decoys, {
      ...violation,
      name: "typ-with-decoy",
      what: "that has the right typ only where it does not count",
      at: "/typ",
      root: ({ header }) => header,
      good: () => baseline,
      violate: (plan) => edit(plan, wrongTypes[0]),
      missing: "typ-missing",
      specialCaseOf: "wrong-typ",
    }),
  ];
}
