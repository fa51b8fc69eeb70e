/**
 * Runs the command that is appended to it in a new network namespace. Its only interface is loopback, so the command
 * and its descendants can reach no other host, and every port is free.
 */
export const LOOPBACK_ONLY: readonly string[] = [
  ...["unshare", "--map-root-user", "--net"],
  ...["sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];
