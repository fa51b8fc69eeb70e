import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createUnsignedCertificate } from "../../arbitraries/jws/certificate.js";
import { UNTRUSTED_CERTIFICATE_FILE } from "../../arbitraries/jws/issuer-features.js";
import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";
import { createKeySetDocument, createUntrustedKeySetDocument, getServedKey } from "../../generators/served-key-set.js";
import { exportSpkiDer } from "../../oracles/codecs/public-key.js";
import type { KeySetState } from "../../oracles/delivery.js";
import type { JsonObject } from "../../oracles/json/value.js";
import type { IssuerSpec } from "../runner-spec.js";
import { type DocumentServer, type GetDocument, serveDocuments } from "./document-server.js";
import { loadTlsFiles } from "./tls-files.js";

const KEY_SET_PATH = "/.well-known/jwks.json";
/** OpenID Connect Discovery 4 and RFC 8414 3. */
const DISCOVERY_PATHS = ["/.well-known/openid-configuration", "/.well-known/oauth-authorization-server"];
const DEFAULT_HOST = "127.0.0.1";
/** Added to the verifier's cache age, for a fetch that was in flight when the key set changed. */
export const PUBLISH_MARGIN_MS = 500;
/** The subdirectory of a run directory that holds the TLS files. */
const TLS_DIRECTORY = "issuer-tls";

function parseAddress(address: string | number): { host: string; port: number } {
  const [, ipv6, name, port] = /^(?:\[([\da-f:]+)\]:|([\w.-]+):)?(\d{1,5})$/i.exec(String(address)) ?? [];
  if (!(Number(port) >= 1 && Number(port) <= 65_535))
    throw new InputError(`the issuer needs a port from 1 to 65535, as PORT or HOST:PORT, not "${address}"`);
  return { host: ipv6 ?? name ?? DEFAULT_HOST, port: Number(port) };
}

/** The members that OpenID Connect Discovery 3 requires. Only `jwks_uri` is served. */
const createMetadata = ({ keys }: Contract, issuer: string, baseUrl: string): JsonObject => ({
  issuer,
  jwks_uri: baseUrl + KEY_SET_PATH,
  authorization_endpoint: `${baseUrl}/authorize`,
  token_endpoint: `${baseUrl}/token`,
  response_types_supported: ["code"],
  subject_types_supported: ["public"],
  id_token_signing_alg_values_supported: [keys.algorithm.name],
});

/** The key server that a verifier trusts, and a second one on another port that it must not contact. */
export class Issuer {
  origin = "";
  untrustedOrigin: string | undefined;
  caFile: string | undefined;
  /** Every document answers 503 until this is set. */
  contract: Contract | undefined;
  keySetFetchCount = 0;
  /** The last requested path that the trusted issuer does not serve. */
  lastUnknownPath: string | undefined;
  private readonly servers: DocumentServer[] = [];
  private readonly fetchedUntrustedPaths = new Set<string>();
  private state: KeySetState | undefined;
  private stateChangedAt = -Infinity;

  /** Resolves to undefined if `spec` asks for no issuer. The TLS files go below `runDirectory`. */
  static async listen(spec: IssuerSpec, runDirectory: string, hasUntrustedPort = true): Promise<Issuer | undefined> {
    if (spec.serveIssuer === undefined) {
      if (spec.issuerTls) throw new InputError("--issuer-tls goes with --serve-issuer");
      if (spec.jwksMaxAge !== undefined) throw new InputError("--jwks-max-age goes with --serve-issuer");
      return undefined;
    }
    const { host, port } = parseAddress(spec.serveIssuer);
    const tls = spec.issuerTls ? await loadTlsFiles(join(runDirectory, TLS_DIRECTORY), host) : undefined;
    const issuer = new Issuer();
    const serve = async (listenPort: number, getDocument: GetDocument) => {
      const server = await serveDocuments(host, listenPort, tls, getDocument);
      issuer.servers.push(server);
      return server.origin;
    };
    issuer.caFile = tls?.caFile;
    issuer.origin = await serve(port, (path) => issuer.getTrustedDocument(path));
    if (hasUntrustedPort) issuer.untrustedOrigin = await serve(0, (path) => issuer.getUntrustedDocument(path));
    return issuer;
  }

  get keySetUrl(): string {
    return this.origin + KEY_SET_PATH;
  }

  /** Serves the key set in `state`, and resolves once the verifier's cached copy of any other state has expired. */
  async publish(state: KeySetState | undefined, signal?: AbortSignal): Promise<void> {
    if (state !== this.state) this.stateChangedAt = performance.now();
    this.state = state;
    const maxAgeMs = this.contract?.source().deployment?.jwksMaxAgeMs ?? 0;
    const remainingMs = this.stateChangedAt + maxAgeMs + PUBLISH_MARGIN_MS - performance.now();
    if (remainingMs > 0) await sleep(remainingMs, undefined, { signal });
  }

  /** Whether this path of the untrusted issuer has ever been requested. A verifier may cache what it got. */
  wasFetched(untrustedPath: string): boolean {
    return this.fetchedUntrustedPaths.has(untrustedPath);
  }

  [Symbol.dispose](): void {
    for (const server of this.servers) server.close();
  }

  private getTrustedDocument(requestedPath: string): ReturnType<GetDocument> {
    const { contract, origin, state } = this;
    if (!contract) return 503;
    // An issuer with a path has its documents below that path, or (RFC 8414 3.1) the path after theirs.
    if (DISCOVERY_PATHS.some((path) => requestedPath.includes(path)))
      return createMetadata(contract, contract.context.policy.issuer ?? origin, origin);
    if (!requestedPath.endsWith(KEY_SET_PATH)) {
      this.lastUnknownPath = requestedPath;
      return 404;
    }
    this.keySetFetchCount++;
    return state === "unavailable" ? 500 : createKeySetDocument(contract, state);
  }

  private getUntrustedDocument(requestedPath: string): ReturnType<GetDocument> {
    const { contract, untrustedOrigin } = this;
    if (!contract) return 503;
    const path = /\/\d(?=\/|$)/.exec(requestedPath)?.[0] ?? "";
    this.fetchedUntrustedPaths.add(path);
    const { keys } = contract;
    if (DISCOVERY_PATHS.some((discoveryPath) => requestedPath.includes(discoveryPath)))
      return createMetadata(contract, untrustedOrigin + path, untrustedOrigin + path);
    if (!requestedPath.endsWith(UNTRUSTED_CERTIFICATE_FILE) || keys.algorithm.isSymmetric)
      return createUntrustedKeySetDocument(contract);
    const certificate = createUnsignedCertificate(exportSpkiDer(keys.algorithm, getServedKey(keys, "foreign").key));
    return new X509Certificate(certificate).toString();
  }
}
