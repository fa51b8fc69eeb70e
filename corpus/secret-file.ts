import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { USER_SECRET_JWK } from "../contracts/contract-keys.js";
import { InputError } from "../contracts/input-error.js";
import { decodeUtf8, readFileOrPipe } from "./files.js";
import type { UserKey } from "./key-file.js";

const NEWLINE = 0x0a;
/** In hex: a byte-order mark and an ASCII character, in either byte order. */
const UTF16_START = /^(fffe[0-7].00|feff00[0-7])/;
const KEY_FILE_CONTENT = /^\s*(-----BEGIN [A-Z ]+-----|\{.*"kty"\s*:)/s;

/** Text loses a byte-order mark and one final LF or CRLF. Other bytes lose only one final LF. */
function extractSecret(bytes: Buffer, path: string): Buffer {
  if (!isUtf8(bytes) && !UTF16_START.test(bytes.toString("hex", 0, 4)))
    return bytes.at(-1) === NEWLINE ? bytes.subarray(0, -1) : bytes;
  const text = decodeUtf8(bytes, path);
  if (KEY_FILE_CONTENT.test(text))
    throw new InputError(
      `${path} holds PEM or a JWK; --secret-file needs the secret's own bytes, and --key a private key`,
    );
  return Buffer.from(text.replace(/\r?\n$/, ""));
}

/** No message quotes the content, or a `path` that does not exist, since that may be the secret itself. */
export function readSecretFile(path: string): UserKey {
  if (path === "FILE" && !existsSync(path)) throw new InputError("put the path of your secret in place of FILE");
  if (!existsSync(path))
    throw new InputError("the file of --secret-file does not exist; it needs a path, not the secret itself");
  const secret = extractSecret(readFileOrPipe(path), path);
  if (secret.length === 0) throw new InputError(`${path} holds an empty secret`);
  return {
    privateKey: { ...USER_SECRET_JWK, k: secret.toString("base64url") },
    publicKey: USER_SECRET_JWK,
    kid: undefined,
    isFromKeySet: false,
  };
}
