"""Small pieces of the sentences that the desk writes."""

from contextlib import suppress
from datetime import datetime


def counted(number: int, noun: str) -> str:
    """`1 mention`, `1,200 mentions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def single_spaced(text: str) -> str:
    """Every run of white space, of any kind, as one space, and none at the ends."""
    return " ".join(text.split())


def local_time(when: str) -> str:
    """Write an ISO time by this computer's clock. Anything else, from an imported file, stays as it is."""
    with suppress(ValueError, OverflowError):
        return f"{datetime.fromisoformat(when).astimezone():%Y-%m-%d %H:%M:%S}"
    return when


def printable(text: str) -> str:
    """One line with no control character, which could steer a terminal or break an SVG file."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
