// Configured as in the documentation of the JWK middleware, which fetches the key set for every request.
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { jwk } from "hono/jwk";

const { TRUSTFUZZ_ISSUER: iss, TRUSTFUZZ_AUDIENCE: aud, TRUSTFUZZ_JWKS_URL, PORT } = process.env;

const app = new Hono()
  .use(jwk({ jwks_uri: TRUSTFUZZ_JWKS_URL, alg: ["RS256"], verification: { iss, aud } }))
  .get("/me", (context) => context.json(context.get("jwtPayload")));

serve({ fetch: app.fetch, port: Number(PORT), hostname: "127.0.0.1" });
