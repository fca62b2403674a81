"""RIS is read as reference managers and literature databases write it."""

import re
from collections.abc import Iterator

from wsd_desk.formats.citations.markup import without_tags
from wsd_desk.formats.citations.tagged import Fields
from wsd_desk.formats.source import Lines, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

_FIELD = re.compile(r"\ufeff?([A-Z][A-Z\d])(?:\s\s[-–]|\s[-–](?=\s|$))\s?(.*)")
_NAMED_PMID = re.compile(r"(?:PMID:? *|MEDLINE:|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)(\d{1,9})\b")
_PMID = re.compile(r"([1-9]\d{0,8})(?: |$)")
_COUNTER = re.compile(r"\d+\.")  # Ovid numbers its records


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for record in filter(None, (_fields(lines, source) for lines in source.records(_opens))):
        document = cited(
            _pmid(record) or record.first("DO") or f"{source.stem}-{record.line}",
            without_tags(record.first("TI", "T1", "CT", "BT")),
            without_tags(record.first("AB", "N2")),
            journal=record.first("JA", "J2", "JO", "JF", "T2"),
            year=record.first("PY", "Y1", "DA")[:4],
            doi=record.first("DO"),
        )
        yield from source.citation(document, record.line)


def _pmid(record: Fields) -> str:
    """`AN` is the number in whichever database the record came from, so it counts only for NLM's."""
    origin = f"{record.first('DB')} {record.first('DP')}".lower()
    tags = ["PM"]
    if "embase" in origin:
        tags.append("C5")
    elif re.search("nlm|pubmed|medline", origin):
        tags += ["AN", "ID"] if "ovid" in origin else ["AN"]
    found = [_PMID.match(record.first(tag)) for tag in tags]
    found += [_NAMED_PMID.search(record.first(tag)) for tag in ("AN", "UR", "L2", "M2", "U2", "N1")]
    return next((pmid[1] for pmid in found if pmid), "")


def _opens(line: str, record: Lines) -> bool:
    field, last = _FIELD.match(line), _FIELD.match(record[-1][1])
    return bool((field and field[1] == "TY") or (last and last[1] == "ER"))


def _fields(lines: Lines, source: SourceFile) -> Fields:
    fields = Fields(source)
    for number, line in lines:
        if (field := _FIELD.match(line)) and field[1] != "ER":
            fields.add(field[1], field[2], number)
        elif not field and line.strip() and ("TY" in fields or not _COUNTER.fullmatch(line.strip())):
            fields.add_continuation(line, number)
    return fields
