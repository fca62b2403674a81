"""MEDLINE's tagged text is what PubMed saves as `.nbib` or in its "PubMed" format."""

import re
from collections.abc import Iterator

from wsd_desk.formats.citations.tagged import Fields
from wsd_desk.formats.source import OTHER_ABSTRACTS, Lines, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

_FIELD = re.compile(r"\ufeff*(?=.{4}[-–]|.{3}[-–]\s)([A-Z][A-Z\d]{1,3})\s*[-–](?:\s|$)(.*)")
_IDS = ("PMID", "PMC", "UI")


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for record in filter(None, (_fields(lines, source) for lines in source.records(_opens))):
        title = record.first("TI")
        if title in ("", "[Not Available]."):
            title = record.first("TT", "BTI") or title
        document = cited(
            record.first(*_IDS) or f"{source.stem}-{record.line}",
            title,
            record.first("AB"),
            journal=record.first("TA"),
            year=record.first("DP")[:4],
        )
        if record.first("OAB"):
            source.remark(OTHER_ABSTRACTS, record.line)
        yield from source.citation(document, record.line)


def _opens(line: str, record: Lines) -> bool:
    """A record opens with its id. PMC's have two, so an id opens one only after a gap or a second time."""
    if not (field := _FIELD.match(line)) or field[1] not in _IDS:
        return False
    earlier = (found[1] for _, each in record if (found := _FIELD.match(each)))
    return not record[-1][1].strip() or field[1] in earlier


def _fields(lines: Lines, source: SourceFile) -> Fields:
    fields, gap = Fields(source), False
    for number, line in lines:
        if field := _FIELD.match(line):
            fields.add(field[1], field[2], number)
        elif line.strip():
            fields.add_continuation(line, number, belongs=line[0].isspace() or not gap)
        gap = not line.strip()
    return fields
