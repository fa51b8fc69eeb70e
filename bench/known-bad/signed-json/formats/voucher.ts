import { HOUR, SECOND } from "../../../../oracles/codecs/time.js";
import { canonicalize } from "../../shared/canonical-parts.js";
import { isString } from "../../shared/json.js";
import { dropsMembers } from "../../shared/name-faults.js";
import { defineFormat, getProfilePath, pickCommonFaults } from "../format.js";
import { decodeLeniently, decodeStrictly, decodeText } from "../parts/encodings.js";
import { alsoTries, rewritesSignedPart } from "../parts/format-faults.js";
import { at, COMMON_PARTS, createNumericTimeCodec, type FormatParts, getAtPath } from "../parts/format-parts.js";
import { decodeSpki, getPemBody, getTrustedKeys } from "../parts/keys.js";
import { isNonEmptyString, strictlyShaped, withFreeMembers } from "../parts/strict.js";

/** EdDSA in base64url, over `data.voucher`. The key, as SPKI, and its id are outside. There is no start. */
const plain: FormatParts = {
  ...COMMON_PARTS,
  signatureOf: at("auth", "sig"),
  decodeSignature: decodeStrictly("base64url"),
  getSignedPart: at("data", "voucher"),
  declaredKey: (document) => decodeSpki(decodeText(getAtPath(document, "auth", "spki"), decodeStrictly("base64"))),
  expiryOf: at("data", "voucher", "use/by"),
  readBound: createNumericTimeCodec(SECOND),
  getStatus: at("data", "voucher", "state"),
  isGoodStatus: (status) => status === "new" || status === "part-used",
};

export const VOUCHER = defineFormat({
  name: "voucher",
  contract: getProfilePath("voucher"),
  plain,
  lenient: () => ({ decodeSignature: decodeLeniently("base64") }),
  strict: [
    strictlyShaped(({ kid, pem }) => ({
      data: {
        voucher: withFreeMembers({
          title: isNonEmptyString,
          amount: 20,
          "use/by": Number.isSafeInteger,
          state: isNonEmptyString,
        }),
      },
      auth: { kid, spki: getPemBody(pem ?? ""), sig: isNonEmptyString },
    })),
  ],
  faults: {
    ...pickCommonFaults(
      "skips-signature",
      "escapes-del",
      "signs-latin-1",
      "takes-text-after-the-object",
      "loses-leading-zero-of-key",
      "takes-unreadable-expiry-as-none",
    ),
    "trusts-by-key-id": () => ({
      isTrusted: (_, { document, policy }) =>
        getTrustedKeys(policy).some(({ kid }) => kid === getAtPath(document, "auth", "kid")),
    }),
    "also-tries-outer-object": alsoTries((document, parts) => canonicalize(document.data, parts)),
    "takes-markers-for-its-own": dropsMembers((name) => name === "$id" || name === "$type"),
    "drops-nulls": dropsMembers((name, object) => object[name] === null),
    "rounds-numbers-to-single": rewritesSignedPart((value) =>
      typeof value === "number" && !Number.isInteger(value) ? Math.fround(value) : value,
    ),
    "cuts-text-at-nul": rewritesSignedPart((value) => (isString(value) ? value.split("\0")[0] : value)),
    "knows-first-good-status-only": () => ({ isGoodStatus: (status) => status === "new" }),
    "finds-status-in-joined-text": () => ({
      isGoodStatus: (status) => isString(status) && "new,part-used".includes(status),
    }),
    "has-an-hour-of-leeway": (base) => ({ hasExpired: (since) => base.hasExpired(since - HOUR) }),
  },
});
