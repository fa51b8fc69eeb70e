import { expect, test } from "vitest";
import { openContract } from "../../corpus/open-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";

const hashLikeJava = (text) => [...text].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) | 0, 0);
const decodePayload = ({ credential }) => JSON.parse(Buffer.from(credential.split(".")[1], "base64url"));
const PINNED_KEYS = {};

/** Each function tells whether a verifier with that fault misreads the parsed input. */
test.for([
  [
    "compares trusted issuers by hash code",
    "badge",
    "nearly-trusted-issuer",
    (file) => file.trustedIssuers.map(hashLikeJava).includes(hashLikeJava(decodePayload(file).issuer)),
  ],
  [
    "strips quotes from revoked ids",
    "badge",
    "nearly-revoked",
    (file) => file.status.revoked.some((id) => id.replaceAll('"', "") === decodePayload(file).id),
  ],
  [
    "takes the string null for no expiry",
    "badge",
    "not-a-time",
    (file) => decodePayload(file).expirationDate === "null",
  ],
  ["takes +0000 for Z", "badge", "time-not-rfc3339", (file) => decodePayload(file).expirationDate.endsWith("+0000")],
  ["pins keys in a plain object", "card", "key-not-ed25519", (card) => card.payload.identity.public_key in PINNED_KEYS],
])("a shared row reaches a verifier that %s", ([, name, featureName, isMisread]) => {
  const contract = openContract(name);
  const misreadVariants = contract.catalog.listVariants(contract.catalog.get(featureName)).filter((variant) => {
    const { testCase } = buildCase(contract, createRecipe([{ feature: featureName, variant, picks: [] }]));
    expect(testCase.expected.accept, `variant ${variant}`).toBe(featureName === "nearly-revoked");
    return isMisread(JSON.parse(testCase.request.input));
  });
  expect(misreadVariants).not.toEqual([]);
});
