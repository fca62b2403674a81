"""These are small pieces of the sentences that the desk writes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

DIRECTING = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
"""These are Unicode's bidirectional controls: marks, embeddings, overrides and isolates."""
_JOINERS = "\u200c\u200d"  # they are part of the spelling of Persian and Indic words


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in `1 mention` or `1,200 mentions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Iterable[str], most: int = 12) -> str:
    """List different items with semicolons between, and count those past the `most`."""
    items = list(dict.fromkeys(items))
    return "; ".join(items[:most]) + f"; and {len(items) - most:,} more" * (len(items) > most)


def single_spaced(text: str) -> str:
    """Turn every run of white space, of any kind, into one space, and leave none at the ends."""
    return " ".join(text.split())


def local_time(when: str) -> str:
    """Write an ISO time by this computer's clock. Anything else, from an imported file, stays as it is."""
    with suppress(ValueError, OverflowError):
        return f"{datetime.fromisoformat(when).astimezone():%Y-%m-%d %H:%M:%S}"
    return when


def shortened(text: str, length: int) -> str:
    """Cut text to so many characters, the last of which is then an ellipsis."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def undirected(text: str, blank: str = "") -> str:
    """Put `blank` for each control that could reverse the rest of a line. Use it for showing, never for storing.

    Arabic and Hebrew letters have their own direction, so they still read from the right.
    """
    return text if text.isascii() else DIRECTING.sub(blank, text)


def printable(text: str) -> str:
    """Make one line with no control character, which could steer a terminal or break an SVG file."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else " " for c in undirected(text))
