"""RFC 3339 times. datetime.fromisoformat takes other spellings too, and which ones depends on the Python version."""

import re
from datetime import datetime, timedelta
from fractions import Fraction

_DATE_TIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(\.\d{1,9})?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))", re.ASCII
)
_EPOCH = datetime(1970, 1, 1)


def parse_time(text):
    """Exact seconds since 1970, or None for anything but an RFC 3339 time."""
    match = isinstance(text, str) and _DATE_TIME.fullmatch(text)
    if not match:
        return None
    *fields, fraction, sign, offset_hours, offset_minutes = match.groups(default="0")
    try:
        local = datetime(*map(int, fields))
    except ValueError:
        return None
    offset = timedelta(hours=int(offset_hours), minutes=int(offset_minutes))
    elapsed = local - _EPOCH + (offset if sign == "-" else -offset)
    return elapsed // timedelta(seconds=1) + Fraction(fraction)
