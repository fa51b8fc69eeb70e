const DATE_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Nanoseconds since 1970 as a bigint, or undefined for anything but an RFC 3339 time. */
export function parseTime(text) {
  const match = typeof text === "string" && DATE_TIME.exec(text);
  if (!match) return undefined;
  const [, local, fraction = "", offset] = match;
  // Date rolls February 30 and hour 24 forward, so a real time is one that survives the round trip.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  return BigInt(Date.parse(local + offset)) * 1_000_000n + BigInt(fraction.padEnd(9, "0"));
}
