"""MEDLINE's tagged text is what PubMed saves as `.nbib` or in its "PubMed" format."""

import re
from collections.abc import Iterator

from wsd_desk.formats.citations.tagged import Fields, Record
from wsd_desk.formats.source import OTHER_ABSTRACTS, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

_FIELD = re.compile(r"(?=.{4}[-–]|.{3}[-–]\s)([A-Z][A-Z\d]{1,3})\s*[-–](?:\s|$)(.*)")


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for record in _records(source):
        title = record.first("TI")
        if title in ("", "[Not Available]."):
            title = record.first("TT", "BTI") or title
        document = cited(
            record.first("PMID", "PMC", "UI") or f"{source.stem}-{record.line}",
            title,
            record.first("AB"),
            journal=record.first("TA"),
            year=record.first("DP")[:4],
        )
        if record.first("OAB"):
            source.remark(OTHER_ABSTRACTS, record.line)
        yield from source.citation(document, record.line)


def _records(source: SourceFile) -> Iterator[Record]:
    """A record opens with its id. PMC's have two, so an id opens one only after a gap or a second time."""
    fields, gap = Fields(source), False
    for number, line in source.lines():
        if field := _FIELD.match(line.lstrip("\ufeff")):
            if field[1] in ("PMID", "PMC", "UI") and (gap or field[1] in fields):
                yield from fields.finish()
            fields.add(field[1], field[2], number)
        elif line.strip():
            fields.carry_on(line, number, belongs=line[0].isspace() or not gap)
        gap = not line.strip()
    yield from fields.finish()
