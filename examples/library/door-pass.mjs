import { verify } from "node:crypto";

/** A contract from shared parts: a compact JWS, three checks, and no window. */
export const doorPass = {
  extends: "compact-jws",
  name: "door-pass",
  alg: "EdDSA",
  skip: ["kid"],
  sample: { site: "north", doors: ["lab"], holder: { state: "enabled" } },
  checks: [
    { type: "equals", name: "site", at: "/site", value: "north" },
    { type: "contains", name: "door", at: "/doors", value: "lab" },
    { type: "status", name: "state", at: "/holder/state", good: ["enabled"] },
  ],
};

/** Its fault is that it takes any site whose name begins with the right one. */
export function verifyPass(token, { policy }) {
  try {
    const [header, payload, signature] = token.split(".");
    const { site, doors, holder } = JSON.parse(Buffer.from(payload, "base64url"));
    const isSigned = verify(null, `${header}.${payload}`, policy.keys[0].pem, Buffer.from(signature, "base64url"));
    return { verify: isSigned && site.startsWith("north") && doors.includes("lab") && holder.state === "enabled" };
  } catch {
    return { verify: false };
  }
}
