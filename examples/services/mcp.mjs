// The bearer middleware of the MCP SDK checks the header, the scope and the expiry. It delegates the token to a
// verifier, which is jose here. The key cache is shortened so that rotation can be tested.
import { createMcpExpressApp, requireBearerAuth } from "@modelcontextprotocol/express";
import { OAuthError, OAuthErrorCode } from "@modelcontextprotocol/server";
import { createRemoteJWKSet, jwtVerify } from "jose";

const { TRUSTFUZZ_ISSUER: issuer, TRUSTFUZZ_AUDIENCE: audience, TRUSTFUZZ_JWKS_URL, PORT } = process.env;
const keySet = createRemoteJWKSet(new URL(TRUSTFUZZ_JWKS_URL), { cacheMaxAge: 1000 });

async function verifyAccessToken(token) {
  try {
    const { payload } = await jwtVerify(token, keySet, { issuer, audience, typ: "at+jwt" });
    const scopes = payload.scope?.split(" ") ?? [];
    return { token, clientId: payload.client_id, scopes, expiresAt: payload.exp, extra: payload };
  } catch ({ message }) {
    throw new OAuthError(OAuthErrorCode.InvalidToken, message);
  }
}

createMcpExpressApp()
  .use(requireBearerAuth({ verifier: { verifyAccessToken }, requiredScopes: ["read"] }))
  .get("/me", (request, response) => response.json(request.auth.extra))
  .listen(PORT, "127.0.0.1");
