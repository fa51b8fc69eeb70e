// Configured as in its README, with a required scope. The key cache is shortened so that rotation can be tested.
import express from "express";
import { auth, requiredScopes } from "express-oauth2-jwt-bearer";

const { TRUSTFUZZ_ISSUER: issuerBaseURL, TRUSTFUZZ_AUDIENCE: audience, PORT } = process.env;

express()
  .use(auth({ issuerBaseURL, audience, cacheMaxAge: 1000 }))
  .get("/me", requiredScopes("read"), (request, response) => response.json(request.auth.payload))
  .listen(PORT, "127.0.0.1");
