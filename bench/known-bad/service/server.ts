import { createServer, type Server } from "node:http";
import type { Parts } from "./parts.js";
import { Rejection } from "./rejection.js";
import { sendJson } from "./response.js";

/** Leaves room for the longest decided input, 64 KiB, in each of two headers. */
const MAX_HEADER_BYTES = 256 * 1024;

export function createService(parts: Parts): Server {
  // With a keep-alive timeout, the server could close a connection just as the client reuses it.
  return createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0 }, async (request, response) => {
    try {
      const credentials = await parts.readCredentials(request);
      response.once("finish", () => parts.logRequest?.(credentials));
      sendJson(response, 200, { claims: await parts.authenticateRequest(credentials, parts) });
    } catch (error) {
      if (error instanceof Rejection) parts.sendRejection(response, error);
      else parts.sendServerError(response, error);
    }
  });
}
