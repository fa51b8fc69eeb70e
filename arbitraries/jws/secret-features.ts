import { isString, type Json } from "../../oracles/json/value.js";
import { defineFeature, type Feature } from "../feature.js";
import { setAtPointer } from "../pointer-edits.js";
import { createStep } from "../recipe.js";
import { DEFAULT_SECRETS } from "../signatures/default-secrets.js";
import { SECRET_FORGERY, signWithSecret } from "../signatures/secret-forgeries.js";
import type { HeaderPlan } from "./jws-plan.js";

type KidAndSecret = [kid: string | undefined, secret: string];

const UNKNOWN_KID = "a";

const PUBLIC_VALUES: Record<string, (plan: HeaderPlan) => Json | undefined> = {
  "its kid": ({ header }) => header.kid,
  "its iss": ({ body }) => body.iss,
  "its aud": ({ body }) => [body.aud].flat()[0],
  "its sub": ({ body }) => body.sub,
  "its alg": ({ header }) => header.alg,
};

/** Each kid with the secret that a faulty lookup of it returns. */
const listFailedLookups = (): Record<string, KidAndSecret> => ({
  ...Object.fromEntries(
    DEFAULT_SECRETS.flatMap((secret): [string, KidAndSecret][] => [
      [`an unknown kid, and ${JSON.stringify(secret)}`, [UNKNOWN_KID, secret]],
      [`no kid, and ${JSON.stringify(secret)}`, [undefined, secret]],
    ]),
  ),
  "an unknown kid, which is also the secret": [UNKNOWN_KID, UNKNOWN_KID],
  "the kid is a relative path to an empty file": [`${"../".repeat(12)}dev/null`, ""],
  "the kid is an absolute path to an empty file": ["/dev/null", ""],
  "the kid __proto__, and its value as a string": ["__proto__", "[object Object]"],
  "the kid constructor, and its value as a string": ["constructor", "function Object() { [native code] }"],
});

/** HMAC forgeries whose secret follows from the token's own members. */
export const createSecretFeatures = (hashBits: number): Feature<HeaderPlan>[] => [
  defineFeature<HeaderPlan, (typeof PUBLIC_VALUES)[string]>({
    ...SECRET_FORGERY,
    name: "secret-from-token",
    what: "whose HMAC is keyed with a value from the token itself",
    hint: "Use the kid or the issuer only to look the secret up, never as the secret.",
    // Another step can put a different audience first, so each variant is drawn more often.
    rounds: 1,
    variants: PUBLIC_VALUES,
    edit: (plan, getValue) => signWithSecret(plan, hashBits, () => [getValue(plan)].find(isString)),
  }),
  defineFeature<HeaderPlan, KidAndSecret>({
    ...SECRET_FORGERY,
    name: "secret-of-failed-lookup",
    what: "whose kid names no trusted key, and whose HMAC is keyed with what a failed lookup gives",
    hint: "Reject when the kid is missing or unknown, or use the trusted secret. Never use a default or the kid.",
    specialCaseOf: ([kid, secret]) => [
      createStep("wrong-signer"),
      createStep("forged-with-odd-kid", kid === undefined ? 1 : 0),
      DEFAULT_SECRETS.includes(secret)
        ? createStep("default-secret", DEFAULT_SECRETS.indexOf(secret))
        : createStep("secret-from-token"),
    ],
    variants: listFailedLookups(),
    edit(plan, [kid, secret]) {
      setAtPointer(plan.header, "/kid", kid);
      signWithSecret(plan, hashBits, () => secret);
    },
  }),
];
