import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { InputError } from "../../contracts/input-error.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { TlsFiles } from "./tls-files.js";

/** Returns a JSON document, a text, or a status without a body. */
export type GetDocument = (path: string) => JsonObject | string | number;

export interface DocumentServer {
  origin: string;
  close(): void;
}

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: "the port is in use",
  EACCES: "this user may not listen on that port",
  EADDRNOTAVAIL: "this machine has no such address",
  ENOTFOUND: "the host name does not resolve",
};

/** Serves documents over HTTP, or with `tls` over HTTPS. Port 0 stands for any free port. */
export async function serveDocuments(
  host: string,
  port: number,
  tls: TlsFiles | undefined,
  getDocument: GetDocument,
): Promise<DocumentServer> {
  const respond: http.RequestListener = (request, response) => {
    const document = getDocument(request.url?.split("?")[0] ?? "");
    if (typeof document === "number") return response.writeHead(document).end();
    const isText = typeof document === "string";
    response.setHeader("Content-Type", isText ? "application/pem-certificate-chain" : "application/json");
    response.end(isText ? document : JSON.stringify(document));
  };
  const server = tls ? https.createServer({ cert: tls.cert, key: tls.key }, respond) : http.createServer(respond);
  const urlHost = isIPv6(host) ? `[${host}]` : host;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new InputError(`cannot serve the issuer on ${urlHost}:${port}: ${LISTEN_ERRORS[code] ?? message}`);
  }
  return {
    origin: new URL(`${tls ? "https" : "http"}://${urlHost}:${(server.address() as AddressInfo).port}`).origin,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
