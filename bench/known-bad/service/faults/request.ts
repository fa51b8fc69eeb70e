import { defineFamily, type Fault } from "../fault.js";

/** Answers 200 with no claims if `isAnonymous` holds for the first credential, which may be absent. */
const allowAnonymous =
  (isAnonymous: (credential: string | undefined) => boolean): Fault["override"] =>
  (correct) => ({
    authenticateRequest: async (credentials, parts) =>
      isAnonymous(credentials[0]) ? {} : correct.authenticateRequest(credentials, parts),
  });

export const REQUEST_FAULTS = defineFamily("request", {}, [
  {
    name: "request-header-optional",
    description: "Authenticates only requests that have an Authorization header",
    override: allowAnonymous((credential) => credential === undefined),
  },
  {
    name: "request-empty-token",
    description: "Skips verification if no token follows the scheme",
    override: allowAnonymous((credential) => credential === "Bearer"),
  },
  {
    name: "request-undefined-token",
    description: "Treats the token undefined as a guest",
    override: allowAnonymous((credential) => credential === "Bearer undefined"),
  },
  {
    name: "request-any-scheme",
    description: "Takes the second word of the header, whatever the scheme",
    override: () => ({ extractToken: (credential) => credential.replace(/^\S+ +|.*/, "") }),
  },
  {
    name: "request-scheme-optional",
    description: "Removes the scheme if there is one, so a bare token passes",
    override: () => ({ extractToken: (credential) => credential.replace(/^Bearer +/i, "") }),
  },
  {
    name: "request-case-sensitive-scheme",
    description: "Recognises Bearer and bearer, but not BEARER",
    kind: "wrong-reject",
    override: () => ({ extractToken: (credential) => /^[Bb]earer +(.+)$/.exec(credential)?.[1] ?? "" }),
  },
  {
    name: "request-cookie-optional",
    description: "Authenticates only requests that have the session cookie",
    settings: { credential: { source: "cookie", name: "session" } },
    override: allowAnonymous((credential) => credential === undefined),
  },
  {
    name: "request-custom-header-null",
    description: "Treats null in X-Token as a guest",
    settings: { credential: { source: "header", name: "X-Token" } },
    override: allowAnonymous((credential) => credential === "null"),
  },
  {
    name: "request-member-optional",
    description: "Authenticates only requests whose body has the token member",
    settings: { credential: { source: "member", name: "token" } },
    override: allowAnonymous((credential) => credential === undefined),
  },
]);
