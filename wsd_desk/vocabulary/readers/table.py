"""This module reads a table of concepts, as a spreadsheet saves it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wsd_desk.files import tables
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


class TableReader(Reader):
    """Rows with one id merge. An id that is not a CUI and has no prefix takes the file's name as one."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        (path,) = self.files
        source = re.sub(r"\W+", "_", path.name.partition(".")[0]).strip("_").upper() or "TABLE"
        self.about = About("", "", (Source(source, path.name),))
        separator = self._separator(path, progress)
        types = {key.lower(): t for t in semantic_types().values() for key in (t.id, t.name)}
        for row in tables.rows(path, COLUMNS, REQUIRED, progress, self.report):
            cells = {column: tables.original_cell(row.cells.get(column, "")) for column in COLUMNS}
            if row.problem or not (cells["id"] and cells["name"]):
                self.report.remark("Rows skipped", path, row.line, row.problem or "no id, or no name")
                continue
            kinds = _items(cells["types"].lower(), r"[|;\n]|,(?=\s*t\d)")
            for unknown in [kind for kind in kinds if kind not in types]:
                self.report.remark("Unknown semantic types left out", path, row.line, unknown)
            named = names([cells["name"], *_items(cells["synonyms"], separator)], source)
            concept = Concept(
                _id(cells["id"], source),
                named[0].text,
                named,
                definitions(cells["definition"], source),
                tuple(types[kind] for kind in kinds if kind in types),
            )
            parents = _items(cells["parents"], r"[|;,\n]")
            yield ConceptEntry(concept, tuple(Relation("PAR", _id(parent, source)) for parent in parents))

    def _separator(self, path: Path, progress: Progress) -> str:
        """Find what separates synonyms: bars, else semicolons or line breaks. Commas do if the file has neither."""
        marks, comma = set[str](), None
        for row in tables.rows(path, COLUMNS, REQUIRED, progress, self.report.muted()):
            marks.update(mark for mark in "|;\n" if mark in row.cells.get("synonyms", ""))
            comma = comma or (row if ", " in row.cells.get("synonyms", "") else None)
        if marks or not comma:
            return r"[|\n]" if "|" in marks else r"[;\n]"
        advice = f"“{comma.cells['synonyms']}”; to keep commas within names, put | between synonyms"
        self.report.remark("Tables whose synonyms were split at commas", path, comma.line, advice)
        return ", "


def _items(cell: str, separator: str) -> Sequence[str]:
    return [item.strip() for item in re.split(separator, cell) if item.strip()]


def _id(written: str, source: str) -> ConceptId:
    concept = normalised(written)
    if re.fullmatch(r"[Cc]\d{7}", concept):
        return concept.upper()
    # `C123456` could be MeSH's or NCIt's, so only a written prefix says whose a code is.
    return concept if ":" in written else f"{source}:{written}"
