"""A data card lists the files that were written with it, and says whether any person checked their marks."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from wsd_desk.records import AnnotatedDocument, Answer

CARD_JSON = "data-card.json"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def companion(target: Path, is_folder: bool, name: str) -> Path:
    """Return the place of a file that goes with a corpus: inside a folder, or next to a file."""
    return target / name if is_folder else target.with_name(f"{target.name}.{name}")


def listed(card: Path, *, silver: bool = False) -> dict[str, str]:
    """Return the files on a card, with their checksums. With `silver`, only if no person checked their marks."""
    try:
        content: Any = orjson.loads(card.read_bytes())
        return (
            dict(content["files"])
            if content["data_card_version"] and (not silver or content["silver"])
            else {}
        )
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def marked(path: Path, documents: Iterable[AnnotatedDocument]) -> Iterator[AnnotatedDocument]:
    """Yield a file's documents. Their answers are suggestions if a card shows that it is as `annotate` wrote it."""
    if not _is_silver(path):
        yield from documents
        return
    for each in documents:
        answers = (Answer(a.mention, replace(a.decision, how="suggested")) for a in each.answers)
        yield replace(each, answers=tuple(answers), finished=False)


def _is_silver(path: Path) -> bool:
    cards = companion(path, False, CARD_JSON), companion(path.parent, True, CARD_JSON)
    sums = {_silver_files(card).get(path.name) for card in cards} - {None}
    return bool(sums) and checksum(path) in sums


def _silver_files(card: Path) -> dict[str, str]:
    """A folder's card is asked about each of its files, and so is read only when it has changed."""
    try:
        status = card.stat()
    except OSError:
        return {}
    return _remembered(card, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _remembered(card: Path, *_version: int) -> dict[str, str]:
    return listed(card, silver=True)
