// Configured as in the Express example of jwks-rsa.
import express from "express";
import { expressjwt } from "express-jwt";
import { expressJwtSecret } from "jwks-rsa";

const { TRUSTFUZZ_ISSUER: issuer, TRUSTFUZZ_AUDIENCE: audience, TRUSTFUZZ_JWKS_URL: jwksUri, PORT } = process.env;
const secret = expressJwtSecret({ cache: true, rateLimit: true, jwksRequestsPerMinute: 5, jwksUri });

express()
  .use(expressjwt({ secret, audience, issuer, algorithms: ["RS256"] }))
  .get("/me", (request, response) => response.json(request.auth))
  .listen(PORT, "127.0.0.1");
