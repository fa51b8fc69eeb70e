export const fromBigEndian = (bytes: Buffer): bigint => BigInt(`0x0${bytes.toString("hex")}`);

export const toBigEndian = (value: bigint, length: number): Buffer =>
  Buffer.from(value.toString(16).padStart(2 * length, "0"), "hex");
