// A service that verifies bearer JWTs, for `trustfuzz fuzz --start`. NAME is `lenient`, `strict` or a fault's name.
//   node main.js NAME PORT [OPTIONS_JSON]
import { readFileSync } from "node:fs";
import type { Config } from "./config.js";
import { CORRECT_SERVICES, FAULTS } from "./faults.js";
import { createParts } from "./parts.js";
import { createService } from "./server.js";

function exitWithError(message: string): never {
  console.error(message);
  process.exit(2);
}

const [name, port, optionsJson] = process.argv.slice(2);
const { TRUSTFUZZ_POLICY, TRUSTFUZZ_JWKS_URL } = process.env;
if (!name || !port) exitWithError("usage: node main.js NAME PORT [OPTIONS_JSON]");
if (!TRUSTFUZZ_POLICY) exitWithError("TRUSTFUZZ_POLICY must be the path of a policy file");

const fault = FAULTS.find((candidate) => candidate.name === name);
if (!fault && !CORRECT_SERVICES.includes(name))
  exitWithError(`NAME must be ${CORRECT_SERVICES.join(", ")} or the name of a fault, not ${name}`);

const config: Config = {
  policy: JSON.parse(readFileSync(TRUSTFUZZ_POLICY, "utf8")),
  options: optionsJson === undefined ? (fault?.options ?? {}) : JSON.parse(optionsJson),
  jwksUrl: TRUSTFUZZ_JWKS_URL || undefined,
  acceptsOpenInputs: name !== "strict",
};
const correct = createParts(config);
createService({ ...correct, ...fault?.override(correct, config) }).listen(Number(port), "127.0.0.1");
