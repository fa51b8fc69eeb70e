import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { withRunFlags } from "../../corpus/stored-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { listProbes } from "../../scorer/triage/probes.ts";
import { createTempDirectory, runCli, start } from "../support/cli.js";
import { findFreePort } from "./support.js";

async function startIssuer(...flags) {
  const port = await findFreePort();
  const running = start(["issuer", "--port", port, ...flags]);
  await once(running.child.stdout, "data");
  return { port, running };
}

test("`issuer` serves both discovery documents and the key set that `policy --jwks` prints, and stops at SIGINT", async () => {
  const { port, running } = await startIssuer("--alg", "RS256");
  const origin = `http://127.0.0.1:${port}`;
  for (const name of ["openid-configuration", "oauth-authorization-server"]) {
    const metadata = await (await fetch(`${origin}/.well-known/${name}`)).json();
    expect(metadata).toMatchObject({ issuer: origin, jwks_uri: `${origin}/.well-known/jwks.json` });
  }
  const keySet = await (await fetch(`${origin}/.well-known/jwks.json`)).json();
  expect(keySet).toEqual(
    JSON.parse((await runCli(["policy", "--contract", "jwt", "--alg", "RS256", "--jwks"])).stdout),
  );
  expect(keySet.keys.filter(({ use }) => use === "enc")).toHaveLength(1);
  expect(keySet.keys.filter(({ d }) => d)).toEqual([]);
  expect((await fetch(`${origin}/token`)).status).toBe(404);

  const busy = await runCli(["issuer", "--port", port]);
  expect(busy).toMatchObject({
    code: 2,
    stderr: `trustfuzz: cannot serve the issuer on 127.0.0.1:${port}: the port is in use\n`,
  });
  running.child.kill("SIGINT");
  expect((await running.done).code).toBe(0);
});

test("with TLS it keeps its CA between runs, and it never serves a secret", async () => {
  const out = createTempDirectory();
  const readCa = () => readFileSync(join(out, "issuer-tls/ca.pem"), "utf8");
  await startIssuer("--issuer-tls", "--out", out);
  const ca = readCa();
  const { port } = await startIssuer("--issuer-tls", "--out", out, "--alg", "HS256");
  const [response] = await once(get(`https://127.0.0.1:${port}/.well-known/jwks.json`, { ca }), "response");
  expect(await json(response)).toEqual({ keys: [] });
});

test.for(["http://127.0.0.1:9400", "https://localhost:8443/realms/a", "http://[::1]:9400/"])(
  "no iss derived from %s names another port or host, other than a reserved name or the second issuer",
  (issuer) => {
    const untrustedIssuer = "http://127.0.0.1:50000";
    const contract = withRunFlags(openContract("jwt", { issuer, alg: "EdDSA" }), {
      wallClock: false,
      deployment: { untrustedIssuer },
    });
    const probes = listProbes(contract.catalog).filter(({ feature }) => /iss/.test(feature));
    const values = probes.flatMap(
      ({ step }) =>
        JSON.parse(contract.extractPayload(buildCase(contract, createRecipe([step])).signed.input)).iss ?? [],
    );
    const hosts = values.flatMap((iss) => URL.parse(String(iss))?.host || []);
    expect(hosts.length).toBeGreaterThan(25);
    const allowed = [issuer, untrustedIssuer].map((url) => new URL(url).host);
    expect(hosts.filter((host) => !allowed.includes(host) && !/\.(example|invalid)$/.test(host))).toEqual([]);
  },
);
