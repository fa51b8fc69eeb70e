// Key file formats that are not read directly, with the command that converts each.
import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { quote } from "shlex";
import { InputError } from "../contracts/input-error.js";
import { decodeUtf8, readFileOrPipe } from "./files.js";

type KeyType = "private" | "public";

const OUTPUT_FILE = "converted.pem";
const DER_SEQUENCE_TAG = 0x30;
/** RFC 7292 4, in hex: a SEQUENCE of any length whose first element is the version, 3. */
const PKCS12_HEADER = /^30(80|81..|82.{4}|83.{6})020103/;
const OPENSSH_PRIVATE_KEY = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]*)/;
const OPENSSH_PUBLIC_KEY = /^(ssh-ed25519|ecdsa-sha2-nistp256) AAAA/;

/** `buildCommand` gets the input path, quoted for a shell. A pipe cannot be read twice, so it gets a placeholder. */
function createConversionError(path: string, format: string, buildCommand: (input: string) => string): InputError {
  const command = buildCommand(statSync(path).isFile() ? quote(path) : "FILE");
  return new InputError(`${path} is ${format}; convert it with: ${command}`);
}

/** The traditional encoding omits the algorithm identifier that restricts the key to PSS. */
export const createRsaPssError = (path: string): InputError =>
  createConversionError(
    path,
    "an RSA-PSS key, whose restriction to PSS a JWK cannot express",
    (input) => `openssl rsa -in ${input} -traditional -outform DER | openssl rsa -inform DER -out ${OUTPUT_FILE}`,
  );

function checkBinaryFormat(bytes: Buffer, path: string, keyType: KeyType): void {
  if (bytes[0] !== DER_SEQUENCE_TAG || isUtf8(bytes)) return;
  if (PKCS12_HEADER.test(bytes.toString("hex", 0, 8))) {
    const selection = keyType === "private" ? "-nocerts -nodes" : "-clcerts -nokeys";
    throw createConversionError(
      path,
      "a PKCS #12 archive",
      (input) => `openssl pkcs12 -in ${input} ${selection} -out ${OUTPUT_FILE}`,
    );
  }
  throw createConversionError(
    path,
    "binary DER",
    (input) => `openssl pkey ${keyType === "public" ? "-pubin " : ""}-inform DER -in ${input} -out ${OUTPUT_FILE}`,
  );
}

function checkTextFormat(text: string, path: string, keyType: KeyType): void {
  const [, privateBody] = OPENSSH_PRIVATE_KEY.exec(text) ?? [];
  const isOpenSsh = privateBody !== undefined || (keyType === "public" && OPENSSH_PUBLIC_KEY.test(text));
  if (isOpenSsh && (privateBody ? Buffer.from(privateBody, "base64") : text).includes("ssh-ed25519")) {
    const alternative =
      keyType === "private"
        ? `generate a new key with: openssl genpkey -algorithm ed25519 -out ${OUTPUT_FILE}`
        : "the last 32 bytes of its base64 field are the raw key, which can be given in hex";
    throw new InputError(
      `${path} is an Ed25519 key in OpenSSH format, which openssl and ssh-keygen 9.2 cannot convert; ${alternative}`,
    );
  }
  if (isOpenSsh) {
    throw createConversionError(path, "in OpenSSH format", (input) =>
      keyType === "private"
        ? `install -m 600 ${input} ${OUTPUT_FILE} && ssh-keygen -p -N '' -m PKCS8 -f ${OUTPUT_FILE}`
        : `ssh-keygen -e -m PKCS8 -f ${input} > ${OUTPUT_FILE}`,
    );
  }
  if (/BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(text))
    throw createConversionError(path, "encrypted", (input) => `openssl pkey -in ${input} -out ${OUTPUT_FILE}`);
}

/** Returns the trimmed text of a key file or pipe. Throws if its format must be converted first. */
export function readKeyText(path: string, keyType: KeyType): string {
  const bytes = readFileOrPipe(path);
  checkBinaryFormat(bytes, path, keyType);
  const text = decodeUtf8(bytes, path).trim();
  checkTextFormat(text, path, keyType);
  return text;
}
