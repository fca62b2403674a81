"""Web of Science saves tagged text as its "plain text file", and as `.ciw` for EndNote."""

import re

from wsd_desk.formats.citations.tagged import Tagging
from wsd_desk.formats.source import Lines

# Files that were joined have the lines that open and close a file in their middle too.
_FRAME = re.compile(r"(EF)?\ufeff*(null)?(FN .*|VR [\d.]+)?")
_FIELD = re.compile(r"\ufeff*(?!FN |VR |EF\b)([A-Z][A-Z\d])(?:\s|$)(.*)")


def _opens(line: str, record: Lines) -> bool:
    return line.startswith(("PT ", "FN ", "EF")) or record[-1][1].rstrip() == "ER"


read = Tagging("wos", _FIELD, _opens, _FRAME, end="ER").read
