import { walkJson } from "../../oracles/json/pointer.js";
import { isString, type Json } from "../../oracles/json/value.js";

/** RFC 2606. `localhost` is absent, because its ports are not the fuzzer's. */
const RESERVED_HOST = /^(?:[a-z\d_-]+\.)+(?:example|invalid|test)$|^(?:[a-z\d_-]+\.)*example\.(?:com|net|org)$/i;
/** The authority of a URL, in each spelling that a WHATWG parser accepts, or of a `did:web`. */
const AUTHORITY = /(?:\b(?:https?|wss?|ftp|file):[/\\]*|[/\\]{2})([^/\\?#\s]*)|\bdid:web:([^:/?#\s]*)/gi;
const BARE_HOST =
  /^((?:[a-z\d-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3}|localhost|\[[\da-f:]+\]|[a-z\d-]+(?=:\d+(?:\/|$)))(?::\d+)?(?:\/|$)/i;
/** Other DID methods resolve over a network. */
const REMOTE_DID = /\bdid:(?!(?:web|key|jwk|example):)[a-z\d]+:./i;

/** Whether a verifier that dereferences `text` could reach a host that is not reserved. */
export function isFetchable(text: string): boolean {
  const hosts = Array.from(text.matchAll(AUTHORITY), ([, urlHost, didHost]) => urlHost ?? didHost ?? "");
  const bareHost = BARE_HOST.exec(text.trim())?.[1];
  if (bareHost !== undefined) hosts.push(bareHost);
  return REMOTE_DID.test(text) || hosts.some((host) => !RESERVED_HOST.test(host.replace(/:\d+$/, "")));
}

/** Member names are not tested, because a URL as a name is a namespace. */
export const hasFetchableString = (value: Json): boolean =>
  walkJson(value).some(([, child]) => isString(child) && isFetchable(child));
