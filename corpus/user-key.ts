import { InputError } from "../contracts/input-error.js";
import { isString, type Json } from "../oracles/json/value.js";
import { readPrivateKey, type UserKey } from "./key-file.js";
import { readSecretFile } from "./secret-file.js";

type KeySettings = Partial<Record<"key" | "secretFile" | "kid", Json | undefined>>;

/** Reads the private key or the HMAC secret that the settings name. Undefined if they name neither. */
export function readUserKey({ key, secretFile, kid }: KeySettings): UserKey | undefined {
  if (isString(key) && isString(secretFile)) throw new InputError("give --key or --secret-file, not both");
  if (isString(secretFile)) return readSecretFile(secretFile);
  return isString(key) ? readPrivateKey(key, isString(kid) ? kid : undefined) : undefined;
}
