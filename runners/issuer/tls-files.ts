// The certificates of an HTTPS issuer. They are kept between runs, so that a service can trust the CA before it starts.
import { generateKeyPairSync, X509Certificate } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { join, resolve } from "node:path";
import { PRIVATE_DIRECTORY_MODE, PRIVATE_FILE_MODE } from "../../corpus/private-directory.js";

export interface TlsFiles {
  /** The absolute path of the CA's certificate. */
  caFile: string;
  cert: string;
  key: string;
}

const DAY_MS = 86_400_000;
const LIFETIME_MS = 365 * DAY_MS;
/** A certificate is replaced if it could expire during a run. */
const MIN_REMAINING_MS = 30 * DAY_MS;
const KEY_ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** The CA's private key is discarded, so the CA vouches for nothing but this one certificate. */
async function createCertificates(host: string): Promise<Record<"ca" | "cert" | "key", string>> {
  await import("reflect-metadata");
  const x509 = await import("@peculiar/x509");
  const caKeys = await crypto.subtle.generateKey(KEY_ALGORITHM, false, ["sign", "verify"]);
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: KEY_ALGORITHM.namedCurve });
  const validity = { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + LIFETIME_MS) };
  const ca = await x509.X509CertificateGenerator.createSelfSigned({
    ...validity,
    name: `CN=trustfuzz issuer CA ${crypto.randomUUID()}`,
    keys: caKeys,
    signingAlgorithm: KEY_ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });
  const certificate = await x509.X509CertificateGenerator.create({
    ...validity,
    subject: "CN=trustfuzz issuer",
    issuer: ca.subject,
    publicKey: new Uint8Array(publicKey.export({ type: "spki", format: "der" })),
    signingKey: caKeys.privateKey,
    signingAlgorithm: KEY_ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]),
      await x509.AuthorityKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });
  const key = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  return { ca: `${ca.toString("pem")}\n`, cert: `${certificate.toString("pem")}\n`, key };
}

function isUsable(path: string, host: string): boolean {
  const certificate = new X509Certificate(readFileSync(path));
  const matchesHost = isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host);
  return !!matchesHost && certificate.validToDate.getTime() > Date.now() + MIN_REMAINING_MS;
}

/** Reads the files for `host` in `directory`, and first creates them if they are missing or unusable. */
export async function loadTlsFiles(directory: string, host: string): Promise<TlsFiles> {
  const paths = {
    ca: resolve(directory, "ca.pem"),
    key: join(directory, "key.pem"),
    cert: join(directory, "certificate.pem"),
  };
  if (!Object.values(paths).every(existsSync) || !isUsable(paths.cert, host)) {
    const texts = await createCertificates(host);
    mkdirSync(directory, { recursive: true, mode: PRIVATE_DIRECTORY_MODE });
    writeFileSync(join(directory, ".gitignore"), "*\n");
    for (const name of ["ca", "key", "cert"] as const)
      writeFileSync(paths[name], texts[name], { mode: PRIVATE_FILE_MODE });
  }
  return { caFile: paths.ca, cert: readFileSync(paths.cert, "utf8"), key: readFileSync(paths.key, "utf8") };
}
