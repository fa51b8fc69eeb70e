"""UTA Agent Trust Card v2: four independent stages."""

import base64
import re

from ed25519 import is_valid_signature
from jcs import canonicalize
from rfc3339 import parse_time
from strict_json import member, parse_object

# RFC 8410: an Ed25519 SPKI is twelve fixed bytes and then the key.
_SPKI_BASE64 = re.compile(r"MCowBQYDK2VwAyEA([A-Za-z0-9+/]{43}=)")
_SIGNATURE_HEX = re.compile(r"[0-9a-f]{128}")


def verify_card(text: str, now: str, anchors) -> dict:
    card = parse_object(text)
    declared_key = member(card, "payload", "identity", "public_key")
    passed = {
        "signature_verification": _is_signed_by(card, declared_key),
        "trust_anchor_key_selection": declared_key in anchors,
        "expiry_check": _is_current(member(card, "payload", "metadata"), parse_time(now)),
        "status_check": member(card, "status") == "active",
    }
    return {
        "verify": all(passed.values()),
        "stages": {stage: "pass" if ok else "fail" for stage, ok in passed.items()},
    }


def _is_signed_by(card, declared_key) -> bool:
    spki = _fullmatch(_SPKI_BASE64, declared_key)
    signature = _fullmatch(_SIGNATURE_HEX, member(card, "signature", "value"))
    if not spki or not signature:
        return False
    try:
        message = canonicalize({name: value for name, value in card.items() if name != "signature"})
    except (ValueError, RecursionError):
        return False
    return is_valid_signature(base64.b64decode(spki[1]), bytes.fromhex(signature[0]), message)


def _is_current(metadata, clock) -> bool:
    issued = parse_time(member(metadata, "issued_at"))
    expires = parse_time(member(metadata, "expires_at"))
    return None not in (issued, clock, expires) and issued <= clock < expires


def _fullmatch(pattern, value):
    return pattern.fullmatch(value) if isinstance(value, str) else None
