"""What a corpus stated about a document is kept with its import: whether it is finished, and its split."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson

from wsd_desk.project.entries import Entry
from wsd_desk.records import Extra

STATEMENT = "statement"
"""A statement is stored as an `extra` entry with this subject."""


class Repeat(NamedTuple):
    """A repeat is a further record of a document's text in a corpus, under the same id or another."""

    id: str
    occurrence: int
    split: str
    own_pmid: bool
    """This is true if the import that brought the text under one PMID had it under this one too."""
    after: str
    """This is the hash of the last record before it that was no repeat."""
    place: int
    """This orders the repeats that follow one record."""


class Statement(NamedTuple):
    """A statement holds what one import said about one document. What it did not say is empty."""

    scope: str = ""
    partial: bool = False
    """This is true if the file may leave mentions unmarked, so that its gaps must teach nothing."""
    split: str = ""
    revision: int = 0
    """The split of the highest revision stands."""
    repeat: Repeat | None = None

    def stored(self) -> str:
        return orjson.dumps({key: value for key, value in self._asdict().items() if value}, list).decode()


def statements(extras: Iterable[Extra]) -> list[Statement]:
    """Pick the statements out of a document's extras."""
    return [_parsed(extra.content) for extra in extras if extra.format == STATEMENT]


def statements_by_import(entries: Iterable[Entry]) -> list[tuple[str, Statement]]:
    """List the statements among a document's entries, each after the id of its import."""
    return [(e.source, _parsed(e.value)) for e in entries if e.kind == "extra" and e.subject == STATEMENT]


def own_split(stated: Iterable[Statement]) -> Statement:
    """Give the statement whose split stands, or an empty one."""
    return max((each for each in stated if each.split), key=lambda each: each.revision, default=Statement())


def _parsed(content: str) -> Statement:
    stated = Statement(**orjson.loads(content))
    return stated._replace(repeat=Repeat(*stated.repeat)) if stated.repeat else stated
