// trustfuzz fuzz --contract card --stream "node examples/adapters/stream.mjs"
import { createInterface } from "node:readline";
import myVerifier from "../javascript/verifier.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const { id, input, contract, now, anchors } = JSON.parse(line);
  console.log(JSON.stringify({ id, ...myVerifier(input, { contract, now, anchors }) }));
}
