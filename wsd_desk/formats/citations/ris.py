"""RIS is read as reference managers and literature databases write it."""

import re

from wsd_desk.formats.citations.tagged import Tagging
from wsd_desk.formats.source import Lines

_FIELD = re.compile(r"\ufeff?([A-Z][A-Z\d])(?:\s\s[-–]|\s[-–](?=\s|$))\s?(.*)")
_FRAME = re.compile(r"\d+\.|Record #\d+ of \d+|(Provider|Content|Database|Link to the Ovid [^:]*): ?.*")


def _opens(line: str, record: Lines) -> bool:
    field, last = _FIELD.match(line), _FIELD.match(record[-1][1])
    return bool((field and field[1] == "TY") or (last and last[1] == "ER"))


read = Tagging("ris", _FIELD, _opens, _FRAME, end="ER").read
