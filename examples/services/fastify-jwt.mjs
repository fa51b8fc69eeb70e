// Configured as in the README of @fastify/jwt, with its options for the issuer and the audience.
import fastifyJwt from "@fastify/jwt";
import fastify from "fastify";
import { trustedKey } from "./trusted-key.mjs";

const { TRUSTFUZZ_ISSUER: allowedIss, TRUSTFUZZ_AUDIENCE: allowedAud, PORT } = process.env;

await fastify()
  .register(fastifyJwt, { secret: trustedKey.secret, verify: { allowedIss, allowedAud } })
  .addHook("onRequest", (request) => request.jwtVerify())
  .get("/me", async (request) => request.user)
  .listen({ port: Number(PORT), host: "127.0.0.1" });
