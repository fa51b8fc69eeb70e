import { closest } from "fastest-levenshtein";
import * as v from "valibot";
import { ALGORITHM_NAMES } from "../generators/keys/algorithms.js";
import { DAY, SECOND } from "../oracles/codecs/time.js";
import { EXPECTED_VERDICTS } from "../oracles/expectations.js";
import { POINTER_SYNTAX } from "../oracles/json/pointer.js";
import { isObject, type JsonObject } from "../oracles/json/value.js";
import { readDuration } from "./duration.js";

/** `duration` must have passed `durationSchema`. */
export const parseMicroseconds = (duration: string): bigint => BigInt(Math.round(readDuration(duration) ?? 0)) * 1000n;

export const withDescription = <S extends v.GenericSchema>(description: string, schema: S) =>
  v.pipe(schema, v.description(description));

export const durationSchema = v.pipe(
  v.string('it needs a duration with a unit, such as "0s", "30s" or "5m"'),
  v.check(
    (text) => (readDuration(text) ?? 1) % 1000 === 0,
    'it needs whole seconds with a unit, such as "0s", "30s" or "5m"',
  ),
);

/** A minimal window violation misses the clock by a month, which the leeway must not cover. */
const MAX_LEEWAY = 7n * DAY;
export const DEFAULT_LEEWAY = 300n * SECOND;

export const nonEmptyStringSchema = v.pipe(
  v.string(),
  v.nonEmpty("it is empty"),
  v.check((text) => text.isWellFormed(), "it holds a lone surrogate"),
);

/** The schemas of all settings. Each contract accepts a subset. */
export const SETTINGS = {
  alg: v.optional(
    withDescription(
      "The signature algorithm",
      v.picklist(ALGORITHM_NAMES, `it needs one of ${ALGORITHM_NAMES.join(", ")}`),
    ),
  ),
  key: v.optional(
    withDescription("A private key file (PEM or JWK) that signs in place of the test key", nonEmptyStringSchema),
  ),
  secretFile: v.optional(
    withDescription("A file with the HMAC secret that signs in place of the test secret", nonEmptyStringSchema),
  ),
  kid: v.optional(withDescription("The name of the signing key", nonEmptyStringSchema)),
  issuer: v.optional(withDescription("The issuer that the verifier expects", nonEmptyStringSchema)),
  audience: v.optional(withDescription("The audience that the verifier expects", nonEmptyStringSchema)),
  leeway: v.optional(
    withDescription(
      "For this long past a bound, either answer passes",
      v.pipe(
        durationSchema,
        v.check((text) => parseMicroseconds(text) <= MAX_LEEWAY, "it is longer than 7 days"),
      ),
    ),
  ),
  skip: v.optional(
    withDescription("Checks or features that the verifier does not claim", v.union([v.array(v.string()), v.string()])),
  ),
  expect: v.optional(
    withDescription(
      "The right verdict on open inputs, by their ids",
      v.record(v.string(), v.picklist(EXPECTED_VERDICTS, 'it needs "accept" or "reject"'), "it needs an object"),
    ),
  ),
};

/** The members that every description may have. `trustedKey` is the public half of `key`, which is never stored. */
export const COMMON = {
  $schema: v.optional(v.string()),
  extends: v.string(),
  skip: SETTINGS.skip,
  expect: SETTINGS.expect,
};

export const USER_KEY = {
  key: SETTINGS.key,
  secretFile: SETTINGS.secretFile,
  kid: SETTINGS.kid,
  trustedKey: v.optional(v.record(v.string(), v.string())),
};

const SETTING_NAMES = [...Object.keys(SETTINGS), "reading", "typ", "maxAge"];

/** An object schema whose message for an unknown member names the nearest known one. */
export const createStrictObjectSchema = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject(entries, ({ expected, input }) => {
    if (expected === "Object") return "it needs an object";
    if (expected !== "never") return "it is required";
    if (SETTING_NAMES.includes(String(input)) && "extends" in entries) return "this contract cannot use that setting";
    return `there is no such member; the nearest is ${closest(String(input), Object.keys(entries))}`;
  });

export const parseSkipList = (skip: string | readonly string[] = []): string[] => [
  ...new Set(
    [skip]
      .flat()
      .flatMap((names) => names.split(","))
      .map((name) => name.trim())
      .filter(Boolean),
  ),
];

/** Used in the names of modes, files and findings. */
const nameSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z][\w.-]{0,63}$/, "it needs a letter, and then up to 63 letters, digits, dots or dashes"),
);
export const CHECK_NAME = nameSchema;
export const RESERVED_MODE_NAMES = ["accept", "multi-fault", "open"];
export const CONTRACT_NAME = withDescription(
  "What the format is called",
  v.pipe(
    nameSchema,
    v.notValues(
      [...RESERVED_MODE_NAMES, "syntax", "signature", "key", "status", "expires", "not-before"],
      "a mode has that name",
    ),
  ),
);

export const pointerSchema = v.pipe(
  v.string(),
  v.regex(POINTER_SYNTAX, 'it needs a JSON Pointer, such as "/body/name"'),
);

/** Not copied, because a schema's copy would lose a member named `__proto__`. */
export const jsonObjectSchema = v.custom<JsonObject>(isObject, "it needs a JSON object");
