// trustfuzz fuzz --contract card --module examples/adapters/module.mjs
import myVerifier from "../javascript/verifier.mjs";

// It may be async. A throw counts as a crash, so turn your verifier's own rejections into an answer.
export default async function (input, { contract, now, anchors }) {
  return myVerifier(input, { contract, now, anchors });
}
