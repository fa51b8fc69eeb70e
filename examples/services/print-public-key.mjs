// Prints the trusted key as PEM, for a service that cannot read a key set.
import { createPublicKey } from "node:crypto";
import { trustedKey } from "./trusted-key.mjs";

process.stdout.write(createPublicKey({ key: trustedKey.jwk, format: "jwk" }).export({ type: "spki", format: "pem" }));
