import { Rejection, rejectUnless } from "./rejection.js";

const LOOPBACK_HOSTNAMES = new Set(["127.0.0.1", "[::1]", "localhost"]);
const FETCH_TIMEOUT_MS = 4000;

/** The only outbound request of any service, correct or faulty. It refuses other hosts, and follows no redirect. */
export async function fetchLoopbackText(location: unknown): Promise<string> {
  const url = typeof location === "string" ? URL.parse(location) : null;
  rejectUnless(
    url !== null && /^https?:$/.test(url.protocol) && LOOPBACK_HOSTNAMES.has(url.hostname),
    "the key URL is not an HTTP URL on loopback",
  );
  try {
    // A pooled connection can be closed by the server just as it is reused, which would reject a valid token.
    const headers = { connection: "close" };
    const response = await fetch(url, { headers, redirect: "error", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    const body = await response.text();
    if (response.ok) return body;
  } catch {
    throw new Rejection("the key server is unreachable");
  }
  throw new Rejection("the key server answered with an error status");
}

export async function fetchLoopbackJson(location: unknown): Promise<unknown> {
  const body = await fetchLoopbackText(location);
  try {
    return JSON.parse(body);
  } catch {
    throw new Rejection("the key server's response is not JSON");
  }
}
