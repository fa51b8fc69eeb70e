import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../contracts/input-error.js";
import type { Contract } from "../../generators/contract.js";
import { createContextVariables } from "../context.js";
import type { Issuer } from "../issuer/issuer.js";
import type { Redact } from "../redaction/redactor.js";
import { findErrorLine, type RunnerError, SEARCHED_CHARS, truncateStart } from "../runner.js";
import { type Supervised, Supervisor } from "../supervisor.js";

const STARTUP_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 25;
/** How long a process that no longer listens has to exit. A wrapper such as npm exits after its child. */
const EXIT_TIMEOUT_MS = 2000;
const CONNECT_TIMEOUT_MS = 1000;

/** One run of the command. */
export interface ServiceInstance {
  supervised: Supervised;
  /** Set once the process has ended. */
  exit?: RunnerError;
}

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect(Number(port) || (protocol === "https:" ? 443 : 80), hostname.replace(/^\[|\]$/g, ""));
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return true;
  } catch (error) {
    // A full backlog delays a connection, and does not refuse it.
    return (error as Error).name === "AbortError";
  } finally {
    socket.destroy();
  }
}

/** `--start`: runs the service, and runs it again after it exits. */
export class ServiceProcess {
  private readonly supervisor: Supervisor;
  private readonly closing = new AbortController();
  private current: Promise<ServiceInstance> | undefined;

  constructor(
    private readonly command: string,
    private readonly url: URL,
    private readonly contract: Contract,
    private readonly issuer: Issuer | undefined,
    private readonly redact: Redact,
  ) {
    this.supervisor = new Supervisor(redact);
  }

  /** Resolves to an instance that is listening. Rejects with an `InputError` if the command does not give one. */
  async getInstance(): Promise<ServiceInstance> {
    this.current ??= this.launch(true);
    const { current } = this;
    const instance = await current;
    if (!instance.exit) return instance;
    if (this.current === current) this.current = this.launch(false);
    return this.getInstance();
  }

  /** Resolves to the exit of `instance`, or to undefined if it still listens. One that does neither is killed. */
  async findExit(instance: ServiceInstance): Promise<RunnerError | undefined> {
    const deadline = performance.now() + EXIT_TIMEOUT_MS;
    while (!instance.exit) {
      if (await isListening(this.url)) return instance.exit;
      if (performance.now() > deadline) await this.kill(instance, "stopped listening");
      else await Promise.race([instance.supervised.exited, sleep(POLL_INTERVAL_MS)]);
    }
    return instance.exit;
  }

  async kill(instance: ServiceInstance, description: string): Promise<void> {
    instance.supervised.kill();
    await instance.supervised.exited;
    if (instance.exit) instance.exit.message = description;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.supervisor.close();
  }

  private async launch(isFirst: boolean): Promise<ServiceInstance> {
    const { url, closing } = this;
    const deadline = performance.now() + STARTUP_TIMEOUT_MS;
    const waitForPort = async (isExpected: boolean, getFailure: () => string | undefined) => {
      while ((await isListening(url)) !== isExpected) {
        const failure = getFailure();
        if (failure) throw new InputError(failure);
        await sleep(POLL_INTERVAL_MS, undefined, { signal: closing.signal });
      }
    };
    // A killed process can hold its port for a moment.
    await waitForPort(false, () =>
      isFirst || performance.now() > deadline
        ? `something already listens at ${url.host}, so --start cannot run the service there; stop it, or leave --start out`
        : undefined,
    );
    closing.signal.throwIfAborted();
    const { instance, getOutput } = this.spawn();
    await waitForPort(true, () => {
      if (!instance.exit && performance.now() < deadline) return undefined;
      const cause = instance.exit
        ? `${instance.exit.message} before it listened at ${url.host}`
        : `did not listen at ${url.host} within ${STARTUP_TIMEOUT_MS / 1000} s`;
      const line = findErrorLine(getOutput());
      const needsTls = /\bhttps\b/i.test(line) && this.issuer && !this.issuer.caFile;
      return `the --start command ${cause}${line && `; its output ends: ${line}`}${needsTls ? "; for an HTTPS issuer, add --issuer-tls" : ""}`;
    });
    return instance;
  }

  private spawn(): { instance: ServiceInstance; getOutput(): string } {
    const { context } = this.contract;
    const { keySetUrl, caFile } = this.issuer ?? {};
    const variables = {
      TRUSTFUZZ_ISSUER: context.policy.issuer,
      TRUSTFUZZ_AUDIENCE: context.policy.audience,
      TRUSTFUZZ_JWKS_URL: keySetUrl,
      ...(caFile && { TRUSTFUZZ_CA_FILE: caFile, NODE_EXTRA_CA_CERTS: caFile }),
    };
    const supervised = this.supervisor.start((directory) => ({
      file: "/bin/sh",
      args: ["-c", this.command],
      variables: { ...createContextVariables(context, directory), ...variables },
      channelKind: "stdout",
    }));
    let stdout = "";
    supervised.output.setEncoding("utf8").on("data", (text: string) => {
      stdout = (stdout + text).slice(-SEARCHED_CHARS);
    });
    const getOutput = () => supervised.stderr().trim() || truncateStart(this.redact(stdout));
    const instance: ServiceInstance = { supervised };
    supervised.exited.then(({ description }) => {
      instance.exit = { kind: "crash", message: description, stderr: getOutput(), cost: "restart", endsService: true };
    });
    return { instance, getOutput };
  }
}
