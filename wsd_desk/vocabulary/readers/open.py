"""This module tells the open formats apart by their content, and reads a file or a folder of them as one."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams, tables
from wsd_desk.formats import Report
from wsd_desk.iterables import grouped
from wsd_desk.mapped import close_stores
from wsd_desk.progress import Progress
from wsd_desk.vocabulary.about import About, ConceptEntry
from wsd_desk.vocabulary.build.builder import Builder, build_from_entries
from wsd_desk.vocabulary.build.combining import combined_about, combined_entries
from wsd_desk.vocabulary.readers.medgen import MedGenReader
from wsd_desk.vocabulary.readers.mesh import MeshReader
from wsd_desk.vocabulary.readers.ncit import NcitReader
from wsd_desk.vocabulary.readers.obo import OboGraphReader, OboReader
from wsd_desk.vocabulary.readers.reader import Reader
from wsd_desk.vocabulary.readers.table import COLUMNS, TableReader
from wsd_desk.vocabulary.store import Vocabulary

_SIGNATURES: dict[type[Reader], str] = {  # in the order in which formats give a merged concept its name
    MeshReader: r"\A\s*(?=<)[^\0]*<(Descriptor|Supplemental)Record(Set)?\b",
    NcitReader: r"\A\s*C\d+\t<?https?://",
    MedGenReader: r"(?i)\A[\s|]*#?CUI\|TS\|",
    OboReader: r"(?mi)^[ \t]*(format-version:|ontology:|\[Term\])",
    OboGraphReader: r'\A\s*\{\s*"graphs"',
}
_READ_TOGETHER = (MeshReader,)
_HEAD = 1 << 14


class OpenSource:
    """This reads one or more open vocabularies. `about` is complete once `entries` has been read."""

    def __init__(self, kinds: dict[Path, type[Reader]], report: Report) -> None:
        self.about = About("")
        order = [*_SIGNATURES, TableReader]
        found = sorted(kinds.items(), key=lambda item: (order.index(item[1]), item[0]))
        groups = grouped(((kind, None if kind in _READ_TOGETHER else path), path) for path, kind in found)
        self._readers = [kind(files, report) for (kind, _), files in groups.items()]

    def read(self, builder: Builder, progress: Progress) -> About:
        builder.add_entries(self.entries(progress))
        return self.about

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        if len(self._readers) == 1:
            yield from _nonempty_entries(self._readers[0], progress)
            self.about = self._readers[0].about
            return
        with tempfile.TemporaryDirectory(prefix="wsd-desk-", ignore_cleanup_errors=True) as folder:
            parts = [_built(r, Path(folder, str(n)), progress) for n, r in enumerate(self._readers)]
            try:
                yield from combined_entries(parts, progress)
                self.about = combined_about("", parts)
            finally:
                close_stores(*(part.path for part in parts))


def recognise(path: Path, report: Report) -> OpenSource | None:
    """Find the open vocabularies in a file, or at the top of a folder. None leaves it to the reader of RRF."""
    if path.is_dir():
        if any(file for depth in ("", "*/", "*/*/") for file in path.glob(f"{depth}[Mm][Rr][Cc][Oo][Nn]*")):
            return None
        return among(
            (file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "~$"))),
            report,
        )
    return OpenSource({path: kind}, report) if (kind := _kind(path, report, alone=True)) else None


def among(files: Iterable[Path], report: Report) -> OpenSource | None:
    """Find the open vocabularies among some files."""
    kinds = {file: kind for file in files if (kind := _kind(file, report, alone=False))}
    return OpenSource(kinds, report) if kinds else None


def _kind(path: Path, report: Report, *, alone: bool) -> type[Reader] | None:
    """A file that was chosen `alone` is taken for a table on less evidence, to be told what it lacks."""
    if tables.is_workbook(path):
        return TableReader
    members = streams.zip_members(path)
    if members and sum(not name.endswith("/") and "__MACOSX" not in name for name in members) != 1:
        return None
    with streams.open_text(path, report=report.muted()) as text:
        head = text.read(_HEAD)
    if kind := next((kind for kind, sign in _SIGNATURES.items() if re.search(sign, head)), None):
        return kind
    if alone and "<QualifierRecordSet" in head:
        raise DeskError(f"{path}: holds MeSH's qualifiers, which are not concepts. Import the descriptors.")
    if "\0" in head or ".rrf" in path.name.lower():
        return None
    columns = tables.header_columns(head.splitlines()[:30], COLUMNS)
    return TableReader if {"id", "name"} <= columns or (alone and columns) else None


def _nonempty_entries(reader: Reader, progress: Progress) -> Iterator[ConceptEntry]:
    entries = reader.entries(progress)
    if (first := next(entries, None)) is None:
        raise DeskError(f"{reader.files[0]}: holds no concept with an id and a name.")
    yield first
    yield from entries


def _built(reader: Reader, target: Path, progress: Progress) -> Vocabulary:
    def about() -> About:
        return replace(reader.about, name=reader.files[0].name)

    build_from_entries(_nonempty_entries(reader, progress), target, about, progress)
    return Vocabulary(target)
