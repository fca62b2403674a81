"""Ambiguity statistics of a vocabulary, on its own and weighted by a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk.progress import Progress, silent
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.stats import Ambiguity, in_corpus, in_vocabulary

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk

__all__ = ["Ambiguity", "in_files", "in_project", "in_vocabulary"]

_AT_ONCE = 200


def in_files(
    vocabulary: Vocabulary, paths: Iterable[Path | str], top: int = 10, progress: Progress = silent
) -> Ambiguity:
    """Over the documents in files and folders of any format that the desk reads. A text counts once."""
    from wsd_desk import formats

    def texts() -> Iterator[str]:
        seen = set()
        for path in paths:
            for annotated in formats.read(Path(path), formats.Report(), progress):
                if annotated.document.hash not in seen:
                    seen.add(annotated.document.hash)
                    yield annotated.document.text

    return in_corpus(vocabulary, texts(), top)


def in_project(vocabulary: Vocabulary, desk: Desk, top: int = 10, progress: Progress = silent) -> Ambiguity:
    """Over a project's documents."""

    def texts() -> Iterator[str]:
        desk.refresh(progress)
        numbers = desk.lists.document_numbers()
        for first in range(0, len(numbers), _AT_ONCE):
            progress("Counting mentions", first, len(numbers))
            yield from (
                document.text for _, document in desk.project.documents(numbers[first : first + _AT_ONCE])
            )

    return in_corpus(vocabulary, texts(), top)
