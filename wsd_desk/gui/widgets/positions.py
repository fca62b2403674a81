"""The one place where a document's offsets (code points) meet Qt's positions (UTF-16 units)."""

import re
from bisect import bisect_left

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SWALLOWED = re.compile("\r(?=\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\ufdd0\ufdd1\ufffc]")


class Positions:
    """`shown` has one character for each of the text's, with a blank for any that Qt would drop or act on."""

    def __init__(self, text: str) -> None:
        self.shown = _SWALLOWED.sub("\u200b", text)
        self._offsets = [match.start() for match in _ASTRAL.finditer(text)]
        self._positions = [offset + before for before, offset in enumerate(self._offsets)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._offsets, offset)

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._positions, position)
