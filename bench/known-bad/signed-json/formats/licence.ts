import { isObject, isString } from "../../shared/json.js";
import { defineFormat, getProfilePath, pickCommonFaults } from "../format.js";
import { decodeLeniently, decodeStrictly, decodeText } from "../parts/encodings.js";
import { alsoTries, knowsOnly, rewritesSignedPart } from "../parts/format-faults.js";
import { at, COMMON_PARTS, type FormatParts, omitMembers } from "../parts/format-parts.js";
import { decodeSpki, getPemBody, verifyEs256 } from "../parts/keys.js";
import { createTimeRule, isNonEmptyString, strictlyShaped, withFreeMembers } from "../parts/strict.js";

/** ES256 in base64, over all but the signature and `lease`, with `uses` at zero. So the lease's end is unsigned. */
const plain: FormatParts = {
  ...COMMON_PARTS,
  verifyBytes: verifyEs256,
  signatureOf: at("signature"),
  decodeSignature: decodeStrictly("base64"),
  getSignedPart: (document) => ({ ...omitMembers(document, "signature", "lease"), uses: 0 }),
  declaredKey: (document) =>
    decodeSpki(decodeText(document.vendorKey, (pem) => decodeStrictly("base64")(getPemBody(pem)))),
  startOf: at("granted"),
  expiryOf: at("lease", "ends"),
};

export const LICENCE = defineFormat({
  name: "licence",
  contract: getProfilePath("licence"),
  unsignedChecks: 1,
  plain,
  lenient: () => ({ decodeSignature: decodeLeniently("base64") }),
  strict: [
    ...Object.values(pickCommonFaults("refuses-high-s")),
    strictlyShaped(({ pem = "" }) => ({
      licensee: isNonEmptyString,
      product: { name: "editor", seats: 5, trial: false, reseller: null },
      options: withFreeMembers({}),
      granted: createTimeRule(6, "+00:00"),
      uses: 7,
      vendorKey: pem,
      lease: { ends: createTimeRule(0, "Z") },
      signature: isNonEmptyString,
    })),
  ],
  faults: {
    ...pickCommonFaults(
      "sorts-by-locale",
      "strips-signature-at-every-depth",
      "escapes-non-ascii",
      "keeps-15-digits",
      "writes-overflow-as-null",
      "drops-empty-strings",
      "loses-leading-zero-of-signature",
      "accepts-empty-signature",
      "caches-by-signature",
      "skips-expiry",
      "takes-unreadable-expiry-as-none",
      "overflows-in-2038",
    ),
    "ignores-unknown-members-in-product": knowsOnly(["product"], ["name", "seats", "trial", "reseller"]),
    "also-tries-unsorted-text": alsoTries((document, parts) => JSON.stringify(parts.getSignedPart(document))),
    "blanks-uses-at-every-depth": rewritesSignedPart((value) =>
      isObject(value) && Object.hasOwn(value, "uses") ? { ...value, uses: 0 } : value,
    ),
    "coerces-seats-to-a-number": (base) => ({
      getSignedPart: ({ product, ...rest }) =>
        base.getSignedPart({
          ...rest,
          product:
            isObject(product) && isString(product.seats) ? { ...product, seats: Number(product.seats) } : product,
        }),
    }),
  },
});
