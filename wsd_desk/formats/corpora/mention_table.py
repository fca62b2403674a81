"""A table has a row a mention. Ours has the text on either side of it, and is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files import tables
from wsd_desk.files.tables import original_cell, safe_cell
from wsd_desk.formats import spans
from wsd_desk.formats.corpora import mention_texts
from wsd_desk.formats.corpora.mention_objects import read_answer
from wsd_desk.formats.corpora.mention_rows import (
    COLUMNS,
    CONTEXT,
    Cells,
    PlacedRow,
    are_of_mentions,
    holds_ids,
    unlisted,
    value,
)
from wsd_desk.formats.identifiers import concepts_of, id_string, is_id, meaning
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.stated import KEYS, with_fields
from wsd_desk.records import AnnotatedDocument, Answer, Document, SourceLabel

UNREAD_COLUMNS = "Columns of a table of mentions that were not read"

_HEADER = (
    *("document", "start", "end", "spans", "term", "before", "text", "after", "outcome", "concepts", "names"),
    *("candidates", "source_type", "source_id", "curator", "how", "when", "release", "note", "score"),
    *("agreed", "answered", "finished", "scope", "split"),
)
_SAMPLE = 30  # rows


def has_header(head: str) -> bool:
    lines = head.split("\n", _SAMPLE)[:_SAMPLE]
    if not (columns := tables.header_columns(lines, COLUMNS)):
        return False
    return are_of_mentions(columns) or _are_mentions(tables.first_rows(lines, COLUMNS))


def is_in_workbook(path: Path) -> bool:
    with suppress(DeskError):
        return _are_mentions(tables.rows(path, COLUMNS))
    return False


def _are_mentions(rows: Iterable[tables.Row]) -> bool:
    return any(are_of_mentions(positions) for _, positions in _with_positions(rows))


def _with_positions(rows: Iterable[tables.Row]) -> Iterator[tuple[tables.Row, Mapping[str, int]]]:
    """Give each row the places of its columns. That of concepts is known by its ids, whatever its heading."""
    for _, sheet in groupby(rows, lambda row: row.header):
        top = list(islice(sheet, _SAMPLE))
        positions = dict(top[0].positions)
        free = (at for at in range(len(top[0].header)) if at not in positions.values())
        choices = [
            positions.get("concept_id"),
            *free,
            positions.get("id") if "document" in positions else None,
        ]
        found = next((at for at in choices if at is not None and _has_ids(top, at)), None)
        if found is not None and "outcome" not in positions and _marks_places(top):
            positions = {name: at for name, at in positions.items() if at != found} | {"concept_id": found}
        yield from ((row, positions) for row in chain(top, sheet))


def _marks_places(rows: Sequence[tables.Row]) -> bool:
    """Ids beside whole texts alone are their subject headings."""
    if not rows[0].cells.keys().isdisjoint(("start", "span", "mention", "term")):
        return True
    return all(0 < len(row.cells.get("text", "")) < CONTEXT for row in rows)


def _has_ids(rows: Iterable[tables.Row], at: int) -> bool:
    cells = [cell for row in rows for cell in row.written[at : at + 1] if cell.strip()]
    return 2 * sum(map(holds_ids, cells)) > len(cells)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    return annotated(cells_of(source), source)


def cells_of(source: SourceFile) -> Iterator[tuple[int, Cells]]:
    """Yield each row's cells as they are written, since offsets count the spaces, and name the other columns."""
    unread: dict[str, None] = {}
    for row, positions in _with_positions(
        tables.rows(source.path, COLUMNS, (), source.progress, source.report)
    ):
        if row.problem:
            source.remark(BAD_RECORD, row.line, row.problem)
            continue
        written = [*row.written, *[""] * (len(row.header) - len(row.written))]
        cells = {name: written[at] for name, at in positions.items()}
        if len(cells) < len(row.header):
            read = set(positions.values())
            unread |= {
                name: None for at, name in enumerate(row.header) if at not in read and written[at].strip()
            }
        if "text" in cells and not are_of_mentions(cells):  # a sheet of texts beside that of the mentions
            cells.setdefault("abstract", cells.pop("text"))
        yield row.line, cells
    source.remark_on_names(UNREAD_COLUMNS, unread)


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
    kind, identifier = value(cells, "type"), unlisted(value(cells, "concept_id"))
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
