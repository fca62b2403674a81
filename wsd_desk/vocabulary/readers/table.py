"""This module reads a table of concepts, as a spreadsheet saves it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import NoReturn

from wsd_desk.errors import DeskError
from wsd_desk.files import tables
from wsd_desk.files.report import Report
from wsd_desk.files.tables import Row
from wsd_desk.formats.identifiers import normalised
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, ConceptId, Relation
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.readers.reader import Reader, definitions, names
from wsd_desk.vocabulary.starter import semantic_types

COLUMNS = {
    "id": ["concept id", "cui", "identifier", "code", "class id", "term id"],
    "name": [
        "preferred name",
        "preferred label",
        "preferred term",
        "concept name",
        "label",
        "term",
        "concept",
    ],
    "synonyms": ["synonym", "synonym(s)", "aliases", "alias", "other names"],
    "definition": ["definitions", "description", "gloss"],
    "types": ["type", "semantic types", "semantic type", "tui"],
    "parents": ["parent", "parent id", "parent ids"],
}
REQUIRED = ("id", "name")
_FURTHER_NAMES = re.compile(  # the keys of headings, without a number at the end
    r"(?!.*(ids?|types?|sources?|count|scope|language)$).*(synonym|alias|abbrev|acronym).*"
    r"|(alt|alternate|alternative|other|entry|short|long|full|common|preferred|concept|brand|generic"
    r"|trade|lay|display|former|previous|scientific|systematic|fullyspecified|pref|gene)"
    r"(name|label|term|form|spelling|symbol)s?|(name|term|variant|spelling|symbol|syn|abbr)s?|aka|alsoknownas|fsn"
)
_EXPONENT = re.compile(r"(\w+:)?\d([.,]\d+[Ee]\+?|[Ee]\+)\d+")
_SHOWN_ROUND = re.compile(
    r"[1-9]\d{5}0{6,}(\.0)?"
)  # from 12 digits on, a spreadsheet shows and saves only six
_FLOAT = re.compile(r"(\d+\.0)?")
_NO_ID = re.compile(r"#+|#[A-Z/0]+[!?]|[-?]")
_DATE = re.compile(r"\d\d?-(Mar|Sep|Oct|Nov|Dec|Feb|Apr)(-\d+)?|\d{4}-\d\d-\d\d( 00:00:00)?")
_DIGITS = 15  # a spreadsheet keeps no more of a number


class TableReader(Reader):
    """Rows with one id merge. An id that is not a CUI and has no prefix takes the file's name as one."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        (path,) = self.files
        source = re.sub(r"\W+", "_", path.name.partition(".")[0]).strip("_").upper() or "TABLE"
        self.about = About("", "", (Source(source, path.name),))
        separator, floats = self._survey(path, progress)
        types = {key.lower(): t for t in semantic_types().values() for key in (t.id, t.name)}
        unread = set[int]()
        for row, cells in self._rows(path, progress, self.report):
            for role in floats:
                cells[role] = [cell.removesuffix(".0") for cell in cells[role]]
            (id_,), (name,) = cells["id"], cells["name"]
            if row.problem or not (id_ and name) or id_ in tables.MISSING or _NO_ID.fullmatch(id_):
                self.report.remark("Rows skipped", path, row.line, row.problem or "no id, or no name")
                continue
            for at, (heading, role, cell) in enumerate(
                zip(row.header, _roles(row), row.written, strict=False)
            ):
                if not role and at not in unread and any(map(str.isalpha, cell)):
                    unread.add(at)
                    heading = f"“{heading}”" if heading.strip() else f"column {at + 1}"
                    self.report.remark("Columns left out", path, row.line, f"{heading}, such as “{cell}”")
            kinds = [kind.lower() for kind in _items(cells["types"], r"[|;\n]|,(?=\s*[Tt]\d)")]
            for unknown in [kind for kind in kinds if kind not in types]:
                self.report.remark("Unknown semantic types left out", path, row.line, unknown)
            named = names([name, *_items(cells["synonyms"], separator)], source)
            for date in (each.text for each in named if _DATE.fullmatch(each.text)):
                self.report.remark(
                    "Names that a spreadsheet may have made dates, as of SEPT2", path, row.line, date
                )
            concept = Concept(
                _id(id_, source),
                named[0].text,
                named,
                tuple(each for cell in cells["definition"] for each in definitions(cell, source)),
                tuple(types[kind] for kind in kinds if kind in types),
            )
            parents = _items(cells["parents"], r"[|;,\n]")
            yield ConceptEntry(concept, tuple(Relation("PAR", _id(parent, source)) for parent in parents))

    def _rows(
        self, path: Path, progress: Progress, report: Report
    ) -> Iterator[tuple[Row, dict[str, list[str]]]]:
        """Yield each row with its cells by role. There is one id and one name."""
        for row in tables.rows(path, COLUMNS, REQUIRED, progress, report):
            cells: dict[str, list[str]] = {role: [] for role in ("", *COLUMNS)}
            for role, cell in zip(_roles(row), chain(row.written, repeat("")), strict=False):
                text = tables.original_cell(cell.strip())
                if role in ("", *REQUIRED):
                    cells[role].append(text)
                elif text in tables.MISSING or text == "-":
                    report.remark("Cells that only mark a missing value, left out", path, row.line, text)
                else:
                    cells[role].append(
                        text if (items := tables.listed(text)) is None else "\n".join(items) + "\n"
                    )
            yield row, cells

    def _survey(self, path: Path, progress: Progress) -> tuple[str, set[str]]:
        """Refuse rounded ids. Find what separates synonyms, and the columns of ids that all end in `.0`.

        Bars separate them, else semicolons or line breaks. Commas do if the file has none of those, and only one
        column of synonyms.
        """
        marks, comma, floats, rounding = set[str](), None, {"id", "parents"}, _Rounding(path)
        has_points = False
        for row, cells in self._rows(path, progress, self.report.muted()):
            rounding.check(row.line, cells)
            floats = {role for role in floats if all(map(_FLOAT.fullmatch, cells[role]))}
            has_points = has_points or "." in cells["id"][0]
            synonyms = cells["synonyms"]
            marks.update(mark for mark in "|;\n" for cell in synonyms if mark in cell)
            comma = comma or ((row.line, synonyms[0]) if len(synonyms) == 1 and ", " in synonyms[0] else None)
        rounding.finish()
        if has_points and "id" not in floats:  # as ICD's codes have
            floats = set()
        if marks or not comma:
            return r"[|\n]" if "|" in marks else r"[;\n]", floats
        advice = f"“{comma[1]}”; to keep commas within names, put | between synonyms"
        self.report.remark("Tables whose synonyms were split at commas", path, comma[0], advice)
        return ", ", floats


class _Rounding:
    """This follows a table's rows, and refuses ids that a spreadsheet has rounded."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._long: dict[
            bool, tuple[int, str]
        ] = {}  # the first long id that is round, and the first that is not
        self._names: dict[str, str] = {}  # of the ids that look as a spreadsheet shows them

    def check(self, line: int, cells: Mapping[str, Sequence[str]]) -> None:
        (id_,), (name,) = cells["id"], cells["name"]
        if _SHOWN_ROUND.fullmatch(id_) and self._names.setdefault(id_, name) != name:
            self._refuse(line, id_)
        for each in (id_, *cells["parents"]):
            if _EXPONENT.fullmatch(each):
                self._refuse(line, each)
            if _DIGITS < len(digits := each.removesuffix(".0")) < 100 and digits.isdecimal():
                is_round = not digits[_DIGITS:].strip("0") or int(float(f"{int(digits):.{_DIGITS}g}")) == int(
                    digits
                )
                self._long.setdefault(is_round, (line, each))

    def finish(self) -> None:
        """A long id may be round by chance, but not all of them."""
        if set(self._long) == {True}:
            self._refuse(*self._long[True])

    def _refuse(self, line: int, id_: str) -> NoReturn:
        raise DeskError(
            f"{self._path}, line {line}: the id {id_} has been rounded by a spreadsheet, which can make two concepts "
            "one. Start again from the original ids, in a column that is formatted as text or with a prefix such as "
            "SCTID:."
        )


def _roles(row: Row) -> tuple[str, ...]:
    """Say for each heading which of the `COLUMNS` it is, or nothing. All but the id and the name may repeat."""
    return _roles_under(tuple(row.header), row.positions["id"], row.positions["name"])


@lru_cache(maxsize=16)
def _roles_under(header: tuple[str, ...], id_at: int, name_at: int) -> tuple[str, ...]:
    repeatable = {
        tables.heading_key(heading): role
        for role, headings in COLUMNS.items()
        if role not in REQUIRED
        for heading in (role, *headings)
    }
    keys = (tables.heading_key(heading[:100]).rstrip("0123456789") for heading in header)
    roles = [repeatable.get(key) or ("synonyms" if _FURTHER_NAMES.fullmatch(key) else "") for key in keys]
    roles[id_at], roles[name_at] = REQUIRED
    return tuple(roles)


def _items(cells: Sequence[str], separator: str) -> Sequence[str]:
    return [item.strip() for cell in cells for item in re.split(separator, cell) if item.strip()]


def _id(written: str, source: str) -> ConceptId:
    concept = normalised(written)
    if re.fullmatch(r"[Cc]\d{7}", concept):
        return concept.upper()
    # `C123456` could be MeSH's or NCIt's, so only a written prefix says whose a code is.
    return concept if ":" in written else f"{source}:{written}"
