import * as v from "valibot";
import { ENCODINGS } from "../../oracles/codecs/bytes.js";
import { KEY_ENCODINGS } from "../../oracles/codecs/public-key.js";
import { RULE_SETTINGS } from "../rules/rule-schema.js";
import {
  COMMON,
  CONTRACT_NAME,
  createStrictObjectSchema,
  durationSchema,
  jsonObjectSchema,
  nonEmptyStringSchema,
  pointerSchema,
  SETTINGS,
  USER_KEY,
  withDescription,
} from "../settings.js";

const encoding = v.picklist(ENCODINGS, `it needs one of ${ENCODINGS.join(", ")}`);
const createEnumSchema = <const Values extends readonly string[]>(...statuses: Values) =>
  v.picklist(statuses, `it needs one of ${statuses.join(", ")}`);
const pointers = v.array(pointerSchema, "it needs an array of JSON Pointers");
const statuses = v.pipe(v.array(nonEmptyStringSchema), v.nonEmpty("it needs at least one word"));
const timeFormat = createEnumSchema("rfc3339", "seconds", "milliseconds");
const prefix = v.optional(withDescription("Text that goes before it", v.string()));

export const profileSchema = createStrictObjectSchema({
  ...COMMON,
  ...USER_KEY,
  name: v.optional(CONTRACT_NAME),
  alg: SETTINGS.alg,
  leeway: SETTINGS.leeway,
  sample: withDescription(
    "A valid credential. Members that the profile does not name keep its values.",
    jsonObjectSchema,
  ),
  signature: withDescription(
    "Where the signature is, and how it is written",
    createStrictObjectSchema({ at: pointerSchema, encoding, prefix }),
  ),
  signed: withDescription(
    "The signed part: one of without, only and members, or replace, which may also join any of them",
    createStrictObjectSchema({
      without: v.optional(withDescription("The whole credential less these members", pointers)),
      only: v.optional(withDescription("This member alone", pointerSchema)),
      members: v.optional(withDescription("These top-level members, which may be absent", v.array(v.string()))),
      replace: v.optional(
        withDescription("Constants that stand in for these members, by JSON Pointer", jsonObjectSchema),
      ),
    }),
  ),
  canonical: v.optional(
    withDescription(
      "Departures from RFC 8785",
      createStrictObjectSchema({
        nulls: v.optional(withDescription("drop: null members are left out, at every depth", createEnumSchema("drop"))),
        numbers: v.optional(
          withDescription("integers: only safe integers, written as plain digits", createEnumSchema("integers")),
        ),
        text: v.optional(
          withDescription(
            "ascii: only U+0020 to U+007E. no-controls: nothing below U+0020. Both hold in names too.",
            createEnumSchema("ascii", "no-controls"),
          ),
        ),
      }),
    ),
  ),
  message: v.optional(
    withDescription(
      "What is signed, if not the canonical text itself",
      createStrictObjectSchema({
        prefix,
        hash: v.optional(
          withDescription("The raw digest of the prefix and the text is signed", createEnumSchema("sha256")),
        ),
      }),
    ),
  ),
  publicKey: v.optional(
    withDescription(
      "Where the credential declares its key",
      createStrictObjectSchema({ at: pointerSchema, encoding: createEnumSchema(...KEY_ENCODINGS), prefix }),
    ),
  ),
  keyId: v.optional(withDescription("Where the key's kid goes", createStrictObjectSchema({ at: pointerSchema }))),
  notBefore: v.optional(
    withDescription(
      "The start of the window",
      createStrictObjectSchema({
        at: pointerSchema,
        format: timeFormat,
        maxAge: v.optional(withDescription("An older credential is open", durationSchema)),
      }),
    ),
  ),
  expires: v.optional(
    withDescription("The end of the window", createStrictObjectSchema({ at: pointerSchema, format: timeFormat })),
  ),
  status: v.optional(
    withDescription(
      "Any word outside good is rejected. With bad, only those are, and the rest are open.",
      createStrictObjectSchema({ at: pointerSchema, good: statuses, bad: v.optional(statuses) }),
    ),
  ),
  checks: RULE_SETTINGS.checks,
  free: v.optional(withDescription("Objects that may hold further members with any values", pointers)),
  text: v.optional(withDescription("Members that may hold any non-empty string", pointers)),
  derived: v.optional(
    withDescription(
      "Members that hold a SHA-256 digest",
      v.array(
        createStrictObjectSchema({
          at: pointerSchema,
          of: withDescription(
            "The signed bytes, the canonical text, or the key's raw bytes",
            createEnumSchema("message", "canonical", "key"),
          ),
          encoding,
          prefix,
          length: v.optional(
            withDescription(
              "Only this many characters of the encoded digest",
              v.pipe(v.number(), v.integer(), v.minValue(1)),
            ),
          ),
        }),
      ),
    ),
  ),
});

export type Profile = v.InferOutput<typeof profileSchema>;
export type Derived = NonNullable<Profile["derived"]>[number];
