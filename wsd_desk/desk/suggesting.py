"""The senses in files are ranked here, without importing the files into a project."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wsd_desk import formats
from wsd_desk.arguments import checked
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.core.spreading import Cores, WorkerPlan, spread
from wsd_desk.desk.core.texts import Texts, keyed_documents
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.iterables import Paths, as_tuple, chunks, weighed_chunks
from wsd_desk.linking.words import forget_words
from wsd_desk.mapped import release_pages
from wsd_desk.methods import registry
from wsd_desk.methods.batches import TermKey
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS, SLOW_BATCH, Method
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Document, Mention, Origin, Ranking
from wsd_desk.tables import Table

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk
    from wsd_desk.methods.fused.corpus.method import Corpus, TrainedPools, UnlabelledPool


_BATCH = 1_800_000
"""Up to so many characters are ranked together, about 1,000 abstracts. A method works once for each of their terms."""
_LEAST = 1800  # characters that a document counts as, since methods remember a thousand at most
_LINKED = 100_000  # characters whose mentions get their candidates together
_POOLED = 10_000  # mentions, on which `corpus` is trained together
_MANY = 2000  # mentions, beside whose work it costs little to give memory back
_MAX_NOTED = 100_000  # documents whose mentions are noted for the second reading, in 400 bytes each
_TURNS = {"ppr": 0, "aec": 1, "corpus": 2}
"""These go first: `ppr` while the found names are remembered, `aec` for the room it needs, and `corpus` since it
does `fused`'s work on its way."""
_Kind = tuple[str, tuple[ConceptId, ...], Origin, str]
_Text = tuple[Document, list[Mention] | None]  # with its mentions, if they have been found
_Batch = list[_Text]
_Pools = dict[str, list[Mention]]
_Ranked = tuple[Mention, *tuple[Ranking, ...]]
B = TypeVar("B")
T = TypeVar("T")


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
        self.size = 0
        """These are the characters that all the documents count as."""
        self.pools: _Pools = {}
        """Only each term's first mentions are kept whole."""
        self.trained: TrainedPools = {}
        """This is what `corpus` has learned from those, if it was trained ahead."""

    def add(self, document: Document, mentions: list[Mention]) -> None:
        self.size += _size((document, None))
        for mention in mentions:
            if len(pool := self.pools.setdefault(mention.term, [])) < PREPARED_MENTIONS:
                pool.append(mention)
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
    The work is spread over so many `workers`, with the same result. None is one a core, for a large input.
    """

    @checked
    def __init__(
        self,
        methods: Sequence[str] = (),
        vocabulary: str | None = None,
        background: str | None = None,
        *,
        desk: Desk | None = None,
        workers: int | None = 1,
    ) -> None:
        self.knowledge = (
            desk.knowledge() if desk else Knowledge(open_vocabulary(vocabulary), open_background(background))
        )
        self.specs = list(dict.fromkeys(as_tuple(methods) or registry.LABEL_FREE))
        self._desk, self._cores = desk, Cores(workers).running(self.specs)
        if desk:
            desk.require_resources(vocabulary, background)
            self._finder, self._candidates = desk.finder, desk.candidates
        else:
            self._finder = MentionFinder(self.knowledge.vocabulary)
            self._candidates = Candidates(lambda: self._finder, lambda: self.knowledge.linker)
        self._name = lru_cache(1 << 15)(desk.concept_name if desk else self.knowledge.vocabulary.name)
        self._order, self._may_propose = self.specs.copy(), True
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
        self._may_propose = any(method.proposes for method in made.values())
        self._preparing = [method for method in made.values() if method.prepares]
        self._order.sort(key=lambda spec: _TURNS.get(made[spec].name, len(_TURNS)))
        self._rank = lambda mentions, spec: made[spec].score(mentions)

    def files(
        self, paths: Paths, report: Report | None = None, progress: Progress = silent
    ) -> Iterator[Suggestion]:
        """Yield suggestions for files or folders, which are streamed, twice if a method looks across them."""
        return self._suggestions(*self._read(paths, report, progress), progress)

    def rendered(
        self,
        paths: Paths,
        render: Callable[[Suggestion], str],
        report: Report | None = None,
        progress: Progress = silent,
    ) -> Iterator[str]:
        """Yield the text that a module's function makes of each suggestion of `files`. The workers share that too."""
        step = partial(Suggester._rendered, render=render)
        return self._each(step, *self._read(paths, report, progress), progress)

    def _read(
        self, paths: Paths, report: Report | None, progress: Progress
    ) -> tuple[Iterable[Document], _Noted]:
        files = [Path(path) for path in as_tuple(paths)]

        def read(report: Report) -> Iterator[Document]:
            return (each.document for path in files for each in formats.read(path, report, progress))

        report = report or Report()
        if not all(path.is_file() or path.is_dir() for path in files):  # a pipe reads only once
            documents = list(read(report))
            return documents, self._survey(documents, progress)
        return read(report), self._survey(read(report.muted()), progress)

    def documents(self, documents: Texts) -> Iterator[Suggestion]:
        """Yield a suggestion for each ambiguous mention in some documents or strings."""
        documents = [document for _, document in keyed_documents(documents)]
        return self._suggestions(documents, self._survey(documents, silent), silent)

    def _spread(
        self,
        step: Callable[[Suggester, B], Iterable[T]],
        batches: Iterable[B],
        size: Callable[[B], int],
        progress: Progress,
        specs: list[str],
        noted: _Noted | None = None,
    ) -> Iterator[tuple[B, Iterable[T]]]:
        """Yield each batch with what a step makes of it. Workers load only the methods of `specs`."""
        known = (noted.pools, noted.trained) if noted else ({}, {})
        plan = partial(WorkerPlan.of, partial(_worker, step, specs, *known), self.knowledge, self._desk)
        return spread(partial(step, self), plan, batches, size, self._cores, progress)

    def _find(self, batch: _Batch) -> list[list[Mention]]:
        """Return each document's ambiguous mentions."""
        found: list[list[Mention]] = []
        for some in weighed_chunks(batch, _size, _LINKED):
            new = [self._finder.find(each) if known is None else [] for each, known in some]
            complete = iter(self._candidates.complete(list(chain(*new))))
            for (_, known), bare in zip(some, new, strict=True):
                found.append(known or [m for m in islice(complete, len(bare)) if len(m.candidates) > 1])
        return found

    def _survey(self, documents: Iterable[Document], progress: Progress) -> _Noted:
        """Show the methods that look across documents the first mentions of each term. Only this needs the whole."""
        noted = _Noted()
        if self._preparing:
            batches: Iterable[_Batch] = weighed_chunks(((each, None) for each in documents), _size, _LINKED)
            for batch, found in self._spread(Suggester._find, batches, _total, progress, ["fused"]):
                for (document, _), mentions in zip(batch, found, strict=True):
                    noted.add(document, mentions)
            if sum(map(len, noted.pools.values())) >= _MANY:
                forget_words()
                self.knowledge.forget_linker()
            self._prepare(noted.pools, {})
            if self._cores.count(noted.size) == 1:
                noted.pools.clear()  # the methods have taken what they need
            elif self._corpus:  # or each worker would train it on every term
                self._train_ahead(noted, progress)
        return noted

    @property
    def _corpus(self) -> Corpus | None:
        return self.knowledge.methods["corpus"].inner if "corpus" in self.specs else None

    def _train_ahead(self, noted: _Noted, progress: Progress) -> None:
        mentions = sum(map(len, noted.pools.values()))
        limit = _evenly(mentions, _POOLED, self._cores.count(noted.size))
        batches = map(dict, weighed_chunks(noted.pools.items(), lambda pool: len(pool[1]), limit))
        for _, pools in self._spread(Suggester._train, batches, lambda _: noted.size, progress, ["corpus"]):
            noted.trained.update(pools)

    def _train(self, pools: _Pools) -> Iterable[tuple[TermKey, UnlabelledPool]]:
        self._prepare(pools, {})
        try:
            return self._corpus.trained(pools).items() if self._corpus else ()
        except (
            Exception
        ):  # it is met again in scoring, where the guard names it for the mentions that it spoils
            return ()

    def _prepare(self, pools: _Pools, trained: TrainedPools) -> None:
        for term, mentions in pools.items():
            for method in self._preparing:
                method.prepare(term, mentions)
        if trained and self._corpus:
            self._corpus.adopt(trained)

    def _suggestions(
        self, documents: Iterable[Document], noted: _Noted, progress: Progress
    ) -> Iterator[Suggestion]:
        return map(self._suggestion, self._each(Suggester._ranked, documents, noted, progress))

    def _each(
        self,
        step: Callable[[Suggester, list[Mention]], Iterable[T]],
        documents: Iterable[Document],
        noted: _Noted,
        progress: Progress,
    ) -> Iterator[T]:
        """Yield what a step makes of each ambiguous mention."""
        texts = ((each, noted.get(each)) for each in documents)
        if any(registry.is_slow(spec) for spec in self.specs):  # the first results need not wait for the rest
            for some in chunks((m for each in texts for m in self._find([each])[0]), SLOW_BATCH):
                yield from step(self, some)
            return
        batches = weighed_chunks(texts, _size, _evenly(noted.size, _BATCH, self._cores.count(noted.size)))
        work = partial(Suggester._on_found, step=step)
        for _, results in self._spread(work, batches, _total, progress, self.specs, noted):
            yield from results

    def _on_found(
        self, batch: _Batch, step: Callable[[Suggester, list[Mention]], Iterable[T]]
    ) -> Iterable[T]:
        return step(self, list(chain(*self._find(batch))))

    def _suggestion(self, ranked: _Ranked) -> Suggestion:
        mention, *rankings = ranked
        concepts: Iterable[ConceptId] = mention.candidates
        if self._may_propose:
            concepts = dict.fromkeys(chain(concepts, *[ranking.scores for ranking in rankings]))
        names = dict(zip(concepts, map(self._name, concepts), strict=True))
        return Suggestion(mention, names, dict(zip(self.specs, rankings, strict=True)))

    def _rendered(self, mentions: list[Mention], render: Callable[[Suggestion], str]) -> Iterable[str]:
        return map(render, map(self._suggestion, self._ranked(mentions)))

    def _ranked(self, mentions: list[Mention]) -> list[_Ranked]:
        columns = {}
        for spec in self._order:
            if len(mentions) >= _MANY:  # each method reads other parts of the stores
                release_pages()
                if spec == "corpus":  # which takes most room, and finds no names
                    self.knowledge.vocabulary.finder.forget()
            columns[spec] = self._rank(mentions, spec)
        return list(zip(mentions, *map(columns.__getitem__, self.specs), strict=True))


def _worker(
    step: Callable[[Suggester, B], Iterable[T]],
    methods: list[str],
    pools: _Pools,
    trained: TrainedPools,
    **resources: Any,
) -> Callable[[B], list[T]]:
    suggester = Suggester(methods, **resources)
    suggester._prepare(pools, trained)
    return lambda batch: list(step(suggester, batch))


def _evenly(total: int, most: int, processes: int) -> int:
    """Return the size of equal batches that give each process as many. A total of 0 is one that is not known."""
    return math.ceil(total / (math.ceil(total / most / processes) * processes)) if total else most


def _total(batch: _Batch) -> int:
    return sum(map(_size, batch))


def _size(text: _Text) -> int:
    return max(len(text[0].text), _LEAST)
