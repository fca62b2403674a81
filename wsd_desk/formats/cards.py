"""A data card lists the files that were written with it, and says of them what their format cannot."""

import hashlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from wsd_desk.formats.source import plain_name
from wsd_desk.formats.stated import with_fields
from wsd_desk.records import AnnotatedDocument, Answer, Document

CARD_JSON = "data-card.json"
BY_DOCUMENT = "by_document"
"""Under this key a card says which documents are finished, if their format cannot."""


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def companion(target: Path, is_folder: bool, name: str) -> Path:
    """Return the place of a file that goes with a corpus: inside a folder, or next to a file."""
    return target / name if is_folder else target.with_name(f"{target.name}.{name}")


def listed(card: Path) -> dict[str, str]:
    """Return the files on a card, with their checksums."""
    return _read(card).files


def marked(path: Path, documents: Iterable[AnnotatedDocument]) -> Iterator[AnnotatedDocument]:
    """Yield a file's documents with what its card says of them.

    Their answers are suggestions if the card shows that the file is as `annotate` wrote it. What it states of
    single documents holds for an edited file too, since to lose that would turn their gaps into negatives.
    """
    card, name = _card_of(path)
    silver = card.silver and card.files[name] == checksum(path)
    for each in documents:
        if silver:
            answers = (Answer(a.mention, replace(a.decision, how="suggested")) for a in each.answers)
            yield replace(each, answers=tuple(answers), finished=False)
        else:
            yield with_fields(each, card.stated(each.document))


class _Card(NamedTuple):
    files: dict[str, str]
    silver: bool
    documents: dict[tuple[str, str | None], dict[str, Any]]  # by id and hash, and by id alone

    def stated(self, document: Document) -> dict[str, Any]:
        """Return a document's row. One whose text was edited goes by its id."""
        rows = self.documents
        return rows.get((document.id, document.hash)) or rows.get((document.id, None), {})


_NO_CARD = _Card({}, False, {})


def _card_of(path: Path) -> tuple[_Card, str]:
    """Find the card that lists a file, beside it or above its split's folder, and the file's name there."""
    folder = path.absolute().parent
    for name in dict.fromkeys([path.name, plain_name(path)]):
        for place, listed_as in (
            (companion(folder / name, False, CARD_JSON), name),
            (folder / CARD_JSON, name),
            (folder.parent / CARD_JSON, f"{folder.name}/{name}"),
        ):
            if listed_as in (card := _card(place)).files:
                return card, listed_as
    return _NO_CARD, ""


def _card(path: Path) -> _Card:
    """A folder's card is asked about each of its files, and so is read only when it has changed."""
    try:
        status = path.stat()
    except OSError:
        return _NO_CARD
    return _remembered(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _remembered(path: Path, *_version: int) -> _Card:
    return _read(path)


def _read(path: Path) -> _Card:
    try:
        content: Any = orjson.loads(path.read_bytes().removeprefix(BOM_UTF8))
        # Of the rows that share an id, an unfinished one speaks for an edited text.
        rows = sorted(content.get(BY_DOCUMENT, ()), key=lambda row: not row.get("finished"))
        documents = {(row["id"], hash_): row for row in rows for hash_ in (row.get("hash"), None)}
        card = _Card(dict(content["files"]), bool(content.get("silver")), documents)
        return card if content["data_card_version"] else _NO_CARD
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return _NO_CARD
