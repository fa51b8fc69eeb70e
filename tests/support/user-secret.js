import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { base58 } from "@scure/base";
import { createTempDirectory, fromRoot } from "./cli.js";
import { createSecretFile } from "./contracts.js";

export const SECRET = "Zq7~vK2?xW9>mR4/tB8+nJ5_hD3-gL6f";

const FRAGMENT_LENGTH = 12;

function listEncodings(bytes) {
  const shifted = [0, 1, 2].map((shift) => Buffer.concat([Buffer.alloc(shift), bytes]));
  return [
    ...[bytes.toString(), encodeURIComponent(bytes.toString()), base58.encode(bytes)],
    ...[bytes.toString("hex"), bytes.toString("hex").toUpperCase(), bytes.toString("hex").replace(/../g, "$& ")],
    bytes.join(),
    ...shifted.flatMap((form) => [form.toString("base64"), form.toString("base64url")]),
  ];
}

/** A fragment of `SECRET` or of its digest that `text` holds in some encoding. */
export function findSecretFragment(text) {
  const digests = ["sha1", "sha256", "sha512"].map((name) => hash(name, SECRET, "buffer"));
  return [Buffer.from(SECRET), ...digests]
    .flatMap(listEncodings)
    .flatMap((form) => form.match(new RegExp(`.{${FRAGMENT_LENGTH}}`, "gs")))
    .find((fragment) => text.includes(fragment));
}

export const readAllFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), "utf8")}`)
    .join("\n");

/**
 * A verifier module with `faults`, which has `SECRET` as its own configuration and prints it in each answer. It records
 * all that it is given in the file `received`.
 */
export function createSecretVerifier(...faults) {
  const [secretFile, directory] = [createSecretFile(`${SECRET}\n`), createTempDirectory()];
  const [module, received] = ["verifier.mjs", "received.txt"].map((name) => join(directory, name));
  writeFileSync(
    module,
    `import { appendFileSync, readFileSync } from "node:fs";
    import { createVerifier } from ${JSON.stringify(fromRoot("dist/bench/known-bad/known-bad.js"))};
    const record = (...values) => appendFileSync(${JSON.stringify(received)}, JSON.stringify(values));
    const secret = Buffer.from(${JSON.stringify(SECRET)});
    const verify = createVerifier("jwt", ...${JSON.stringify(faults)});
    const forms = ["utf8", "hex", "base64"].map((encoding) => secret.toString(encoding));
    record(process.env, process.argv, readFileSync(process.env.TRUSTFUZZ_POLICY, "utf8"));
    export default (input, context) => {
      record(input.split(".").map((part) => Buffer.from(part, "base64url").toString()), context);
      const keys = [{ kid: "key-1", jwk: { kty: "oct", k: secret.toString("base64url") } }];
      const answer = verify(input, { ...context, policy: { ...context.policy, keys } });
      return { ...answer, message: [...forms, JSON.stringify(secret), input.slice(-200)].join(" ") };
    };`,
  );
  return { secretFile, module, received };
}
