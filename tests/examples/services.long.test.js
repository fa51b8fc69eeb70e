// These need `npm ci` in examples/services, `ip` from iproute2, and permission to create a network namespace.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fuzzService } from "../../bench/services/fuzz-service.ts";
import { LOOPBACK_ONLY } from "../../bench/services/loopback-only.ts";
import { SERVICES } from "../../bench/services/table.ts";
import { createTempDirectory, fromRoot, listDiagnoses } from "../support/cli.js";

const CASE_COUNT = 1000;

function collectFindings(name) {
  const service = SERVICES.find((service) => service.name === name);
  const report = fuzzService(service, { root: fromRoot(""), cases: CASE_COUNT, seed: "1", out: createTempDirectory() });
  expect(report.cases).toBe(CASE_COUNT);
  return listDiagnoses(report);
}

describe.skipIf(!existsSync(fromRoot("examples/services/node_modules")))("real services", () => {
  test("their network namespace has no interface but loopback", () => {
    const [file, ...args] = LOOPBACK_ONLY;
    const links = JSON.parse(execFileSync(file, [...args, "ip", "-json", "link", "show", "up"], { encoding: "utf8" }));
    expect(links.flatMap(({ ifname }) => ifname ?? [])).toEqual(["lo"]);
  });

  test("passport-jwt, with a shared secret, ignores crit and allows any HMAC algorithm", () => {
    expect(collectFindings("passport-jwt")).toEqual([
      "crash payload-not-an-object",
      "wrong-accept header-not-utf8",
      "wrong-accept impossible-length",
      "wrong-accept payload-not-an-object",
      "wrong-accept payload-not-utf8",
      "wrong-accept related-alg",
      "wrong-accept unknown-crit",
    ]);
  });

  test("oauth4webapi, with discovery over HTTPS, accepts padding", () => {
    expect(collectFindings("oauth4webapi")).toEqual(["wrong-accept padded-part"]);
  });
});
