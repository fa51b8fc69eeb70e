import type { Feature } from "../arbitraries/feature.js";

/** `replacement` is the contract's own feature for the same inputs, if it has one. */
type Omission = readonly [reason: string, replacement?: string];

const RARE_SIGNATURE: Omission = ["Chosen nonces give these bytes with no search", "signature-odd-r"];

/** Every shared feature that a contract leaves out although it has the feature's part. A test holds the list to that. */
export const OMITTED_FEATURES = {
  card: {
    "signature-edge-byte": RARE_SIGNATURE,
    "time-retyped": ["One rule covers each member that a stage reads", "payload-member-retyped"],
    "other-trusted-key": ["The other anchor, ca-test-1, has no published private key"],
    "key-misnamed": ["The signature must verify under the declared key, so this is decided", "other-anchor-signs"],
    "trusted-key-named-elsewhere": ["ca_key_id is unsigned", "anchor-named-elsewhere"],
    "near-trusted-key": ["near-anchor and small-order-key each select one of its rows", "near-anchor"],
    "forged-with-odd-key": ["An unreadable key fails the key stage under any signer", "key-not-ed25519"],
    "forged-with-misleading-member": ["The signature object is unsigned", "signature-object-misleads"],
    "unsigned-member-changed": ["Only the signature object is unsigned", "odd-signature-object"],
    "differs-from-sample": ["The skeleton, and no sample, says what is decided", "unknown-signed-member"],
    "signed-other-message": ["The RFC 8785 bytes are signed with no prefix or digest", "signed-other-bytes"],
  },
  badge: {
    "signature-edge-byte": RARE_SIGNATURE,
    "other-trusted-key": ["The keys come with the case, not with the policy", "more-keys"],
    "kid-misleads": ["Checks 4 and 7 decide every kid", "unknown-fragment"],
    "key-hint": ["jwk, jku and x5c are open, and x5u is unlisted", "odd-header"],
    "unknown-crit": ["crit is open", "odd-header"],
    "odd-header": ["Any string is a valid typ, and cty is an unknown member", "odd-header"],
    "alg-missing": ["Check 4 has one rule for alg and kid", "header-member-missing"],
    "alg-retyped": ["Check 4 has one rule for alg and kid", "header-member-retyped"],
    "white-space-round-token": ["Any white space in the token fails check 4", "white-space-in-token"],
    "huge-token": ["A case is decided up to 64 KiB, not 8 KiB", "part-size"],
    "long-part": ["A case is decided up to 64 KiB, not 8 KiB", "part-size"],
    "odd-value": ["The contract does not list a lone surrogate or 1e400, so neither is generated"],
    "duplicate-member": ["A duplicate is open if either value is valid, not only the last", "duplicate-member"],
    "loose-time": ["A date alone, no zone and February 30 fail check 5", "loose-time"],
    "loose-time-outside": ["A time outside RFC 3339 fails check 5, before the window", "time-not-rfc3339"],
    "not-a-time": ["The same strings fail check 5, before the window", "not-a-time"],
    "time-retyped": ["It fails check 5, and a null expirationDate is open", "not-a-time"],
  },
  "oauth-access-token": {
    "no-typ": ["A rule requires typ", "typ-missing"],
    "bound-absent": ["A rule requires exp", "exp-missing"],
  },
  "oidc-id-token": { "bound-absent": ["A rule requires exp", "exp-missing"] },
  "a2a-card": {
    "empty-value": ["The readings differ on empty values, so they are open until one is set", "signed-spec"],
    "forged-with-misleading-member": ["The algorithm and the key are named in the JWS header", "unknown-alg-forged"],
    "unsigned-member-changed": ["Only `signatures` is unsigned", "item-not-an-object"],
    "differs-from-sample": ["The messages of A2A 1.0, and no sample, say what is decided"],
  },
  "eddsa-jcs-2022": { "unsigned-member-changed": ["Only an appended context is unsigned", "odd-proof"] },
} satisfies Record<string, Record<string, Omission>>;

/** `shared` less the contract's omissions. A special case of an omitted feature becomes one of its replacement. */
export function omitFeatures<P>(
  contractName: keyof typeof OMITTED_FEATURES,
  shared: readonly Feature<P>[],
): Feature<P>[] {
  const omissions: Record<string, Omission | undefined> = OMITTED_FEATURES[contractName];
  return shared
    .filter(({ name }) => !omissions[name])
    .map((feature) => ({
      ...feature,
      specialCaseOf: (step) =>
        feature
          .specialCaseOf(step)
          .map((general) => ({ ...general, feature: omissions[general.feature]?.[1] ?? general.feature }))
          .filter((general) => general.feature !== feature.name),
    }));
}
