"""The rows of a table of mentions are placed in their texts, which are in the table or else at hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from wsd_desk.errors import DeskError
from wsd_desk.files.tables import original_cell
from wsd_desk.formats import spans
from wsd_desk.formats.corpora.mention_rows import CONTEXT, Cells, PlacedRow, document_id, gathered, value
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.iterables import grouped
from wsd_desk.records import Document

Placed = tuple[Document, list[PlacedRow]]

_MENDED = "Documents whose offsets were counted otherwise, and mended"
_IN_ABSTRACT = "in the abstract alone"
_COUNTINGS = {
    (0, 1): "the last character as the end",
    (-1, 0): "from 1, with the last character as the end",
    (-1, -1): "from 1",
}
"""A table's offsets are mended by adding these to each start and end."""


class NeedsTexts(DeskError):
    """A table of mentions has no texts, and none of its documents is at hand."""


def placed(
    table: Iterable[tuple[int, Cells]], source: SourceFile
) -> Iterator[tuple[Document | str, list[PlacedRow]]]:
    """Yield each document with its rows. One without a text in the table is only its id."""
    groups, laid_out = gathered(table, source), []
    for (id_, text), rows in groups.items():
        if text:
            name = id_ or document_id(rows[0].cells.get("id", "")) or f"{source.stem}-{rows[0].line}"
            laid_out.append((_laid_out(name, *text, rows, source), rows))
    yield from _fitted(laid_out, source)
    yield from ((id_, rows) for (id_, text), rows in groups.items() if not text)


def documents(table: Iterable[tuple[int, Cells]], source: SourceFile) -> Iterator[Placed]:
    """Yield each document with its rows, taking the texts that the table lacks from those at hand."""
    lacking, looked_up, found = list[tuple[str, int]](), list[Placed](), False
    for document, rows in placed(table, source):
        if isinstance(document, Document):
            yield document, rows
        elif known := source.report.texts(document):
            looked_up += _shared_out(known, rows, source).items()
        else:
            lacking += [(document, row.line) for row in rows]
            continue
        found = True
    if lacking and not found:
        first = f"such as {lacking[0][0]}" if lacking[0][0] else "named in a column headed Document"
        raise NeedsTexts(
            f"{source.path}: is a table of mentions without their texts. Import it together with its documents "
            f"({first}), or into a project that has them, or add a column headed Abstract."
        )
    yield from _fitted(looked_up, source)
    for id_, line in lacking:
        source.remark(BAD_RECORD, line, f"neither the table nor the project has the text of “{id_}”")


def _laid_out(id_: str, title: str, text: str, rows: list[PlacedRow], source: SourceFile) -> Document:
    """Join a title to its abstract. A spreadsheet may have changed the line ends since the offsets were counted."""
    joined = text if title and text.startswith(title) else " ".join(filter(None, (title, text)))
    document = Document(joined, id_, len(title))
    if "\n" in joined or "\r" in joined:
        unix = joined.replace("\r\n", "\n")
        readings = (replace(document, text=each) for each in (joined, unix, unix.replace("\n", "\r\n")))
        document = min(readings, key=lambda each: _misses(each.text, rows))
    if _misses(document.text, rows):  # the table may have only a sentence of the text that its offsets count
        document = next(
            (d for d in source.report.texts(id_) if text in d.text and not _misses(d.text, rows)), document
        )
    return document


def _shared_out(
    known: Sequence[Document], rows: list[PlacedRow], source: SourceFile
) -> dict[Document, list[PlacedRow]]:
    """Give each row to its text, among those that share an id."""
    if len(known) == 1:
        return {known[0]: rows}
    pairs = []
    for row in rows:
        test = _is_in_context if value(row.cells, "before") or value(row.cells, "after") else _fits
        fitting = [each for each in known if row.spans and test(each.text, row)]
        if len(fitting) == 1:
            pairs.append((fitting[0], row))
        else:
            source.remark(spans.BAD_SPAN, row.line, f"it fits {len(fitting)} of the texts of {known[0].id}")
    return grouped(pairs)


def _fitted(documents: list[Placed], source: SourceFile) -> Iterator[Placed]:
    """Give each mention its offsets in its document. One that is known to be there needs no quote.

    Without quotes, only the table as a whole can show that it counts from the abstracts' starts.
    """
    unquoted = [(each, rows) for each, rows in documents if not any(row.quote for row in rows)]
    in_abstracts = sum(
        _misses(each.text, _moved(rows, _abstract_start(each))) for each, rows in unquoted
    ) < sum(_misses(each.text, rows) for each, rows in unquoted)
    for document, rows in documents:
        if any(row.quote for row in rows):
            rows = _recounted(document, rows, source)
        elif in_abstracts and document.title_end:
            source.remark(_MENDED, rows[0].line, _IN_ABSTRACT)
            rows = _moved(rows, _abstract_start(document))
        located = (
            row if row.spans else _located(document, row, source) for row in rows if row.spans or row.quote
        )
        yield (
            document,
            [row._replace(quote=None) if _fits(document.text, row) else row for row in located if row.spans],
        )


def _recounted(document: Document, rows: list[PlacedRow], source: SourceFile) -> list[PlacedRow]:
    """Take the first way of counting under which all of a document's quotes fit."""
    for shift in dict.fromkeys((0, _abstract_start(document))):
        for (start, end), how in {(0, 0): "", **_COUNTINGS}.items():
            if not _misses(document.text, moved := _moved(rows, shift + start, end - start)):
                if shift or how:
                    source.remark(_MENDED, rows[0].line, f"{how} {_IN_ABSTRACT * bool(shift)}".strip())
                return moved
    return rows


def _abstract_start(document: Document) -> int:
    return document.title_end + bool(document.title_end)


def _moved(rows: list[PlacedRow], by: int, longer: int = 0) -> list[PlacedRow]:
    if not (by or longer):
        return rows
    return [
        row._replace(spans=tuple((start + by, end + by + longer) for start, end in row.spans)) for row in rows
    ]


def _located(document: Document, row: PlacedRow, source: SourceFile) -> PlacedRow:
    """A mention without offsets is found by its words, if its text has them once."""
    words = (row.quote or "").strip()
    found = [
        each.span() for each in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", document.text, re.IGNORECASE)
    ]
    if len(found) == 1:
        return row._replace(spans=(found[0],))
    source.remark(
        spans.BAD_SPAN, row.line, f"it has no offsets, and {document.id} has “{words}” {len(found)} times"
    )
    return row


def _misses(text: str, rows: Iterable[PlacedRow]) -> int:
    return sum(not _fits(text, row) for row in rows if row.spans)


def _fits(text: str, row: PlacedRow) -> bool:
    """A quote may be in another case, or be the term of a plural. With none, a span should not cut a word."""
    if not spans.fits(text, row.spans, None):
        return False
    if row.quote is None:
        cuts = (text[at - 1 : at + 1] for span in row.spans for at in span if 0 < at < len(text))
        return not any(map(str.isalpha, cuts)) and all(text[a:b] == text[a:b].strip() for a, b in row.spans)
    found, quote = " ".join([text[start:end] for start, end in row.spans]).casefold(), row.quote.casefold()
    return found in (quote, quote.strip(), f"{quote}s", f"{quote}es") or _is_in_context(text, row)


def _is_in_context(text: str, row: PlacedRow) -> bool:
    """Our own rows quote the words on either side, which hold even if a spreadsheet made a date of the mention."""
    before, after = (original_cell(row.cells.get(name, "")).split() for name in ("before", "after"))
    start, end = row.spans[0][0], row.spans[-1][1]
    return bool(before or after) and (before, after) == (
        text[max(0, start - CONTEXT) : start].split(),
        text[end : end + CONTEXT].split(),
    )
