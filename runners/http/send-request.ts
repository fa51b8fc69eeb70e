import * as http from "node:http";
import * as https from "node:https";
import { TLSSocket } from "node:tls";
import {
  createTimeoutFailure,
  MAX_OUTPUT_CHARS,
  type Outcome,
  type RunnerError,
  TOO_MUCH_OUTPUT,
  truncateRedacted,
} from "../runner.js";
import { startTimeout } from "../timeout.js";
import { getBodyText } from "./body-text.js";
import type { Endpoint } from "./endpoint.js";
import type { Payload } from "./placement.js";
import { isRedirect, REQUEST_TIMEOUT, TOO_LARGE } from "./response-reader.js";

export const SERVICE_UNAVAILABLE = 503;
/** These statuses describe the server or a proxy, not the request. */
const UNAVAILABLE = [REQUEST_TIMEOUT, 502, SERVICE_UNAVAILABLE, 504];

/** An outcome with HTTP-specific details of an error. */
export type HttpOutcome = Outcome & {
  status?: number;
  retryAfterMs?: number | undefined;
  /**
   * For a connection error: it was never established, or it was a keep-alive connection that the server may have closed
   * as idle.
   */
  connection?: "not-made" | "reused" | undefined;
};

export interface ExchangeOptions {
  /** `false` opens a new connection for the request. */
  agent: http.Agent | false;
  timeoutMs: number;
  /** Aborts the request and rejects the promise. */
  signal: AbortSignal;
}

export const getHttpClient = (url: URL): typeof http | typeof https => (url.protocol === "https:" ? https : http);

/** Sends one request and reads its response. Redirects are never followed. */
export function sendHttpRequest(
  endpoint: Endpoint,
  { headers, body }: Payload,
  { agent, timeoutMs, signal }: ExchangeOptions,
): Promise<HttpOutcome> {
  const { url, method, redact } = endpoint;
  return new Promise((resolve, reject) => {
    const request = getHttpClient(url).request(url, {
      method,
      headers,
      agent,
      signal,
      maxHeaderSize: MAX_OUTPUT_CHARS,
    });
    const finish = (outcome: HttpOutcome) => {
      cancelTimeout();
      if (signal.aborted) reject(signal.reason);
      else resolve(outcome);
    };
    const abortRequest = (error: RunnerError, connection?: HttpOutcome["connection"]) => {
      finish({ error, connection });
      request.destroy();
    };
    const onError = ({ code, message }: NodeJS.ErrnoException) => {
      if (code === "HPE_HEADER_OVERFLOW") return abortRequest(TOO_MUCH_OUTPUT);
      abortRequest(
        { kind: "crash", message: describeConnectionError(request, code ?? redact(message)), cost: "restart" },
        isConnected ? (request.reusedSocket ? "reused" : undefined) : "not-made",
      );
    };
    const cancelTimeout = startTimeout(timeoutMs, () =>
      abortRequest(createTimeoutFailure(timeoutMs), isConnected ? undefined : "not-made"),
    );

    let isConnected = false;
    request.on("socket", (socket) => {
      isConnected = request.reusedSocket;
      if (!isConnected)
        socket.once(socket instanceof TLSSocket ? "secureConnect" : "connect", () => {
          isConnected = true;
        });
    });
    request.on("response", (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", onError);
      response.on("data", (chunk: string) => {
        text += chunk;
        if (text.length > MAX_OUTPUT_CHARS) abortRequest(TOO_MUCH_OUTPUT);
      });
      response.on("end", () => finish(parseResponse(endpoint, response, text)));
    });
    request.on("error", onError).end(body);
  });
}

function describeConnectionError({ socket }: http.ClientRequest, code: string): string {
  if (socket instanceof TLSSocket && code === String(socket.authorizationError))
    return `sent a TLS certificate that failed verification (${code}); to trust a private CA or a self-signed certificate, set NODE_EXTRA_CA_CERTS to its PEM file`;
  if (code === "EPROTO" || code.startsWith("ERR_SSL_"))
    return `failed the TLS handshake (${code}); check that this port serves https and needs no client certificate`;
  return `could not be reached or hung up (${code})`;
}

function parseResponse(
  { read, redact }: Endpoint,
  { statusCode: status = 0, headers }: http.IncomingMessage,
  body: string,
): HttpOutcome {
  const answer = read(status, body, headers["www-authenticate"]);
  if (typeof answer !== "string") return { answer };
  if (TOO_LARGE.includes(status)) return { leftOut: `the server refused the request as too large (status ${status})` };

  const isCompressed = (headers["content-encoding"] ?? "identity") !== "identity";
  let what = truncateRedacted(getBodyText(body), redact) || "no body";
  if (isCompressed) what = "a compressed body, although it was asked for none";
  if (isRedirect(status)) what = "a redirect, which is not followed";
  const error: RunnerError = {
    kind: status >= 500 ? "crash" : "bad-answer",
    message: `sent status ${status} with ${what}${answer && `; ${answer}`}`,
    ...(UNAVAILABLE.includes(status) && { cost: "restart" }),
  };
  return { error, status, retryAfterMs: parseRetryAfter(headers) };
}

/** RFC 9110 section 10.2.3 allows seconds or a date. A date is measured against the server's own clock. */
function parseRetryAfter({ "retry-after": retryAfter = "", date = "" }: http.IncomingHttpHeaders): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - (Date.parse(date) || Date.now());
  return ms > 0 ? ms : undefined;
}
