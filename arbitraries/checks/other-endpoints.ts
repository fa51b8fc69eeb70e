// A faulty verifier may fetch what `iss` names, so a near miss of a loopback URL must not name a neighbouring service.

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;
const RESERVED_HOST = /\.(example|invalid)$/;

/** What a lenient URL parser could take for the host and the port. */
const getAuthority = (text: string): string =>
  text
    .replace(/^.*?\/\//s, "")
    .replace(/[/?#].*/s, "")
    .replace(/^.*@/s, "")
    .toLowerCase();

/** Whether `url` is on loopback and `miss` could lead to another port or host, other than a reserved name. */
export function isOtherEndpoint(url: string, miss: string): boolean {
  const { hostname = "", host = "" } = URL.parse(url) ?? {};
  if (!LOOPBACK_HOST.test(hostname) || !/[/:]/.test(miss)) return false;
  const parsedHost = URL.parse(miss)?.host;
  if (parsedHost && parsedHost !== host) return !RESERVED_HOST.test(parsedHost);
  const authority = getAuthority(miss);
  return !authority.startsWith(host) || /\d/.test(authority.slice(host.length));
}
