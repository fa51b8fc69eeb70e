// node examples/adapters/server.mjs 8080
// trustfuzz fuzz --contract card --url http://127.0.0.1:8080/
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import myVerifier from "../javascript/verifier.mjs";
import { TEST_ANCHORS } from "./anchors.mjs";

const server = createServer(async (request, response) => {
  const { "trustfuzz-contract": contract, "trustfuzz-now": now } = request.headers;
  // A text decoder would drop a byte order mark, and so change the case.
  const input = String(await buffer(request).catch(() => ""));
  response.end(JSON.stringify(myVerifier(input, { contract, now, anchors: TEST_ANCHORS })));
});
server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}/`),
);
