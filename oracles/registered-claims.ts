/** From the IANA registry of JWT claims. A library may give any of them a meaning. */
export const REGISTERED_CLAIMS: ReadonlySet<string> = new Set(
  `iss sub aud exp nbf iat jti name given_name family_name middle_name nickname preferred_username profile picture website
  email email_verified gender birthdate zoneinfo locale phone_number phone_number_verified address updated_at azp nonce
  auth_time at_hash c_hash s_hash acr amr sub_jwk cnf orig dest mky events toe txn rph sid vot vtm attest origid act scope
  client_id may_act jcard at_use_nbr div opt vc vp sph ace_profile cnonce exi roles groups entitlements token_introspection
  eat_nonce ueid sueids oemid hwmodel hwversion oemboot dbgstat location eat_profile submods uptime bootcount bootseed dloas
  swname swversion manifests measurements measres intuse sig_val_claims authorization_details verified_claims place_of_birth
  nationalities salutation title msisdn also_known_as htm htu ath atc sub_id rcd rcdi crn msgi _claim_names _claim_sources
  _sd _sd_alg sd_hash vct status status_list ttl jwks metadata constraints crit ref delegation logo_uri alg kid typ`.split(
    /\s+/,
  ),
);
