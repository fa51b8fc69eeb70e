"""JSON without the liberties that Python's parser takes."""

import json


def parse_object(source):
    """The object that a text or its UTF-8 bytes spell, or None. Every number is a float, as RFC 8785 reads it."""
    try:
        # Given bytes, json.loads would also take UTF-16 and UTF-32.
        text = source.decode("utf-8") if isinstance(source, bytes) else source
        value = json.loads(text, parse_int=float, parse_constant=_refuse_constant, object_pairs_hook=_unique_members)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def member(value, *path):
    """The value at a path of member names, or None if the path leads nowhere."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def _unique_members(pairs):
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("duplicate member")
    return members
