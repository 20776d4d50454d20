"""Reads a date and time as a person or an LMS writes it, and never guesses."""

import re
from datetime import datetime

LONGEST = 80  # characters
# A field that the text leaves out is taken from a default, so it differs between these two.
DEFAULTS = (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 20, 1, 0))


def readings(text: str) -> set[datetime]:
    """Every time that `text` could mean, to the minute: none, one, or two for 01/02/2026.

    A date with no time means the last minute of that day. Times are on the LMS's own clock,
    so a text with a time zone has no reading.
    """
    text = " ".join(text.split())
    if len(text) > LONGEST or not re.search(r"\d{4}", text):
        return set()
    text = re.sub(r"(?i)(?<= )(\d\d?)\.(\d\d)(?= ?[ap]m$|$)", r"\1:\2", text)  # 17.00
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    return {time for day_first in orders if (time := _read(text, day_first))}


def _read(text: str, day_first: bool) -> datetime | None:
    from dateutil.parser import parse

    zones = []

    def note_zone(name: str | None, offset: int | None) -> None:
        zones.append(name is not None or offset is not None)

    try:
        one, other = (
            parse(text, default=default, dayfirst=day_first, tzinfos=note_zone)
            for default in DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    if any(zones) or one.date() != other.date():
        return None
    if one != other:
        return one.replace(hour=23, minute=59)
    return one.replace(second=0, microsecond=0)


def say(time: datetime) -> str:
    return f"{time.day} {time:%B %Y at %H:%M}"
