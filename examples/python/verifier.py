"""A verifier for both contracts. It needs the `cryptography` package."""

from badge import verify_badge
from card import verify_card


def verify(input: str, contract: str, now=None, anchors=()) -> dict:
    """The answer for any text. `now` (RFC 3339) and `anchors` (base64 SPKI) are for cards only."""
    return verify_card(input, now, anchors) if contract == "card" else verify_badge(input)
