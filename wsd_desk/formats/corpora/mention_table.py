"""A table has a row a mention. Ours has the text on either side of it, and is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files import tables
from wsd_desk.files.tables import original_cell, safe_cell
from wsd_desk.formats import spans
from wsd_desk.formats.corpora import mention_texts
from wsd_desk.formats.corpora.mention_objects import read_answer
from wsd_desk.formats.corpora.mention_rows import COLUMNS, CONTEXT, Cells, PlacedRow, are_of_mentions, value
from wsd_desk.formats.identifiers import concepts_of, id_string, is_id, meaning
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.stated import KEYS, with_fields
from wsd_desk.records import AnnotatedDocument, Answer, Document, SourceLabel

_HEADER = (
    *("document", "start", "end", "spans", "term", "before", "text", "after", "outcome", "concepts", "names"),
    *("candidates", "source_type", "source_id", "curator", "how", "when", "release", "note", "score"),
    *("agreed", "answered", "finished", "scope", "split"),
)
_LISTED = re.compile(r"""\[\s*(?:(['"])[^'"]*\1\s*,?\s*)*\]""")  # as a data frame writes a list


def has_header(head: str) -> bool:
    return are_of_mentions(tables.header_columns(head.split("\n", 30)[:30], COLUMNS))


def is_in_workbook(path: Path) -> bool:
    with suppress(DeskError):
        return any(are_of_mentions(row.cells) for row in tables.rows(path, COLUMNS))
    return False


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    return annotated(cells_of(source), source)


def cells_of(source: SourceFile) -> Iterator[tuple[int, Cells]]:
    """Yield each row's cells as they are written, since offsets count the spaces, and name the other columns."""
    unread: dict[str, None] = {}
    for row in tables.rows(source.path, COLUMNS, (), source.progress, source.report):
        if row.problem:
            source.remark(BAD_RECORD, row.line, row.problem)
            continue
        written = [*row.written, *[""] * (len(row.header) - len(row.written))]
        cells = {name: written[at] for name, at in row.positions.items()}
        if len(cells) < len(row.header):
            read = set(row.positions.values())
            unread |= {
                name: None for at, name in enumerate(row.header) if at not in read and written[at].strip()
            }
        if "text" in cells and not are_of_mentions(cells):  # a sheet of texts beside that of the mentions
            cells.setdefault("abstract", cells.pop("text"))
        yield row.line, cells
    for name in filter(str.strip, unread):
        source.remark("Columns of a table of mentions that were not read", detail=name)


def annotated(table: Iterable[tuple[int, Cells]], source: SourceFile) -> Iterator[AnnotatedDocument]:
    """Yield the documents of rows. None is finished unless its rows say so, since a table may be a selection."""
    for document, rows in mention_texts.documents(table, source):
        if rows and {"outcome", "candidates"} <= rows[0].cells.keys():
            answers = tuple([answer for row in rows for answer in _decided(document, row, source)])
        else:
            answers = spans.annotated(document, [*map(_annotation, rows)], source).answers
        stated = {key: said for key in KEYS for row in rows[:1] if (said := value(row.cells, key))}
        yield with_fields(AnnotatedDocument(document, answers), stated)


def label_of(cells: Cells) -> SourceLabel:
    """A lone column headed Label may hold ids."""
    kind, identifier = value(cells, "type"), value(cells, "concept_id")
    if _LISTED.fullmatch(identifier):
        identifier = id_string(re.findall(r"""['"]([^'"]*)['"]""", identifier))
    if "concept_id" not in cells and is_id(kind):
        return SourceLabel("", kind)
    return SourceLabel(kind, re.sub(r"^(-?\d+)\.0$", r"\1", identifier))


def _annotation(row: PlacedRow) -> spans.RawAnnotation:
    curator, note = value(row.cells, "curator"), value(row.cells, "note")
    return spans.RawAnnotation(row.spans, row.quote, label_of(row.cells), row.line, curator, note)


def _decided(document: Document, row: PlacedRow, source: SourceFile) -> Iterator[Answer]:
    """Read a row of our own. Its corpus's ids hold only if they are its concepts, which may have been edited."""
    if not spans.checked(document, row.spans, row.quote, source, row.line):
        return
    mention: dict[str, Any] = {name: value(row.cells, name) for name in row.cells}
    concepts, kinds, ids = (
        concepts_of(mention.get("concept_id", "")),
        *(mention.get(n, "") for n in ("source_type", "source_id")),
    )
    mention |= {"start": row.spans[0][0], "end": row.spans[-1][1], "spans": [*map(list, row.spans)]}
    mention |= {"concepts": [*concepts], "candidates": [*concepts_of(mention["candidates"])]}
    mention["names"] = mention.get("names", "").split("|")
    with suppress(KeyError, ValueError):
        mention["score"] = float(mention["score"].replace(",", "."))
    try:
        answer = read_answer(document, mention, source.report.spans_only)
    except ValueError as error:
        source.remark(spans.BAD_SPAN, row.line, f"{document.id}: {error}")
        return
    labels = tuple(map(SourceLabel, kinds.split(";"), ids.split(";") if ";" in kinds else [ids]))
    if ids and meaning(labels) == (answer.decision.outcome, concepts):
        yield Answer(answer.mention, replace(answer.decision, sources=labels))
    else:
        yield Answer(replace(answer.mention, entity_type=kinds.partition(";")[0]), answer.decision)


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    write_rows(path, _HEADER, (_row(each, answer) for each in documents for answer in each.answers))


def write_rows(path: Path, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        writer.writerows(map(safe_cell, cells) for cells in rows)


def facts(annotated: AnnotatedDocument) -> Iterator[tuple[str, tuple[str, ...]]]:
    return ((annotated.document.id, tuple(_row(annotated, answer))) for answer in annotated.answers)


def written_facts(path: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        next(rows)
        for cells in rows:
            plain = tuple(map(original_cell, cells))
            yield plain[0], plain


def _row(annotated: AnnotatedDocument, answer: Answer) -> list[str]:
    mention, decision = answer.mention, answer.decision
    text, start, end = mention.document.text, mention.start, mention.end
    places = ";".join([f"{a} {b}" for a, b in mention.spans])
    names = "|".join(decision.names) if any(decision.names) else ""
    return [
        *(mention.document.id, str(start), str(end), places, mention.term),
        *(text[max(0, start - CONTEXT) : start], mention.text, text[end : end + CONTEXT], decision.outcome),
        *(id_string(decision.concepts), names, "|".join(mention.candidates)),
        ";".join([label.entity_type for label in decision.sources]),
        ";".join([label.identifier for label in decision.sources]),
        *(decision.curator, decision.how, decision.when, decision.release, decision.note),
        "" if decision.score is None else str(decision.score),
        *(str(decision.agreed), str(decision.answered)),
        *("true" if annotated.finished else "false", annotated.scope, annotated.split),
    ]
