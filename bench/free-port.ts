import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** Below the ephemeral range, from which any outgoing connection could take the port before its server listens. */
const [MIN_PORT, MAX_PORT] = [10_000, 32_768];
const returnedPorts = new Set<number>();

/** A loopback port on which nothing listens, and which this process has not returned before. */
export async function findFreePort(): Promise<number> {
  const port = randomInt(MIN_PORT, MAX_PORT);
  const server = createServer().listen(port, "127.0.0.1");
  const isFree = await once(server, "listening").then(
    () => once(server.close(), "close"),
    () => false,
  );
  if (!isFree || returnedPorts.has(port)) return findFreePort();
  returnedPorts.add(port);
  return port;
}
