"""A table with a row a mention is read here. Its texts are in the table, or else in the project that imports it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from wsd_desk.errors import DeskError
from wsd_desk.files.tables import heading_key, original_cell
from wsd_desk.formats import spans
from wsd_desk.formats.citations.spellings import MENTION_COLUMNS
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.stated import KEYS
from wsd_desk.iterables import grouped
from wsd_desk.records import Document, Span

Cells = dict[str, str]
_OURS = "id before after outcome names candidates source_type source_id how when release agreed answered"
COLUMNS = MENTION_COLUMNS | dict.fromkeys((*_OURS.split(), *KEYS), ())
CONTEXT = 80
"""Our own table has so many characters on either side of a mention."""

_WHOLE_NUMBER = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+|(\d{1,18})(?:[.,]0+)?")
_PIECE = r"[(\[]?\s*\d{1,9}\s*[-–:, ]\s*\d{1,9}\s*[)\]]?"
_PIECES = re.compile(rf"\[?{_PIECE}(?:\s*;\s*{_PIECE})*\]?")
_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "null"})
_LABELLED = ("concept_id", "mention", "term")
_PROSE = 40  # characters, above which a cell is no mention and no id
_COUNTINGS = {
    (0, 1): "the last character as the end",
    (-1, 0): "from 1, with the last character as the end",
    (-1, -1): "from 1",
}
"""A table's offsets are mended by adding these to each start and end."""


class NeedsTexts(DeskError):
    """A table of mentions has no texts, and none of its documents is at hand."""


class Row(NamedTuple):
    """A row has its mention's place and quote. One that has neither only brings a text."""

    line: int
    spans: tuple[Span, ...]
    quote: str | None
    cells: Cells


def are_of_mentions(columns: Collection[str]) -> bool:
    """Tell whether a table with these columns has a row a mention."""

    def has(*names: str) -> bool:
        return any(name in columns for name in names)

    if has("span") or (has("start") and has("end", "length")):
        return has("type", *_LABELLED) or (has("text") and not has("title", "abstract"))
    return (
        has("concept_id")
        and has("mention", "term", "text")
        and has("document", "abstract", "sentence", "text")
        and len(columns) > 2
    )


@lru_cache(maxsize=256)
def named(keys: tuple[str, ...]) -> dict[str, str]:
    """Find the columns among a JSON object's keys, each by the best of its headings."""
    spelled = {heading_key(key): key for key in keys}
    found = {
        column: [spelled[key] for key in map(heading_key, (column, *headings)) if key in spelled]
        for column, headings in COLUMNS.items()
    }
    return {column: each[0] for column, each in found.items() if each}


def is_row(record: Mapping[str, Any]) -> bool:
    """Tell whether a JSON object is one mention, and not a document or a part of one."""
    columns = {} if "mentions" in record else named(tuple(record))
    if "start" in columns:
        return are_of_mentions(columns) and not columns.keys().isdisjoint(("document", "type", *_LABELLED))
    return (
        "span" not in columns
        and "concept_id" in columns
        and not columns.keys().isdisjoint(("mention", "term"))
    )


def as_cells(record: Mapping[str, Any]) -> Cells:
    """Return a JSON object as a row."""
    return {
        name: "" if record[key] is None else str(record[key]) for name, key in named(tuple(record)).items()
    }


def placed(
    table: Iterable[tuple[int, Cells]], source: SourceFile
) -> Iterator[tuple[Document | str, list[Row]]]:
    """Yield each document with its rows, wherever they stand. One without a text in the table is only its id."""
    same: dict[str, str] = {}  # a text is held once, though each of its rows repeats it
    rows = [
        (line, {name: same.setdefault(cell, cell) for name, cell in cells.items()}) for line, cells in table
    ]
    whole = _column_of_texts([cells for _, cells in rows])
    texts: dict[str, tuple[str, str]] = {}  # the latest title and text of each id
    groups: dict[tuple[str, tuple[str, str] | None], list[Row]] = {}
    id_ = ""
    for line, cells in rows:
        own = _text(cells, whole)
        named = "" if whole == "document" else cells.get("document", "" if whole else cells.get("id", ""))
        if named.strip() or own:  # else the cells are merged with those above
            id_ = _id(named)
        if own:
            texts[id_] = own
        try:
            row = _row(line, cells, whole)
        except ValueError as error:
            source.remark(spans.BAD_SPAN, line, str(error))
            row = Row(line, (), None, cells)
        groups.setdefault((id_, texts.get(id_)), []).append(row)
    for id_ in [id_ for id_, text in groups if not text and id_ in texts]:  # whose text came after them
        groups[id_, texts[id_]][:0] = groups.pop((id_, None))
    for (id_, text), members in groups.items():
        if not text:
            yield id_, members
            continue
        name = id_ or _id(members[0].cells.get("id", "")) or f"{source.stem}-{members[0].line}"
        yield _laid_out(name, *text, members, source)


def documents(table: Iterable[tuple[int, Cells]], source: SourceFile) -> Iterator[tuple[Document, list[Row]]]:
    """Yield each document with its rows, taking the texts that the table lacks from those at hand."""
    lacking, found = list[tuple[str, int]](), False
    for document, rows in placed(table, source):
        if isinstance(document, Document):
            yield document, rows
        elif known := source.report.texts(document):
            for each, own in _shared_out(known, rows, source).items():
                yield each, _fitted(each, own, source)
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
    for id_, line in lacking:
        source.remark(BAD_RECORD, line, f"neither the table nor the project has the text of “{id_}”")


def _column_of_texts(rows: Sequence[Cells]) -> str:
    """A column headed Text or Document may hold whole texts, which are longer than their mentions."""
    for name in ("abstract", "text", "document", "sentence"):
        filled = [cells for cells in rows if cells.get(name, "").strip()]
        if filled and (
            name in ("abstract", "sentence") or 2 * sum(_is_whole(name, c) for c in filled) > len(filled)
        ):
            return name
    return "title" if any(cells.get("title") and "before" not in cells for cells in rows) else ""


def _is_whole(name: str, cells: Cells) -> bool:
    cell, quote = cells[name].strip(), (cells.get("mention") or cells.get("term") or "").strip()
    if "before" in cells or (name == "document" and " " not in cell):
        return False
    try:
        places = _spans(cells)
    except ValueError:
        places = ()
    if name == "document":
        return (
            bool(quote := quote or cells.get("text", "").strip()) and quote in cell and len(cell) > _PROSE / 2
        )
    if places:
        return (len(cell) > places[-1][1] - places[0][0] + 1 and len(cell) + 1 >= places[-1][1]) or len(
            cell
        ) > 2 * _PROSE
    return len(cell) > (len(quote) + 2 if quote else _PROSE)


def _text(cells: Cells, whole: str) -> tuple[str, str] | None:
    title, text = (cells.get(name, "") for name in ("title" * bool(whole), whole * (whole != "title")))
    title, text = ("" if each.strip() in _MISSING or each.isspace() else each for each in (title, text))
    return (title, text) if title or text else None


def _id(cell: str) -> str:
    cell = re.sub(r"(?i)^PMID:? ?(?=\d)", "", original_cell(cell.strip()))
    number = _WHOLE_NUMBER.fullmatch(cell)
    return (
        (number[1] or re.sub(r"\D", "", cell)) if number and not re.fullmatch(r"\d+\.\d{3}", cell) else cell
    )


def _offset(cell: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(cell.strip())):
        raise ValueError(f"“{cell[:40]}” is not an offset")
    return int(number[1] or re.sub(r"\D", "", number[0]))


def _spans(cells: Cells) -> tuple[Span, ...]:
    start, end, length, span = (value(cells, name) for name in ("start", "end", "length", "span"))
    if span and (";" in span or not start):
        if not _PIECES.fullmatch(span):
            raise ValueError(f"“{span[:40]}” is not a span")
        ends = [int(each) for each in re.findall(r"\d+", span)]
        return tuple(sorted(zip(ends[::2], ends[1::2], strict=True)))
    if not (start or end):
        return ()
    return ((_offset(start), _offset(start) + _offset(length) if length and not end else _offset(end)),)


def value(cells: Cells, name: str) -> str:
    """Return what a cell says, which is nothing if it has a data frame's mark for a missing value."""
    cell = original_cell(cells.get(name, "").strip())
    return "" if cell in _MISSING else cell


def _row(line: int, cells: Cells, whole: str) -> Row:
    quotes = (original_cell(cells.get(name, "")) for name in ("mention", "text", "term") if name != whole)
    row = Row(line, _spans(cells), next((quote for quote in quotes if quote.strip()), None), cells)
    if row.quote in _MISSING and not (row.spans or value(cells, "concept_id")):
        return row._replace(quote=None)
    if not (row.spans or row.quote) and value(cells, "concept_id"):
        raise ValueError("it has neither offsets nor the mention's text")
    return row


def _laid_out(
    id_: str, title: str, text: str, rows: list[Row], source: SourceFile
) -> tuple[Document, list[Row]]:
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
    return document, _fitted(document, rows, source)


def _shared_out(known: Sequence[Document], rows: list[Row], source: SourceFile) -> dict[Document, list[Row]]:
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


def _fitted(document: Document, rows: list[Row], source: SourceFile) -> list[Row]:
    """Give each mention its offsets in the document. One that is known to be there needs no quote."""
    text = document.text
    if _misses(text, rows):
        shift = document.title_end + 1
        countings = _COUNTINGS if all(row.quote for row in rows if row.spans) else {}
        readings = {(0, 0): "", **countings}
        if document.title_end:
            readings |= {
                (a + shift, b + shift): f"{how} in the abstract alone".strip()
                for (a, b), how in readings.items()
            }
        for (a, b), how in readings.items():
            moved = [
                row._replace(spans=tuple((start + a, end + b) for start, end in row.spans)) for row in rows
            ]
            if not _misses(text, moved):
                source.remark("Documents whose offsets were counted otherwise, and mended", rows[0].line, how)
                rows = moved
                break
    located = (
        row if row.spans else _located(document, row, source) for row in rows if row.spans or row.quote
    )
    return [row._replace(quote=None) if _fits(text, row) else row for row in located if row.spans]


def _located(document: Document, row: Row, source: SourceFile) -> Row:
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


def _misses(text: str, rows: Iterable[Row]) -> int:
    return sum(not _fits(text, row) for row in rows if row.spans)


def _fits(text: str, row: Row) -> bool:
    """A quote may be in another case, or be the term of a plural. With none, a span should not cut a word."""
    if not spans.fits(text, row.spans, None):
        return False
    if row.quote is None:
        cuts = (text[at - 1 : at + 1] for span in row.spans for at in span if 0 < at < len(text))
        return not any(map(str.isalpha, cuts)) and all(text[a:b] == text[a:b].strip() for a, b in row.spans)
    found, quote = " ".join([text[start:end] for start, end in row.spans]).casefold(), row.quote.casefold()
    return found in (quote, quote.strip(), f"{quote}s", f"{quote}es") or _is_in_context(text, row)


def _is_in_context(text: str, row: Row) -> bool:
    """Our own rows quote the words on either side, which hold even if a spreadsheet made a date of the mention."""
    before, after = (original_cell(row.cells.get(name, "")).split() for name in ("before", "after"))
    start, end = row.spans[0][0], row.spans[-1][1]
    return bool(before or after) and (before, after) == (
        text[max(0, start - CONTEXT) : start].split(),
        text[end : end + CONTEXT].split(),
    )
