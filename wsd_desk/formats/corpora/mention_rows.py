"""The rows of a table of mentions are read here, under the headings that people and programs give them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from wsd_desk.files.tables import MISSING, heading_key, listed, original_cell
from wsd_desk.formats import spans
from wsd_desk.formats.citations import ids
from wsd_desk.formats.citations.spellings import MENTION_COLUMNS, spellings
from wsd_desk.formats.identifiers import has_concept_id, id_string, is_id
from wsd_desk.formats.source import SourceFile
from wsd_desk.formats.stated import KEYS
from wsd_desk.records import Span

Cells = dict[str, str]
Text = tuple[str, str]
"""This is a title, and the text after it."""
_OURS = "id before after outcome names candidates source_type source_id how when release agreed answered"
COLUMNS = MENTION_COLUMNS | dict.fromkeys((*_OURS.split(), *KEYS), ())
CONTEXT = 80
"""Our own table has so many characters on either side of a mention."""

_WHOLE_NUMBER = re.compile(r"\d{1,3}(?:[,.' \xa0\u202f]\d{3})+|(\d{1,18})(?:[.,]0+)?")
_PIECE = r"[(\[]?\s*\d{1,9}\s*[-–:, ]\s*\d{1,9}\s*[)\]]?"
_PIECES = re.compile(rf"\[?{_PIECE}(?:\s*;\s*{_PIECE})*\]?")
_OF_DOCUMENT = frozenset(map(heading_key, (*spellings()["pmid"], "Document ID", "Doc ID")))
_LABELLED = ("concept_id", "mention", "term")
_PROSE = 40  # characters, above which a cell is no mention and no id


class PlacedRow(NamedTuple):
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


def unlisted(cell: str) -> str:
    """Return a cell of ids as an id string."""
    return cell if (items := listed(cell)) is None else id_string(items)


def holds_ids(cell: str) -> bool:
    """Tell whether a cell has concept ids and nothing else."""
    return has_concept_id(cell) and is_id(unlisted(cell.strip()))


def _columns(record: Mapping[str, Any]) -> dict[str, str]:
    """The key of concepts may also be known by its ids."""
    if "concept_id" in (columns := named(tuple(record))):
        return columns
    found = (key for key, each in record.items() if key not in columns.values() and holds_ids(str(each)))
    return columns | {"concept_id": key} if (key := next(found, "")) else columns


def as_cells(record: Mapping[str, Any]) -> Cells:
    """Return a JSON object as a row."""
    return {name: "" if record[key] is None else str(record[key]) for name, key in _columns(record).items()}


def other_keys(record: Mapping[str, Any]) -> list[str]:
    """List the keys that say something and that `as_cells` leaves out."""
    read = _columns(record).values()
    return [key for key, value in record.items() if key not in read and value not in (None, "", [], {})]


def document_of(record: Mapping[str, Any]) -> str:
    """Return the id that a JSON object gives its document, under any heading for a PMID or a document's id."""
    keys = (
        key for key in record if heading_key(key) in _OF_DOCUMENT and type(record[key]) in (str, int, float)
    )
    return next(filter(None, (document_id(str(record[key])) for key in keys)), "")


def gathered(
    table: Iterable[tuple[int, Cells]], source: SourceFile
) -> dict[tuple[str, Text | None], list[PlacedRow]]:
    """Gather the rows of each id and text, wherever they stand. A text need be in only one of its rows."""
    same: dict[str, str] = {}  # a text is held once, though each of its rows repeats it
    rows = [
        (line, {name: same.setdefault(cell, cell) for name, cell in cells.items()}) for line, cells in table
    ]
    whole = _column_of_texts([cells for _, cells in rows])
    texts: dict[str, Text] = {}  # the latest title and text of each id
    groups: dict[tuple[str, Text | None], list[PlacedRow]] = {}
    id_ = ""
    for line, cells in rows:
        own = _text(cells, whole)
        named = "" if whole == "document" else cells.get("document", "" if whole else cells.get("id", ""))
        if named.strip() or not _is_same(own, texts.get(id_)):  # else the cell is merged with the one above
            id_ = document_id(named)
        if own and not _is_same(own, texts.get(id_)):
            texts[id_] = own
        try:
            row = _row(line, cells, whole)
        except ValueError as error:
            source.remark(spans.BAD_SPAN, line, str(error))
            row = PlacedRow(line, (), None, cells)
        groups.setdefault((id_, texts.get(id_)), []).append(row)
    for id_ in [id_ for id_, text in groups if not text and id_ in texts]:  # whose text came after them
        groups[id_, texts[id_]][:0] = groups.pop((id_, None))
    named_texts = {text: id_ for id_, text in groups if id_ and text}
    for text in [text for id_, text in groups if not id_ and text in named_texts]:  # whose id came after them
        groups[named_texts[text], text][:0] = groups.pop(("", text))
    return groups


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


def _text(cells: Cells, whole: str) -> Text | None:
    title, text = (cells[name] if value(cells, name) else "" for name in ("title", whole))
    return (title, "" if whole == "title" else text) if whole and (title or text) else None


def _is_same(own: Text | None, above: Text | None) -> bool:
    """Tell whether a row brings no other text than the one above. It may repeat the title alone."""
    return own in (None, above, above and (above[0], ""))


def document_id(cell: str) -> str:
    cell = original_cell(cell.strip())
    return cell if cell.isascii() and cell.isdecimal() else _pmid(cell) or ids.other_id(cell)


def _pmid(cell: str) -> str:
    """An id such as `12.345` or `PMID-123-2` is no PMID that a spreadsheet has dressed."""
    pmid = ids.bare_pmid(cell)
    return (
        pmid
        if (len(re.sub(r"\D", "", cell)) >= 7 and not re.search(r"\d[-_]\d", cell)) or cell.endswith(".0")
        else ""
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
    return "" if cell in MISSING else cell


def _row(line: int, cells: Cells, whole: str) -> PlacedRow:
    quotes = (original_cell(cells.get(name, "")) for name in ("mention", "text", "term") if name != whole)
    row = PlacedRow(line, _spans(cells), next((quote for quote in quotes if quote.strip()), None), cells)
    if row.quote in MISSING and not (row.spans or value(cells, "concept_id")):
        return row._replace(quote=None)
    if not (row.spans or row.quote) and value(cells, "concept_id"):
        raise ValueError("it has neither offsets nor the mention's text")
    return row
