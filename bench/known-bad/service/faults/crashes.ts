import type { ServerResponse } from "node:http";
import { defineFamily } from "../fault.js";
import type { JsonObject } from "../json.js";
import type { Parts } from "../parts.js";
import { sendJson } from "../response.js";

/** Turns an unexpected error into an unhandled promise rejection, which ends the process. */
function rethrowError(_response: ServerResponse, error: unknown): never {
  throw error;
}

/** Returns the unverified claims of `credential`, or undefined if it holds no token. */
function decodeClaims(parts: Parts, credential = ""): JsonObject | undefined {
  try {
    return parts.decodeToken(parts.extractToken(credential)).claims;
  } catch {
    return undefined;
  }
}

const EXIT_FAULTS = defineFamily("process-exit", {}, [
  {
    name: "exit-on-malformed-header",
    description: "Parses the header outside its error handler, and exits before answering if that is not JSON",
    kind: "crash",
    override: (correct) => ({
      decodeToken: (text) => {
        const [header = "", ...otherSegments] = text.split(".");
        if (otherSegments.length === 2) JSON.parse(Buffer.from(header, "base64url").toString());
        return correct.decodeToken(text);
      },
      sendServerError: rethrowError,
    }),
  },
  {
    name: "exit-on-non-string-alg",
    description: "Calls a string method on alg, and exits before answering if that is missing or of another type",
    kind: "crash",
    override: (correct) => ({
      isValidAlgorithm: (alg) => (alg as string).toLowerCase() !== "none" && correct.isValidAlgorithm(alg),
      sendServerError: rethrowError,
    }),
  },
  {
    name: "exit-after-rejecting",
    description: "Logs the unverified iss after answering, and exits if that is missing or not a string",
    kind: "crash",
    override: (correct) => ({
      logRequest: ([credential]) => {
        const claims = decodeClaims(correct, credential);
        if (claims) (claims.iss as string).toLowerCase();
      },
    }),
  },
  {
    name: "exit-after-accepting",
    description: "Logs aud 20 ms after answering, and exits if that is an array that holds the audience",
    kind: "crash",
    override: (correct) => ({
      logRequest: ([credential]) => {
        const claims = decodeClaims(correct, credential);
        if (claims && correct.hasValidAudience(claims)) setTimeout(() => (claims.aud as string).toLowerCase(), 20);
      },
    }),
  },
]);

const sendGatewayError = (response: ServerResponse): void => sendJson(response, 500, { message: "Internal error" });

const SERVER_ERROR_FAULTS = defineFamily("server-error", {}, [
  {
    name: "gateway-rejects-with-500",
    description: "Answers every rejection with 500 and one body",
    kind: "crash",
    override: () => ({ sendRejection: sendGatewayError }),
  },
  {
    name: "gateway-500-with-request-id",
    description: "Answers every rejection with 500, and a body that has a new request id",
    kind: "crash",
    override: () => ({
      sendRejection: (response) => sendJson(response, 500, { message: "Internal error", id: crypto.randomUUID() }),
    }),
  },
  {
    name: "gateway-ignores-audience",
    description: "Ignores aud, behind a gateway whose 500 is listed as a rejection",
    settings: { extraFlags: ["--reject-status", "500"] },
    override: () => ({ hasValidAudience: () => true, sendRejection: sendGatewayError }),
  },
  {
    name: "missing-header-500",
    description: "Dereferences an absent Authorization header, and answers 500",
    kind: "crash",
    override: (correct) => ({
      authenticateRequest: (credentials, parts) =>
        correct.authenticateRequest([(credentials[0] as string).trim(), ...credentials.slice(1)], parts),
    }),
  },
]);

export const CRASH_FAULTS = [...EXIT_FAULTS, ...SERVER_ERROR_FAULTS];
