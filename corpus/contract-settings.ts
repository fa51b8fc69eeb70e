import * as v from "valibot";

const text = v.optional(v.string());
const texts = v.optional(v.pipe(v.array(v.string()), v.readonly()));

/** The settings that flags or a library caller give. They override the profile. */
export const CONTRACT_SETTING_SCHEMAS = {
  alg: text,
  /** The path of a private key file, PEM or JWK. */
  key: text,
  kid: text,
  /** The path of a file that holds an HMAC secret. */
  secretFile: text,
  issuer: text,
  audience: text,
  /** A duration, such as `5m`. */
  leeway: text,
  skip: texts,
  reading: text,
  /** Each is `NAME` or `NAME=VALUE`. */
  require: texts,
  scope: texts,
  typ: text,
  /** A duration. */
  maxAge: text,
  /** The name of a claim whose values are accepted once. */
  singleUse: text,
  /** `accept` or `reject`, by the id of an open input. */
  expect: v.optional(v.record(v.string(), v.string())),
};

export type ContractSettings = v.InferOutput<v.ObjectSchema<typeof CONTRACT_SETTING_SCHEMAS, undefined>>;

/** The members of `options` that are contract settings and are defined. */
export const pickGivenSettings = (options: ContractSettings): ContractSettings =>
  Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in CONTRACT_SETTING_SCHEMAS && value !== undefined),
  );
