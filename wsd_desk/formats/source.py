"""Every reader is given a `SourceFile`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress
from wsd_desk.records import AnnotatedDocument, Document

BAD_RECORD = "Records skipped"
STRAY_LINE = "Lines that belong to no record"
OTHER_ABSTRACTS = "Further abstracts (translations, lay summaries) left out"
BODY_LEFT_OUT = "Full texts, of which only the title and abstract were read (--full-text reads them whole)"

Lines = list[tuple[int, str]]
"""These are the lines of one record, each with its number."""

_NAMES_IN_A_LINE = 4
_LINE_COST = 20  # so that very many short lines reach the limit too
_COMPRESSED = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n]+")


def plain_name(path: Path) -> str:
    """Return a file's name without the suffix of its compression."""
    return _COMPRESSED.sub("", path.name.encode(errors="replace").decode())


def one_line(text: str) -> str:
    """Return text without the line breaks and indentation that its file added."""
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = _SPACES.sub(" ", text)
    return text.strip()


def cited(identifier: str, title: str, abstract: str, **metadata: str | None) -> Document:
    """Return a citation as a document: the title, one space, the abstract."""
    title, abstract = one_line(title), one_line(abstract)
    known = {key: value.strip() for key, value in metadata.items() if value}
    return Document(f"{title} {abstract}".strip(), identifier, len(title), known)


@dataclass(frozen=True, slots=True)
class Cited(AnnotatedDocument):
    """This is a citation without annotations, and how it stood in its file."""

    pmid: str = ""
    ids: tuple[str, ...] = ()
    """These are all that its record has for an id."""
    texts: tuple[str, ...] = ()
    """These are its text with the markup or the notices that were left out, if any were."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A source is a file being read, with its report. `folder` is the one being imported, or else its own."""

    path: Path
    report: Report
    progress: Progress
    folder: Path

    @property
    def stem(self) -> str:
        return Path(plain_name(self.path)).stem

    def records(self, opens: Callable[[str, Lines], object]) -> Iterator[Lines]:
        """Yield the file's lines in records. `opens` is given a line and the record so far, and may start another."""
        record: Lines = []
        size = 0
        for number, line in enumerate(streams.lines(self.path, self.progress, self.report), 1):
            if record and opens(line, record):
                yield record
                record, size = [], 0
            record.append((number, line))
            if (size := size + len(line) + _LINE_COST) > streams.RECORD_LIMIT:
                raise streams.too_long(f"{self.path}, line {record[0][0]}", "the record")
        if record:
            yield record

    def beside(self, name: str) -> Path | None:
        """Find the file of that name in the same folder, compressed or not, also with its suffix in capitals."""
        stem, dot, suffix = name.rpartition(".")
        names = (n + end for end in ("", ".gz", ".bz2", ".xz") for n in (name, stem + dot + suffix.upper()))
        return next(filter(os.path.isfile, (self.path.parent / each for each in names)), None)

    def remark(self, kind: str, line: int = 0, detail: str = "") -> None:
        self.report.remark(kind, self.path, line, detail)

    def remark_on_names(self, kind: str, names: Iterable[str]) -> None:
        """Name columns, keys or tags, several in a line, so that a summary's first lines have them all."""
        listed = [name for name in names if name.strip()]
        for at in range(0, len(listed), _NAMES_IN_A_LINE):
            self.remark(kind, detail=", ".join(listed[at : at + _NAMES_IN_A_LINE]))

    def citation(self, document: Document, line: int, **known: Any) -> Iterator[AnnotatedDocument]:
        """Yield the document with what else is `known` of a `Cited`, or remark that it has no text."""
        if document.text:
            yield Cited(document, **known)
        else:
            self.remark(BAD_RECORD, line, "it has neither a title nor an abstract")
