// Discovery and validateJwtAccessToken, with their default options. They require an HTTPS issuer.
import { serve } from "@hono/node-server";
import { discoveryRequest, processDiscoveryResponse, validateJwtAccessToken } from "oauth4webapi";

const { TRUSTFUZZ_ISSUER, TRUSTFUZZ_AUDIENCE, PORT } = process.env;
const issuer = new URL(TRUSTFUZZ_ISSUER);
const authorizationServer = await processDiscoveryResponse(issuer, await discoveryRequest(issuer));

async function handleRequest(request) {
  try {
    return Response.json(await validateJwtAccessToken(authorizationServer, request, TRUSTFUZZ_AUDIENCE));
  } catch ({ message }) {
    return Response.json({ message }, { status: 401 });
  }
}

serve({ fetch: handleRequest, port: Number(PORT), hostname: "127.0.0.1" });
