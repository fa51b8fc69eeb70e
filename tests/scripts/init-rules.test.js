import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeStarterFiles } from "../../corpus/starter-files.ts";
import { openContract } from "../../index.ts";
import { renderInitText } from "../../reports/init-text.ts";
import { createTempDirectory } from "../support/cli.js";
import { createSampleToken } from "../support/tokens.js";

function runInit(claims, header) {
  const directory = createTempDirectory();
  const sample = join(directory, "sample");
  writeFileSync(sample, createSampleToken({ iss: "https://login.example", aud: "api", ...claims }, header));
  const files = writeStarterFiles({ sample, out: join(directory, "profile.json") });
  return { members: files.members, policy: openContract(files.profile).context.policy, text: renderInitText(files) };
}

test("writes exp and an explicit typ, and prints each other rule", () => {
  const claims = { exp: 2, scope: "read write", token_use: "access", tid: "a b", roles: ["admin"] };
  const { members, text } = runInit(claims, { typ: "pass+jwt" });
  expect(members).toMatchObject({ extends: "jwt", typ: "pass+jwt", checks: [{ type: "present", at: "/exp" }] });
  const rules = ["--scope read", "--scope write", "--require token_use=access", "--require 'tid=a b'"];
  for (const rule of [...rules, '"checks":[{"type":"contains","at":"/roles","value":"admin"}]'])
    expect(text).toContain(`  ${rule}  if it `);
});

test("writes no rule for a token without exp or an explicit typ", () => {
  const { members, text } = runInit({});
  expect(Object.keys(members)).toEqual(["extends", "sample"]);
  expect(text).not.toContain("Not written");
});

test("names the built-in profiles where they fit", () => {
  expect(runInit({ exp: 2 }, { typ: "at+jwt" }).policy).toMatchObject({ contract: "oauth-access-token", alg: "ES256" });
  expect(runInit({ exp: 2, nonce: "n-1" }).text).toMatch(/"extends":"oidc-id-token" .*\n {2}--require nonce=n-1 /);
});
