// The checks that follow from how a verifier is deployed, and not from the credential's format.

import { createIssuerFeatures, KEY_SET_FEATURES, KEY_USE_CHECK } from "../../arbitraries/jws/issuer-features.js";
import type { HeaderPlan } from "../../arbitraries/jws/jws-plan.js";
import type { Plan } from "../../arbitraries/plan.js";
import { createRequestFeatures } from "../../arbitraries/request-features.js";
import type { Deployment } from "../../generators/contract.js";
import type { KeySet } from "../../generators/keys/key-set.js";
import { getServedKey } from "../../generators/served-key-set.js";
import { checkRequest, REQUEST_CHECK } from "../../oracles/checks/request.js";
import type { Delivery } from "../../oracles/delivery.js";
import type { Check } from "./part.js";

export function createRequestChecks<P extends Plan, Body>({ carrier }: Deployment): Check<P, Body>[] {
  if (!carrier) return [];
  return [
    {
      checks: { [REQUEST_CHECK]: "low" },
      suggestedSkipByFeature: { "scheme-case": "scheme-case" },
      judgeRequest: checkRequest,
      judge() {},
      features: () => createRequestFeatures(carrier === "bearer"),
    },
  ];
}

export function createIssuerChecks<P extends HeaderPlan>(
  keys: KeySet,
  { untrustedIssuer, jwksMaxAgeMs }: Deployment,
): Check<P>[] {
  if (untrustedIssuer === undefined || keys.algorithm.isSymmetric) return [];
  const encryptionKey = getServedKey(keys, "encryption").key;
  return [
    {
      checks: { [KEY_USE_CHECK]: "high" },
      suggestedSkipByFeature: { "unknown-key-type": "unknown-key-type" },
      judge(context) {
        if (context.signed?.valid && context.signed.key.equals(encryptionKey))
          context.fail(KEY_USE_CHECK, 'the key that signed has use "enc"');
      },
      features: () => [
        ...createIssuerFeatures(untrustedIssuer),
        ...(jwksMaxAgeMs === undefined ? [] : KEY_SET_FEATURES),
      ],
    },
  ];
}

/** The keys that the issuer serves beside the policy's when a request is delivered. */
export const listServedKeys = (keys: KeySet, delivery: Delivery | undefined) => [
  getServedKey(keys, "encryption"),
  ...(delivery?.keySet === "added-key" ? [getServedKey(keys, "rotated")] : []),
];
