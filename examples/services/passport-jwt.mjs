// Configured as in the README of passport-jwt. The payload is the user.
import express from "express";
import passport from "passport";
import { ExtractJwt, Strategy } from "passport-jwt";
import { trustedKey } from "./trusted-key.mjs";

const { TRUSTFUZZ_ISSUER: issuer, TRUSTFUZZ_AUDIENCE: audience, PORT } = process.env;
const jwtFromRequest = ExtractJwt.fromAuthHeaderAsBearerToken();
const options = { jwtFromRequest, secretOrKey: trustedKey.secret, issuer, audience };
passport.use(new Strategy(options, (payload, done) => done(null, payload)));

express()
  .use(passport.authenticate("jwt", { session: false }))
  .get("/me", (request, response) => response.json(request.user))
  .listen(PORT, "127.0.0.1");
