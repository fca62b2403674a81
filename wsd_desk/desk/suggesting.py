"""Ranking the senses in files, with no project."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Document, Mention, Ranking

_DOCUMENTS = 64  # ranked together; few enough for the caches of their tokens and concepts


@dataclass(frozen=True, slots=True)
class Suggestion:
    mention: Mention
    names: dict[ConceptId, str]
    rankings: dict[str, Ranking]  # by method


class Suggester:
    """Finds ambiguous terms and ranks their senses with methods that use no labels."""

    def __init__(
        self, methods: Sequence[str] = (), vocabulary: str | None = None, background: str | None = None
    ) -> None:
        self.knowledge = Knowledge(open_vocabulary(vocabulary), open_background(background))
        self.methods = {spec: registry.get(spec, self.knowledge) for spec in methods or registry.LABEL_FREE}
        for spec, method in self.methods.items():
            if method.learns:
                raise DeskError(
                    f"{spec} learns from a project's gold, and suggest has none. Use evaluate for it."
                )
        self._names: dict[tuple[ConceptId, ...], dict[ConceptId, str]] = {}

    def files(
        self, paths: Sequence[Path | str], report: formats.Report | None = None, progress: Progress = silent
    ) -> Iterator[Suggestion]:
        """For files or folders in any known format. They are streamed, twice if a method looks across them."""

        def read(report: formats.Report) -> Iterator[Document]:
            return (each.document for path in paths for each in formats.read(Path(path), report, progress))

        report = report or formats.Report()
        if not all(Path(path).is_file() or Path(path).is_dir() for path in paths):  # a pipe reads only once
            return self.documents(list(read(report)))
        self._prepare(read(formats.Report()))
        return self._ranked(read(report))

    def documents(self, documents: Sequence[Document]) -> Iterator[Suggestion]:
        self._prepare(documents)
        return self._ranked(iter(documents))

    def _prepare(self, documents: Iterable[Document]) -> None:
        if not (preparing := [method for method in self.methods.values() if method.prepares]):
            return
        by_term: dict[str, list[Mention]] = {}
        for document in documents:
            for mention in self.knowledge.vocabulary.mentions(document):
                if len(seen := by_term.setdefault(mention.term, [])) < PREPARED_MENTIONS:
                    seen.append(mention)
        for term, mentions in by_term.items():
            for method in preparing:
                method.prepare(term, mentions)

    def _ranked(self, documents: Iterator[Document]) -> Iterator[Suggestion]:
        for chunk in chunks(documents, _DOCUMENTS):
            mentions = [
                mention for document in chunk for mention in self.knowledge.vocabulary.mentions(document)
            ]
            columns = [method.score(mentions) for method in self.methods.values()]
            for mention, *rankings in zip(mentions, *columns, strict=True):
                yield Suggestion(
                    mention, self._named(mention.candidates), dict(zip(self.methods, rankings, strict=True))
                )

    def _named(self, candidates: tuple[ConceptId, ...]) -> dict[ConceptId, str]:
        if candidates not in self._names:
            concepts = self.knowledge.vocabulary.concepts(candidates)
            self._names[candidates] = {
                id_: concepts[id_].name if id_ in concepts else id_ for id_ in candidates
            }
        return self._names[candidates]
