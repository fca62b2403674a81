"""The senses in files are ranked here, without importing the files into a project."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk import formats
from wsd_desk.arguments import checked
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.core.texts import Texts, keyed_documents
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.iterables import Paths, as_tuple, chunks
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS, SLOW_BATCH, Method, proposed_in
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Document, Mention, Ranking
from wsd_desk.tables import Table

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk


_DOCUMENTS = 64  # ranked together; few enough for the caches of their tokens and concepts


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A suggestion holds a mention, its candidates' names, and each method's ranking.

    `names` goes on with the concepts that methods proposed, which only those methods have scored.
    """

    mention: Mention
    names: dict[ConceptId, str]
    rankings: dict[str, Ranking]  # by method

    def proposers(self, concept: ConceptId) -> list[str]:
        """List the methods that brought a concept. There are none for one of the mention's own candidates."""
        return [spec for spec, each in self.rankings.items() if concept in proposed_in(each, self.mention)]

    def _repr_html_(self) -> str:
        rows = [
            (id_, name, *(each.scores.get(id_) for each in self.rankings.values()))
            for id_, name in self.names.items()
        ]
        reasons = "; ".join(f"{spec}: {each.reason}" for spec, each in self.rankings.items() if each.reason)
        return Table(
            self.mention.in_context(), ["concept", "name", *self.rankings], rows, reasons
        )._repr_html_()


class Suggester:
    """This finds ambiguous terms and ranks their senses, by default with every method that uses no labels.

    With a `desk`, it does so as that project's window would: with its vocabulary, background, senses, mentions
    and gold, and with no scores for a blind mention. The documents are not added to the project.
    """

    @checked
    def __init__(
        self,
        methods: Sequence[str] = (),
        vocabulary: str | None = None,
        background: str | None = None,
        *,
        desk: Desk | None = None,
    ) -> None:
        self.knowledge = (
            desk.knowledge() if desk else Knowledge(open_vocabulary(vocabulary), open_background(background))
        )
        self.specs = list(dict.fromkeys(as_tuple(methods) or registry.LABEL_FREE))
        if desk:
            desk.require_resources(vocabulary, background)
            self._finder, self._candidates = desk.finder, desk.candidates
        else:
            self._finder, linker = MentionFinder(self.knowledge.vocabulary), self.knowledge.linker
            self._candidates = Candidates(lambda: self._finder, lambda: linker)
        self._name = cache(desk.concept_name if desk else self.knowledge.vocabulary.name)
        self._preparing: list[Method] = []
        self._rank: Callable[[list[Mention], str], list[Ranking]]
        if desk:
            from wsd_desk.desk import columns  # the project's modules would slow a plain `suggest`
            from wsd_desk.desk.ranker import Ranker

            for spec in self.specs:
                columns.checked(desk, spec)
            self._rank = Ranker(desk).rank
            return
        made = {spec: registry.get(spec, self.knowledge) for spec in self.specs}
        if learning := [spec for spec, method in made.items() if method.learns and method.name != "learned"]:
            raise DeskError(
                f"{learning[0]} learns from a project's gold. Name one with --project, or use evaluate."
            )
        self._preparing = [method for method in made.values() if method.prepares]
        self._rank = lambda mentions, spec: made[spec].score(mentions)

    def files(
        self, paths: Paths, report: Report | None = None, progress: Progress = silent
    ) -> Iterator[Suggestion]:
        """Yield suggestions for files or folders, which are streamed, twice if a method looks across them."""
        files = [Path(path) for path in as_tuple(paths)]

        def read(report: Report) -> Iterator[Document]:
            return (each.document for path in files for each in formats.read(path, report, progress))

        report = report or Report()
        if not all(path.is_file() or path.is_dir() for path in files):  # a pipe reads only once
            return self.documents(list(read(report)))
        self._prepare(read(report.muted()))
        return self._ranked(read(report))

    def documents(self, documents: Texts) -> Iterator[Suggestion]:
        """Yield a suggestion for each ambiguous mention in some documents or strings."""
        documents = [document for _, document in keyed_documents(documents)]
        self._prepare(documents)
        return self._ranked(iter(documents))

    def _find(self, document: Document) -> list[Mention]:
        return [m for m in self._candidates.complete(self._finder.find(document)) if len(m.candidates) > 1]

    def _prepare(self, documents: Iterable[Document]) -> None:
        if not self._preparing:
            return
        by_term: dict[str, list[Mention]] = {}
        for document in documents:
            for mention in self._find(document):
                if len(seen := by_term.setdefault(mention.term, [])) < PREPARED_MENTIONS:
                    seen.append(mention)
        for term, mentions in by_term.items():
            for method in self._preparing:
                method.prepare(term, mentions)

    def _ranked(self, documents: Iterator[Document]) -> Iterator[Suggestion]:
        batches: Iterable[list[Mention]]
        if any(registry.is_slow(spec) for spec in self.specs):  # the first results need not wait for the rest
            batches = chunks((mention for each in documents for mention in self._find(each)), SLOW_BATCH)
        else:
            batches = (
                [m for each in chunk for m in self._find(each)] for chunk in chunks(documents, _DOCUMENTS)
            )
        for mentions in batches:
            columns = [self._rank(mentions, spec) for spec in self.specs]
            for mention, *rankings in zip(mentions, *columns, strict=True):
                proposed = (id_ for ranking in rankings for id_ in proposed_in(ranking, mention))
                names = {id_: self._name(id_) for id_ in (*mention.candidates, *proposed)}
                yield Suggestion(mention, names, dict(zip(self.specs, rankings, strict=True)))
