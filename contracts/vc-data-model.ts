/** The W3C Verifiable Credentials Data Model's own terms. */
export const BASE_TYPE = "VerifiableCredential";
export const BASE_CONTEXT = "https://www.w3.org/2018/credentials/v1";
export const CONTEXT_V2 = "https://www.w3.org/ns/credentials/v2";
