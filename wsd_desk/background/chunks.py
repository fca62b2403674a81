"""The map step turns one input file into chunks of tokenised citations, numbered without regard to other files."""

import json
import shutil
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from wsd_desk.background.arrays import load, save
from wsd_desk.errors import DeskError
from wsd_desk.formats.citations.pubmed_xml import Deletion
from wsd_desk.records import Citation
from wsd_desk.text.abbreviations import definitions
from wsd_desk.text.tokens import fold, words

CHUNK_RECORDS = 10_000
_PMID_DIGITS = 9


@dataclass(frozen=True)
class Chunk:
    """A chunk holds records in the order of their file. A deletion is a record without words."""

    folder: Path

    def array(self, name: str) -> np.ndarray:
        """Load `pmids` or `lengths`, which are by record, or `tokens`, which are indexes into `spellings`."""
        return load(self.folder, name)

    @cached_property
    def size(self) -> int:
        return len(self.array("pmids"))

    def spellings(self) -> list[str]:
        return json.loads((self.folder / "spellings.json").read_bytes())

    def details(self) -> list[Any]:
        """Return each record's title, journal, headings, and definitions as (short, long)."""
        return json.loads((self.folder / "details.json").read_bytes())


def write_chunks(records: Iterable[Citation | Deletion], folder: Path, source: str) -> None:
    """Fill a folder, replacing what an unfinished attempt left there."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    stream = iter(records)
    for number in count():
        if not _write_chunk(islice(stream, CHUNK_RECORDS), folder / f"{number:06}", source):
            return


def chunks_in(folder: Path) -> list[Chunk]:
    return [Chunk(path) for path in sorted(folder.iterdir()) if path.is_dir()]


def _write_chunk(records: Iterator[Citation | Deletion], folder: Path, source: str) -> bool:
    spellings: dict[str, int] = defaultdict(count().__next__)
    columns = {name: array("i") for name in ("pmids", "lengths", "tokens")}
    details = []
    for record in records:
        pmid = record.document.id if isinstance(record, Citation) else record.pmid
        if not pmid.isdecimal() or len(pmid) > _PMID_DIGITS:
            raise DeskError(
                f"{source}: {pmid[:40]!r} is not a PMID, which has at most {_PMID_DIGITS} digits."
            )
        text, title, journal, headings = "", "", "", {}
        if isinstance(record, Citation):
            text, journal, headings = record.document.text, record.journal, dict(record.headings)
            title = text[: record.document.title_end]
        found = words(text)
        columns["pmids"].append(int(pmid))
        columns["lengths"].append(len(found))
        columns["tokens"].extend(map(spellings.__getitem__, found))
        defined = {(pair.short, " ".join(fold(pair.long).split())) for pair in definitions(text)}
        details.append((title, journal, list(filter(None, headings)), sorted(defined)))
    if details:
        folder.mkdir()
        save(folder, **{name: np.array(column, np.int32) for name, column in columns.items()})
        (folder / "spellings.json").write_text(json.dumps(list(spellings)))
        (folder / "details.json").write_text(json.dumps(details))
    return bool(details)
