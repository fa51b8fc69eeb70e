import { createApacheLauncher, createHaproxyLauncher, createNodeLauncher, type Service } from "./service.js";

const TOKEN = { contract: "jwt", alg: "RS256" };
const HMAC_TOKEN = { contract: "jwt", alg: "HS256" };
const ACCESS_TOKEN = { contract: "oauth-access-token", alg: "RS256" };

/** For a service that may cache its results. With no leeway, a short run sends a token again after its expiry. */
const EXPIRY_PROBE = ["--leeway", "0s"];

export const SERVICES: readonly Service[] = [
  { name: "express-jwt", ...TOKEN, ...createNodeLauncher("express-jwt.mjs"), rejectStatus: [401], flags: [] },
  { name: "passport-jwt", ...HMAC_TOKEN, ...createNodeLauncher("passport-jwt.mjs"), rejectStatus: [401], flags: [] },
  {
    name: "express-oauth2-jwt-bearer",
    ...TOKEN,
    ...createNodeLauncher("express-oauth2-jwt-bearer.mjs"),
    rejectStatus: [400, 401, 403],
    flags: ["--scope", "read", "--require", "exp", "--jwks-max-age", "1s"],
  },
  {
    name: "@fastify/jwt",
    ...HMAC_TOKEN,
    ...createNodeLauncher("fastify-jwt.mjs"),
    rejectStatus: [400, 401],
    flags: [],
  },
  { name: "hono", ...TOKEN, ...createNodeLauncher("hono.mjs"), rejectStatus: [401], flags: ["--jwks-max-age", "0s"] },
  {
    name: "aws-jwt-verify",
    ...TOKEN,
    ...createNodeLauncher("aws-jwt-verify.mjs"),
    credentialHeader: "Authorization",
    rejectStatus: [403],
    flags: ["--issuer-tls", "--scope", "read"],
  },
  {
    name: "oauth4webapi",
    ...ACCESS_TOKEN,
    ...createNodeLauncher("oauth4webapi.mjs"),
    rejectStatus: [401],
    flags: ["--issuer-tls"],
  },
  {
    name: "@modelcontextprotocol/express",
    ...ACCESS_TOKEN,
    ...createNodeLauncher("mcp.mjs"),
    rejectStatus: [401, 403],
    flags: ["--scope", "read", "--jwks-max-age", "1s"],
  },
  {
    name: "haproxy",
    ...TOKEN,
    ...createHaproxyLauncher("haproxy.cfg"),
    rejectStatus: [403],
    flags: ["--require", "exp", "--skip", "kid,nbf"],
  },
  {
    name: "mod_auth_openidc",
    ...TOKEN,
    ...createApacheLauncher("mod-auth-openidc.conf", "libapache2-mod-auth-openidc"),
    rejectStatus: [401],
    flags: ["--issuer-tls", ...EXPIRY_PROBE],
  },
  {
    name: "mod_oauth2",
    ...TOKEN,
    ...createApacheLauncher("mod-oauth2.conf", "libapache2-mod-oauth2"),
    rejectStatus: [401],
    flags: EXPIRY_PROBE,
  },
];
