import type { ServerResponse } from "node:http";
import type { Rejection } from "./rejection.js";

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const json = JSON.stringify(body);
  response.writeHead(status, { "Content-Type": "application/json" }).end(json);
}

export function sendRejection(response: ServerResponse, { status, code, message }: Rejection): void {
  response.setHeader("WWW-Authenticate", `Bearer error="${code}", error_description="${message}"`);
  sendJson(response, status, { error: code, error_description: message });
}

export function sendServerError(response: ServerResponse, error: unknown): void {
  console.error(error);
  sendJson(response, 500, { error: "server_error" });
}
