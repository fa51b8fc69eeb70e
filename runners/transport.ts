import { statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../contracts/input-error.js";
import type { Contract } from "../generators/contract.js";
import type { VerifierRequest } from "../generators/request.js";
import { CommandRunner, checkCommandSpec } from "./command-runner.js";
import { createFunctionRunner } from "./function-runner.js";
import { createEndpoint } from "./http/endpoint.js";
import { HttpRunner } from "./http/http-runner.js";
import { Server } from "./http/server.js";
import type { Issuer } from "./issuer/issuer.js";
import { LineRunner } from "./lines/line-runner.js";
import { createInitialTuning } from "./lines/tuning.js";
import { findCommandSecrets, findEnvironmentSecrets } from "./redaction/command-secrets.js";
import { findKeySecrets } from "./redaction/key-secrets.js";
import { createRedactor, type Redact } from "./redaction/redactor.js";
import type { Runner, RunnerSettings, Throttling } from "./runner.js";
import { checkIsCommand } from "./runner-flags.js";
import type { CommandSpec, ModuleSpec, RunnerSpec, StreamSpec } from "./runner-spec.js";
import { ExitTracer } from "./service/exit-tracer.js";
import { ServiceProcess } from "./service/service-process.js";
import { Supervisor } from "./supervisor.js";

/** A way to reach a verifier, with the state that its instances share. */
export interface Transport {
  redact: Redact;
  start(settings: RunnerSettings): Runner;
  throttling?: Readonly<Throttling>;
  /** Whether a module has returned a promise. */
  isAsync?(): boolean;
  /** For a server: the requests that it has answered, newest first, and the errors that no case was blamed for. */
  listAnsweredRequests?(): VerifierRequest[];
  countExcusedErrors?(): number;
  /** Resolves once the failures that follow an answer have been passed to `onLateFault`. */
  waitForLateFaults?(): Promise<void>;
  close?(): Promise<void> | void;
}

/** Throws an `InputError` if the spec is invalid. Starts no process. */
export function createTransport(
  spec: RunnerSpec,
  contract: Contract,
  timeoutMs: number,
  onNotice: (text: string) => void,
  issuer: Issuer | undefined,
): Transport {
  const keySecrets = findKeySecrets(contract);
  if ("create" in spec)
    return { redact: createRedactor(keySecrets), start: (settings) => createFunctionRunner(spec, settings) };
  if (!("url" in spec)) return createProcessTransport(spec, keySecrets);
  const endpoint = createEndpoint(spec, contract);
  checkIsCommand(spec.start ?? "");
  const service =
    spec.start === undefined
      ? undefined
      : new ServiceProcess(spec.start, endpoint.url, contract, issuer, endpoint.redact);
  const server = new Server(endpoint, timeoutMs, onNotice, service && new ExitTracer(service));
  return {
    redact: endpoint.redact,
    start: (settings) => new HttpRunner(server, settings),
    throttling: server.rateLimiter.throttling,
    listAnsweredRequests: () => server.history.listNewestFirst(),
    countExcusedErrors: () => server.excusedErrorCount,
    waitForLateFaults: () => server.lock.run("exclusive", async () => server.exitTracer?.traceLastRequests()),
    async close() {
      server.closeConnections();
      await service?.close();
    },
  };
}

function createProcessTransport(spec: ModuleSpec | StreamSpec | CommandSpec, keySecrets: string[]): Transport {
  if ("module" in spec && !statSync(spec.module, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`the module ${spec.module} does not exist, or is not a file`);
  const command = "module" in spec ? "" : "stream" in spec ? spec.stream : spec.verifier;
  checkIsCommand(command);

  const redact = createRedactor([...findCommandSecrets(command), ...findEnvironmentSecrets(), ...keySecrets]);
  const supervisor = new Supervisor(redact);
  const close = () => supervisor.close();
  if ("verifier" in spec) {
    checkCommandSpec(spec);
    return { redact, close, start: (settings) => new CommandRunner(spec, supervisor, settings) };
  }
  const lineSpec = "module" in spec ? { ...spec, module: resolve(spec.module) } : spec;
  const tuning = createInitialTuning();
  return {
    redact,
    close,
    isAsync: () => tuning.seen.promise,
    start: (settings) => new LineRunner(lineSpec, supervisor, tuning, settings),
  };
}
