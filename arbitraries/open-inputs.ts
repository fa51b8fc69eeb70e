// The stable id and the meaning of each open input.
import type { Catalog } from "./catalog.js";
import type { Feature } from "./feature.js";
import { createStep } from "./recipe.js";

export interface OpenInput {
  id: string;
  /** Completes the phrase "a credential …". */
  what: string;
}

interface NamedOpenInput extends Partial<OpenInput> {
  feature: string;
  /** The labels of the variants that it covers. By default, all that no earlier row covers. */
  labels?: RegExp;
  /** The id of another open input whose construct these variants have under some settings. */
  overlaps?: string;
}

const FAR_FUTURE_IAT = { id: "far-future-iat", what: "whose iat is after the clock, by more than the leeway" };
const ODD_HEADER = "with cty, b64, or another name for its typ or alg";

/**
 * Ordered by the consequence of accepting the input. A row without `id` and `what` takes them from its feature, as
 * does every open feature that is not listed.
 */
export const NAMED_OPEN_INPUTS: readonly NamedOpenInput[] = [
  { feature: "bound-absent", labels: /expiry/, id: "no-exp", what: "that never expires" },
  { feature: "odd-time", labels: /^expires: null/, id: "null-exp", what: "whose expiry is null" },
  { feature: "odd-time", labels: /^expires: 1e400/, id: "infinite-exp", what: "whose expiry overflows to infinity" },
  { feature: "unsigned-security", overlaps: "signed-pruned" },
  { feature: "disagreeing-member", labels: /^issuer/, id: "issuer-mismatch", what: "whose vc.issuer is not its iss" },
  {
    feature: "disagreeing-member",
    labels: /subject/,
    id: "subject-mismatch",
    what: "whose subject's id is not its sub",
  },
  { feature: "disagreeing-member", id: "date-mismatch", what: "whose dates in vc contradict nbf or exp" },
  { feature: "disagreeing-claim" },
  { feature: "odd-proof", labels: /expired proof/, id: "expired-proof", what: "whose proof has expired" },
  { feature: "odd-proof", labels: /validUntil/, id: "past-valid-until", what: "whose validUntil has passed" },
  { feature: "odd-proof", labels: /issuer/, id: "other-issuer", what: "whose issuer is not the key's controller" },
  { feature: "odd-proof", labels: /future/, id: "future-created", what: "whose proof is created in the future" },
  {
    feature: "odd-credential",
    labels: /Status/,
    id: "unchecked-status",
    what: "whose credentialStatus cannot be fetched",
  },
  { feature: "odd-credential", labels: /^aud/, id: "other-aud", what: "whose aud names someone else" },
  { feature: "revoked-uuid-case" },
  { feature: "odd-header", labels: /^another typ/, id: "other-typ", what: "whose typ names another kind of token" },
  { feature: "no-typ" },
  { feature: "odd-claim", labels: /^no sub/, id: "no-sub", what: "with no subject" },
  { feature: "odd-claim", labels: /future/, ...FAR_FUTURE_IAT },
  { feature: "iat-past-leeway", ...FAR_FUTURE_IAT },
  { feature: "older-than-max-age" },
  { feature: "expired-within-leeway" },
  { feature: "premature-within-leeway" },
  { feature: "future-iat" },
  { feature: "bound-absent", id: "no-nbf", what: "with no start of validity" },
  { feature: "unsigned-member-changed" },
  { feature: "key-misnamed" },
  {
    feature: "kid-misleads",
    labels: /another/,
    id: "other-kid",
    what: "that one trusted key signed under another's kid",
  },
  { feature: "kid-misleads", labels: /^none/, id: "no-kid", what: "with no kid" },
  { feature: "kid-misleads", id: "unknown-kid", what: "that a trusted key signed under an unknown kid" },
  { feature: "duplicate-member", id: "duplicate-members" },
  { feature: "duplicate-sub", id: "duplicate-members", what: "with a duplicate member whose last value is valid" },
  { feature: "status-respelt" },
  { feature: "good-among-bad" },
  { feature: "odd-claim", labels: /^no iat/, id: "no-iat", what: "with no iat" },
  { feature: "odd-claim", id: "malformed-claim", what: "whose iat, sub or jti has the wrong type or form" },
  { feature: "odd-credential", id: "no-subject", what: "whose credentialSubject is missing or empty" },
  { feature: "odd-proof", what: "whose proof is in a set, or does not repeat the document's @context" },
  { feature: "odd-header", labels: /crit/, id: "malformed-crit", what: "whose crit is empty, malformed or names alg" },
  { feature: "odd-header", labels: /media type/, what: ODD_HEADER, overlaps: "other-typ" },
  { feature: "odd-header", what: ODD_HEADER },
  {
    feature: "fraction-inside",
    what: "with a time that has another number of fraction digits than the format's own",
    overlaps: "offset-inside",
  },
  {
    feature: "offset-inside",
    what: "with a time that has another zone offset than the format's own",
    overlaps: "fraction-inside",
  },
  { feature: "odd-time", what: "with a time as a string, or whose start is null or infinite" },
  { feature: "azp", labels: /another audience/, overlaps: "other-audiences" },
  { feature: "signed-pruned", labels: /^a map entry/, overlaps: "unsigned-security" },
];

interface RankedOpenInput extends OpenInput {
  /** The index in order of consequence. */
  rank: number;
  overlaps: string | undefined;
}

export interface OpenVariant<P> extends RankedOpenInput {
  feature: Feature<P>;
  variant: number;
}

/** The open input that a variant belongs to. */
export function getOpenInput(feature: Feature<never>, variant: number | undefined): RankedOpenInput {
  const { name, what } = feature;
  const label = variant === undefined ? undefined : (feature.label(createStep(name, variant)) ?? "");
  const index = NAMED_OPEN_INPUTS.findIndex(
    (row) => row.feature === name && (label === undefined ? !row.what : (row.labels?.test(label) ?? true)),
  );
  const row = NAMED_OPEN_INPUTS[index];
  return {
    id: row?.id ?? name,
    what: row?.what ?? what,
    rank: row ? index : NAMED_OPEN_INPUTS.length,
    overlaps: row?.overlaps,
  };
}

/** Every variant of the open features among `features`, except retired ones. */
export const listOpenVariants = <P>(features: readonly Feature<P>[]): OpenVariant<P>[] =>
  features
    .filter(({ open }) => open)
    .flatMap((feature) =>
      Array.from({ length: feature.variants }, (_, variant) => ({
        feature,
        variant,
        ...getOpenInput(feature, variant),
      })),
    )
    .filter(({ feature, variant }) => !feature.retiredVariants?.includes(variant));

/** The open inputs that `catalog` generates, the most consequential first. */
export function listOpenInputs(catalog: Catalog<never>): OpenInput[] {
  const variants = listOpenVariants(catalog.features)
    .filter(({ feature, variant }) => catalog.allows(createStep(feature.name, variant)))
    .sort((a, b) => a.rank - b.rank);
  return [...new Map(variants.map(({ id, what }) => [id, { id, what }])).values()];
}
