/** The RFC 8785 text of a parsed JSON value. Throws on a value that has none. */
export function canonicalize(value) {
  if (Array.isArray(value)) return `[${value.map(canonicalize).join(",")}]`;
  if (typeof value === "object" && value !== null) {
    // Joined as text, because a rebuilt object would put integer-like names first.
    const members = Object.keys(value)
      .sort()
      .map((name) => `${canonicalize(name)}:${canonicalize(value[name])}`);
    return `{${members.join(",")}}`;
  }
  // JSON.parse reads 1e400 as Infinity, which JSON.stringify would write as null.
  if (value === Infinity || value === -Infinity) throw new RangeError("number out of range");
  if (typeof value === "string" && !value.isWellFormed()) throw new RangeError("lone surrogate");
  return JSON.stringify(value);
}
