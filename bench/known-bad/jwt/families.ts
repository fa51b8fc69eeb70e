import { RESERVED_NAME_FAULTS, TOKEN_SIZE_FAULTS, TRANSPORT_FAULTS } from "../badge/narrow-faults.js";
import type { Families } from "../shared/fault.js";
import { OTHER_ALGORITHM_FAULTS } from "./algorithm-faults.js";
import { MEMORY_FAULTS } from "./cache-faults.js";
import { AUDIENCE_FAULTS, ISSUER_FAULTS } from "./claim-faults.js";
import { BINDING_FAULTS, CREDENTIAL_FAULTS } from "./credential-faults.js";
import type { JwtFaults } from "./deviations.js";
import { ALGORITHM_FAULTS, CRIT_FAULTS, KEY_FAULTS } from "./header-faults.js";
import { MAC_FAULTS, SECRET_FAULTS } from "./hmac-faults.js";
import type { JwtParts } from "./jwt-parts.js";
import { COLLATION_FAULTS, KEY_BYTE_FAULTS, ROUNDING_FAULTS } from "./narrow-faults.js";
import { EDDSA_FAULTS, SIGNATURE_FAULTS } from "./signature-faults.js";
import { DECOY_FAULTS, SERIALIZATION_FAULTS, SYNTAX_FAULTS } from "./syntax-faults.js";
import { TIME_FAULTS } from "./time-faults.js";

export const JWT_FAMILIES: Families<JwtParts> = {
  Syntax: SYNTAX_FAULTS,
  SerializationOptions: SERIALIZATION_FAULTS,
  Decoys: DECOY_FAULTS,
  Algorithm: ALGORITHM_FAULTS,
  Crit: CRIT_FAULTS,
  Keys: KEY_FAULTS,
  Signature: SIGNATURE_FAULTS,
  Secrets: SECRET_FAULTS,
  MACs: MAC_FAULTS,
  "Other algorithms": OTHER_ALGORITHM_FAULTS,
  Times: TIME_FAULTS,
  Issuer: ISSUER_FAULTS,
  Audience: AUDIENCE_FAULTS,
  Memory: MEMORY_FAULTS,
  "Key bytes": KEY_BYTE_FAULTS,
  "Reserved names": RESERVED_NAME_FAULTS,
  Sizes: TOKEN_SIZE_FAULTS,
  Rounding: ROUNDING_FAULTS,
  Collation: COLLATION_FAULTS,
  Transport: TRANSPORT_FAULTS,
};

/** One for each check that `vc-jwt` takes from `jwt`. */
const INHERITED = [
  "takes-padding-in-signature",
  "takes-none",
  "ignores-crit",
  "ignores-zero-exp",
  "checks-iat-in-place-of-nbf",
  "caches-by-signature",
];

const inherited: JwtFaults = Object.fromEntries(
  Object.values(JWT_FAMILIES)
    .flatMap((faults) => Object.entries(faults))
    .filter(([name]) => INHERITED.includes(name)),
);

export const VC_JWT_FAMILIES: Families<JwtParts> = {
  Token: { ...inherited, ...EDDSA_FAULTS },
  Binding: BINDING_FAULTS,
  Credential: CREDENTIAL_FAULTS,
};
