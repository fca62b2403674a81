"""RIS is read as reference managers and literature databases write it."""

import re

from wsd_desk.formats.citations.tagged import Tagging
from wsd_desk.formats.source import Lines

_FIELD = re.compile(r"\ufeff?(PMC?ID|[A-Z][A-Z\d])(?:\s\s[-–]|(?:\s|(?<=PMID))[-–](?=\s|$))\s?(.*)")
_FRAME = re.compile(r"\d+\.|Record #\d+ of \d+|(Provider|Content|Database|Link to the Ovid [^:]*): ?.*")


def _opens(line: str, record: Lines) -> bool:
    last = record[-1][1]
    return bool(
        (line.startswith(("TY", "\ufeffTY")) and _FIELD.match(line))
        or (last[:2] == "ER" and _FIELD.match(last))
    )


read = Tagging("ris", _FIELD, _opens, _FRAME, end="ER").read
