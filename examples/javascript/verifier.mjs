// trustfuzz fuzz --contract card --module examples/javascript/verifier.mjs
import verifyBadge from "./badge.mjs";
import verifyCard from "./card.mjs";

export default function verify(input, { contract, now, anchors }) {
  return contract === "card" ? verifyCard(input, { now, anchors }) : verifyBadge(input);
}
