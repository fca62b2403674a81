"""The senses in files are ranked here, without importing the files into a project."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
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
from wsd_desk.iterables import Paths, as_tuple, chunks, weighed_chunks
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS, SLOW_BATCH, Method
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Document, Mention, Origin, Ranking
from wsd_desk.tables import Table

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk


_BATCH = 1_400_000
"""So many characters are ranked together, about 900 abstracts. A method then works once for each term among them."""
_LEAST = 1400  # characters that a document counts as, since methods remember a thousand at most
_LINKED = 100_000  # characters whose mentions get their candidates together
_MAX_NOTED = 100_000  # documents whose mentions are noted for the second reading, in 400 bytes each
_Kind = tuple[str, tuple[ConceptId, ...], Origin, str]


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
        if concept in self.mention.candidates:
            return []
        return [spec for spec, each in self.rankings.items() if concept in each.scores]

    def _repr_html_(self) -> str:
        rows = [
            (id_, name, *(each.scores.get(id_) for each in self.rankings.values()))
            for id_, name in self.names.items()
        ]
        reasons = "; ".join(f"{spec}: {each.reason}" for spec, each in self.rankings.items() if each.reason)
        return Table(
            self.mention.in_context(), ["concept", "name", *self.rankings], rows, reasons
        )._repr_html_()


class _Noted:
    """The mentions that the first reading of some documents found are noted as numbers, without their text."""

    def __init__(self) -> None:
        self._places: dict[str, array[int]] = {}  # by document: each mention's start, end and kind
        self._numbers: dict[_Kind, int] = {}
        self._kinds: list[_Kind] = []

    def add(self, document: Document, mentions: list[Mention]) -> None:
        if len(self._places) >= _MAX_NOTED or any(len(mention.spans) > 1 for mention in mentions):
            return
        places = self._places[document.hash] = array("I")
        for mention in mentions:
            kind = mention.term, mention.candidates, mention.origin, mention.entity_type
            if kind not in self._numbers:
                self._numbers[kind] = len(self._kinds)
                self._kinds.append(kind)
            places.extend((mention.start, mention.end, self._numbers[kind]))

    def get(self, document: Document) -> list[Mention] | None:
        if (places := self._places.get(document.hash)) is None:
            return None
        triples = zip(places[::3], places[1::3], places[2::3], strict=True)
        return [Mention(document, ((start, end),), *self._kinds[kind]) for start, end, kind in triples]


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
        self._name = lru_cache(1 << 15)(desk.concept_name if desk else self.knowledge.vocabulary.name)
        self._order = self.specs.copy()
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
        self._order.sort(key=lambda spec: not made[spec].prepares)  # `corpus` does `fused`'s work on its way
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
        return self._ranked(read(report), self._prepare(read(report.muted())))

    def documents(self, documents: Texts) -> Iterator[Suggestion]:
        """Yield a suggestion for each ambiguous mention in some documents or strings."""
        documents = [document for _, document in keyed_documents(documents)]
        return self._ranked(iter(documents), self._prepare(documents))

    def _find(self, documents: list[Document], noted: _Noted) -> list[list[Mention]]:
        """Return each document's ambiguous mentions."""
        found: list[list[Mention]] = []
        for some in weighed_chunks(documents, _size, _LINKED):
            known = list(map(noted.get, some))
            new = [
                self._finder.find(each) if own is None else [] for each, own in zip(some, known, strict=True)
            ]
            complete = iter(self._candidates.complete(list(chain(*new))))
            for own, bare in zip(known, new, strict=True):
                found.append(own or [m for m in islice(complete, len(bare)) if len(m.candidates) > 1])
        return found

    def _prepare(self, documents: Iterable[Document]) -> _Noted:
        """Show the methods that look across documents the first mentions of each term. Only this needs the whole."""
        noted, by_term = _Noted(), dict[str, list[Mention]]()
        if not self._preparing:
            return noted
        for some in weighed_chunks(documents, _size, _LINKED):
            for document, mentions in zip(some, self._find(some, noted), strict=True):
                noted.add(document, mentions)
                for mention in mentions:
                    if len(seen := by_term.setdefault(mention.term, [])) < PREPARED_MENTIONS:
                        seen.append(mention)
        for term, mentions in by_term.items():
            for method in self._preparing:
                method.prepare(term, mentions)
        return noted

    def _ranked(self, documents: Iterator[Document], noted: _Noted) -> Iterator[Suggestion]:
        batches: Iterable[list[Mention]]
        if any(registry.is_slow(spec) for spec in self.specs):  # the first results need not wait for the rest
            batches = chunks((m for each in documents for m in self._find([each], noted)[0]), SLOW_BATCH)
        else:
            batches = (
                list(chain(*self._find(some, noted))) for some in weighed_chunks(documents, _size, _BATCH)
            )
        for mentions in batches:
            yield from self._suggestions(mentions)

    def _suggestions(self, mentions: list[Mention]) -> Iterator[Suggestion]:
        columns = {spec: self._rank(mentions, spec) for spec in self._order}
        for mention, *rankings in zip(mentions, *map(columns.__getitem__, self.specs), strict=True):
            concepts = dict.fromkeys(chain(mention.candidates, *[ranking.scores for ranking in rankings]))
            names = dict(zip(concepts, map(self._name, concepts), strict=True))
            yield Suggestion(mention, names, dict(zip(self.specs, rankings, strict=True)))


def _size(document: Document) -> int:
    return max(len(document.text), _LEAST)
