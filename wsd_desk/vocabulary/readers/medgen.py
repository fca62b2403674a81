"""NCBI's MedGen comes in files like the UMLS's, with a header and other columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.formats import Report
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, ConceptId, Definition, Name, Relation, SemanticType
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.readers.reader import Reader
from wsd_desk.vocabulary.readers.rrf import without_markup

_NOTICE = (
    "MedGen is courtesy of the U.S. National Library of Medicine. NLM's part is in the public domain; "
    "names and definitions from other sources keep their own terms."
)
_SNOMED = Source("SNOMEDCT_US", "SNOMED CT, US edition", 9)
_PREFIXES = {"MSH": "MESH", "NCI": "NCIT", "HPO": "HP", "OMIM": "OMIM", "MONDO": "MONDO"}
_MESH_RECORD_NAMES = {"MH", "NM", "PT"}
_SUPPRESSED = {"O", "E", "Y"}
_ROW_START = re.compile(r"CN?\d{6,}\|")


class MedGenReader(Reader):
    """This reads MedGen's MGCONSO, and the MGDEF, MGSTY and MGREL beside it."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        named: dict[str, Concept] = {}  # each concept with its best name alone
        sources = set()
        columns = "CUI TS STT ISPREF SAB STR"
        for cui, *form, source, text in _rows(self.files, columns, progress, self.report.muted()):
            sources.add(source)
            if cui not in named or form == ["P", "PF", "Y"]:
                named[cui] = Concept(_id(cui), text, (Name(text, source),))
        self.about = About("", "MedGen", (_SNOMED,) if _SNOMED.id in sources else (), _NOTICE)

        def runs(files: Sequence[Path], columns: str) -> Iterator[tuple[Concept, list[tuple[str, ...]]]]:
            for cui, rows in groupby(_rows(files, columns, progress, self.report), itemgetter(0)):
                if cui in named:
                    yield named[cui], [row[1:] for row in rows]

        for c, rows in runs(self.files, "CUI STR SAB TTY CODE"):
            names = (*c.names, *(Name(text, source) for text, source, _, _ in rows))
            codes = {_code(source, code) for _, source, kind, code in rows if _stands_for(source, kind, code)}
            yield ConceptEntry(Concept(c.id, c.name, names, codes=tuple(sorted(codes))))
        for c, rows in runs(self.beside("mgdef.rrf*")[:1], "CUI DEF SOURCE"):
            texts = tuple(Definition(without_markup(text), source) for text, source in rows)
            yield ConceptEntry(Concept(c.id, c.name, c.names, texts))
        for c, rows in runs(self.beside("mgsty.rrf*")[:1], "CUI TUI STY"):
            types = tuple(SemanticType(*row) for row in rows)
            yield ConceptEntry(Concept(c.id, c.name, c.names, types=types))
        for c, rows in runs(self.beside("mgrel.rrf*")[:1], "CUI1 REL CUI2"):
            yield ConceptEntry(c, tuple(Relation(kind, _id(other)) for kind, other in dict.fromkeys(rows)))


def _rows(
    files: Sequence[Path], columns: str, progress: Progress, report: Report
) -> Iterator[tuple[str, ...]]:
    """Yield some columns of the rows that are not suppressed."""
    for path in files:
        numbered = enumerate(streams.lines(path, progress, report), 1)
        lines = ((number, line) for number, line in numbered if line.strip("| \t"))
        number, first = next(lines, (1, ""))
        header = [cell.strip() for cell in first.lstrip("#").upper().rstrip("| ").split("|")]
        if missing := [column for column in columns.split() if column not in header]:
            raise DeskError(f"{path}, line {number}: MedGen's header has no column {missing[0]} here.")
        wanted = itemgetter(*map(header.index, columns.split()))
        suppress = header.index("SUPPRESS") if "SUPPRESS" in header else None
        for number, line in _joined(lines, len(header)):
            cells = line.rstrip().split("|")
            if not (len(cells) >= len(header) and not any(cells[len(header) :]) and cells[0]):
                report.remark("Malformed rows", path, number, f"expected {len(header)} fields")
            elif suppress is None or cells[suppress] not in _SUPPRESSED:
                yield wanted(cells)


def _joined(lines: Iterator[tuple[int, str]], fields: int) -> Iterator[tuple[int, str]]:
    """Join the lines of a row whose definition has line breaks, as NCBI's README allows."""
    first, parts, bars = 0, list[str](), 0
    for number, line in lines:
        if parts and (bars >= fields - 1 or _ROW_START.match(line)):
            yield first, " ".join(parts)
            parts = []
        if not parts:
            first, bars = number, 0
        parts.append(line)
        bars += line.count("|")
    if parts:
        yield first, " ".join(parts)


def _id(cui: str) -> ConceptId:
    return f"MEDGEN:{cui}" if cui.startswith("CN") else cui


def _stands_for(source: str, term_type: str, code: str) -> bool:
    """A MeSH record's entry terms may belong to narrower concepts, which its code must not lead to."""
    return bool(code) and source in _PREFIXES and (source != "MSH" or term_type in _MESH_RECORD_NAMES)


def _code(source: str, code: str) -> str:
    return code if ":" in code else f"{_PREFIXES[source]}:{code}"
