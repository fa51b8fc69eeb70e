import { BAD_SIGNATURE, defineFeature, type Feature } from "../feature.js";
import type { Plan } from "../plan.js";
import type { Step } from "../recipe.js";
import { SECRET_FORGERY, signWithSecret } from "../signatures/secret-forgeries.js";
import { getHeader } from "./member-edit.js";

export const WORD_AS_SECRET = "word-as-secret";
const DEFAULT_HASH_BITS = 256;

export const createSecretStep = (word: string): Step => ({
  feature: WORD_AS_SECRET,
  variant: 0,
  picks: [],
  value: word,
});

function signWithWord(plan: Plan, { value }: Step): void {
  const header = getHeader(plan);
  if (!header) return;
  const hashBits = Number(/^HS(256|384|512)$/.exec(String(header.alg))?.[1] ?? DEFAULT_HASH_BITS);
  header.alg = `HS${hashBits}`;
  signWithSecret(plan, hashBits, () => String(value));
}

/** The title omits the word, which is a working secret. */
export const createSecretFeature = (): Feature<Plan> => ({
  ...defineFeature<Plan>({
    ...BAD_SIGNATURE,
    name: WORD_AS_SECRET,
    what: "whose signature is an HMAC keyed with a word from the dictionary",
    clause: SECRET_FORGERY.clause,
    hint: "Remove the fallback secret from the source, and treat it as disclosed. It is the step's value in finding.json.",
    search: {
      listKeys: () => [WORD_AS_SECRET],
      omitKey: (step, key) => (key === WORD_AS_SECRET ? undefined : step),
      isGeneric: ({ value }) => value === "a",
    },
    edit() {},
  }),
  apply: signWithWord,
  shrink: (step) => (step.value === "a" ? [] : [createSecretStep("a")]),
});
