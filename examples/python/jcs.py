"""RFC 8785, the JSON Canonicalization Scheme."""

import json
import math
from decimal import Decimal


def canonicalize(value) -> bytes:
    """The canonical bytes of a value from strict_json. Raises ValueError on infinity or a lone surrogate."""
    return _serialize(value).encode("utf-8")


def _serialize(value) -> str:
    if isinstance(value, dict):
        # Section 3.2.3 sorts by UTF-16 code unit, and Python by code point.
        names = sorted(value, key=lambda name: name.encode("utf-16-be"))
        return "{" + ",".join(f"{_serialize(name)}:{_serialize(value[name])}" for name in names) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_serialize, value)) + "]"
    if isinstance(value, float):
        return _number(value)
    return json.dumps(value, ensure_ascii=False)


def _number(value: float) -> str:
    """Section 3.2.2.3: repr has the same shortest digits as ECMAScript, but lays them out differently."""
    if not math.isfinite(value):
        raise ValueError("number out of range")
    if value == 0:
        return "0"
    shortest = Decimal(repr(value)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(value) < 1e21 else "e")
