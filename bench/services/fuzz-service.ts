import { join } from "node:path";
import type { Report } from "../../scorer/report/report.js";
import { type RunOptions, runFuzzer } from "../third-party/run-fuzzer.js";
import { LOOPBACK_ONLY } from "./loopback-only.js";
import type { Service } from "./service.js";

const ISSUER_PORT = 9400;
const SERVICE_PORT = 3000;

export const getServicesDirectory = (root: string): string => join(root, "examples/services");

const buildArguments = (service: Service): string[] => [
  ...["--contract", service.contract, "--alg", service.alg, "--name", service.name, "--wall-clock"],
  ...["--serve-issuer", String(ISSUER_PORT)],
  ...["--start", `export PORT=${SERVICE_PORT}; ${service.start}`],
  ...["--url", `http://127.0.0.1:${SERVICE_PORT}/me`],
  ...["--credential-header", service.credentialHeader ?? "Authorization: Bearer"],
  ...["--reject-status", service.rejectStatus.join()],
  ...(service.returnsClaims ? ["--claims-member", "/"] : []),
  ...service.flags,
];

export function fuzzService(service: Service, options: RunOptions): Report {
  const cwd = getServicesDirectory(options.root);
  return runFuzzer({ name: service.name, args: buildArguments(service), cwd, wrapper: LOOPBACK_ONLY }, options);
}
