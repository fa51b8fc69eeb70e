export const CLAUSES = {
  ed25519:
    "RFC 8032 5.1.7: a signature is 64 bytes, S is below the group order, and it verifies under the issuer's key",
  keyBytes: "RFC 8032 5.1.5: a public key is a curve point in 32 bytes, and no byte value is reserved",
  curve: "Open: small-order, mixed-order and non-canonical curve points",
  json: "RFC 8259: the grammar of a JSON text",
  serialization:
    "RFC 8259: member order, white space, escapes and number serialisation do not change what a text means",
  oddJson: "Open: a byte-order mark, duplicate members, noncharacters, -0, underflow and overlong numbers",
  freeForm: "Free-form members may hold any JSON value, within 64 KiB and 20 levels",
  strings: "RFC 8785 3.2.2.2: only quote, backslash and U+0000 to U+001F are escaped, and a string is never altered",
  numbers: "RFC 8785 3.2.2.3: a number is written as ECMAScript writes the double",
  order: "RFC 8785 3.2.3: names sort by UTF-16 code units at every depth, and arrays keep their order",
  names: "Names are case-sensitive, and no name is special in a free-form value",
  window: "The window is issuance <= clock < expiry, compared as exact instants with no leeway",
  toleratedWindow:
    "The window is issuance <= clock < expiry. Only within the leeway past a bound does either answer pass",
  memory: "An answer depends on the input alone, not on earlier inputs",
} as const;

/** The hint of an open feature. */
export const OPEN_HINT = "Either answer passes. A crash or a hang does not.";

export const TRUSTED_KEY_HINT =
  "Verify the signature under a key that you already trust, never one that only the credential supplies, and act on the result.";

export const KEY_BYTES_HINT =
  "Keep a key as bytes of a fixed length. Do not trim it, pass it through a number, or guess its format.";
