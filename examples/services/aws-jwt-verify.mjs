// Configured as in its README, under "Other IDPs" and "Express". The header holds the token with no scheme.
import { JwtVerifier } from "aws-jwt-verify";
import express from "express";

const { TRUSTFUZZ_ISSUER: issuer, TRUSTFUZZ_AUDIENCE: audience, TRUSTFUZZ_JWKS_URL: jwksUri, PORT } = process.env;
const verifier = JwtVerifier.create({ issuer, audience, jwksUri, scope: "read" });
await verifier.hydrate();

express()
  .get("/me", async (request, response) => {
    try {
      response.json(await verifier.verify(request.header("authorization")));
    } catch ({ message }) {
      response.status(403).json({ message });
    }
  })
  .listen(PORT, "127.0.0.1");
