"""MEDLINE's tagged text is what PubMed saves as `.nbib` or in its "PubMed" format. Ovid's has the same layout."""

import re

from wsd_desk.formats.citations.tagged import Tagging
from wsd_desk.formats.source import Lines

_FIELD = re.compile(r"\ufeff*(?=.{4}[-–]|.{3}[-–]\s)([A-Z][A-Z\d]{1,3})\s*[-–](?:\s|$)(.*)")
_IDS = ("PMID", "PMC", "UI")
_OPENERS = (*_IDS, "<", "\ufeff")
_NUMBER = re.compile(r"<\d+\.? ?>")  # Ovid numbers its records


def _opens(line: str, record: Lines) -> bool:
    """A record opens with its id. PMC's have two, so an id opens one only after a gap or a second time."""
    if not line.startswith(_OPENERS):
        return False
    if not (field := _FIELD.match(line)):
        return bool(_NUMBER.fullmatch(line.rstrip()))
    if field[1] not in _IDS:
        return False
    earlier = (found[1] for _, each in record if (found := _FIELD.match(each)))
    return not record[-1][1].strip() or field[1] in earlier


_FRAME = re.compile(rf"{_NUMBER.pattern}|Link to the Ovid [^:]*: ?.*")
read = Tagging("medline", _FIELD, _opens, _FRAME, paragraphs=False).read
