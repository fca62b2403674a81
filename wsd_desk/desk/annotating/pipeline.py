"""Texts are annotated in three steps: spans are found, candidates proposed for them, and those ranked.

`annotate` takes the steps with all of a project's gold, and `evaluate` with each fold's.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from wsd_desk.desk.annotating.linking import SpanOffer, SpanRanker, offers, with_candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans import SpanFinder, SpanModel, SpanProposal, best_spans
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Document, GoldDocument, Mention, Span

DOCUMENTS = 64
"""So many are annotated together, which is few enough for the caches of their tokens and concepts."""
_LIKELY = 0.5

Concepts = tuple[ConceptId, ...]


class Linked(NamedTuple):
    """This mention has its candidates best first. Several `concepts` are a composite."""

    mention: Mention
    concepts: Concepts
    probability: float
    own: bool
    """This is false if the method could not tell, so that the linker's order stands."""


class Proposed(NamedTuple):
    """These are each document's spans with their candidates, which any method can then rank."""

    offers: list[list[SpanOffer]]
    spans: list[list[SpanProposal]] | None = None
    """Spans that were found, and not given, come with their probabilities."""
    threshold: float = 0.0


class Pipeline:
    """This knows what some gold teaches. `given` and `found` take the first two steps, and `linked` the last.

    `linker` serves given spans, and `quick` found ones, of which only the first candidate matters. Both must have
    the gold's lexicon. `threshold` is as for `Annotator`.
    """

    def __init__(
        self,
        taught: TaughtMethods,
        scope: MentionFinder,
        linker: Linker,
        quick: Linker,
        threshold: float | None = None,
    ) -> None:
        self.taught, self._scope, self._threshold = taught, scope, threshold
        self._linkers, self._rankers = (linker, quick), dict[tuple[str, bool], SpanRanker]()
        self._unusual = _unusual_answers(taught.gold)
        self.terms = TermFinder(
            taught.knowledge.vocabulary,
            replace(scope.highlights, every_concept=True, wanted=frozenset()),
            scope.terms | scope.highlights.wanted,
        )
        self.left_out = Counter[str]()
        """This counts the spans that were found but not marked, by cause."""

    def finder(self, gold: Sequence[GoldDocument], progress: Progress, *, save: bool = True) -> SpanFinder:
        """Train a finder of spans on some of the gold. With `save`, its model is kept in the cache."""
        if not gold:
            return SpanFinder(self.terms)
        known = self.taught.knowledge
        return SpanFinder(
            self.terms, SpanModel.trained(gold, known.vocabulary, known.background, progress, save=save)
        )

    def given(self, places: Iterable[tuple[Document, Iterable[tuple[Span, ...]]]]) -> Proposed:
        """Propose candidates for given spans of some documents."""
        return Proposed(
            self._offers([[self._mention(each, at) for at in own] for each, own in places], False)
        )

    def found(self, documents: Sequence[Document], finder: SpanFinder) -> Proposed:
        """Find the spans that may be worth marking, and propose candidates for them."""
        threshold = finder.threshold if self._threshold is None else self._threshold
        spans = finder.proposals(documents, threshold)
        if self._threshold is None:
            spans = [list(filter(self._is_worth_linking, own)) for own in spans]
        return Proposed(
            self._offers([[each.mention for each in own] for own in spans], True), spans, threshold
        )

    def linked(self, proposed: Proposed, spec: str, progress: Progress = silent) -> list[list[Linked]]:
        """Choose concepts with a method. Of spans that were found, only the best are kept, without overlaps."""
        key = spec, proposed.spans is not None
        if key not in self._rankers:
            method = self.taught.method(spec, self._linkers[key[1]])
            self._rankers[key] = SpanRanker(method, self._scope, self.taught.labels)
        ranked = self._rankers[key].rank(list(chain.from_iterable(proposed.offers)), progress)
        linked = [[self._answered(next(ranked)) for _ in own] for own in proposed.offers]
        if proposed.spans is None:
            return linked
        return [self._best(*pair, proposed.threshold) for pair in zip(proposed.spans, linked, strict=True)]

    def _offers(self, mentions: list[list[Mention]], quick: bool) -> list[list[SpanOffer]]:
        offered = offers(self._linkers[quick], self._scope, list(chain.from_iterable(mentions)))
        return [[next(offered) for _ in own] for own in mentions]

    def _mention(self, document: Document, spans: tuple[Span, ...]) -> Mention:
        if len(spans) == 1:
            return self.terms.mention_at(document, spans[0])
        text, vocabulary = Mention(document, spans, "", ()).text, self.terms.vocabulary
        return Mention(document, spans, vocabulary.term(text), vocabulary.senses(text))

    def _is_worth_linking(self, span: SpanProposal) -> bool:
        """Near matches are slow to find, and seldom likely enough to make up for a doubtful span."""
        mention = span.mention
        return bool(
            span.probability >= _LIKELY or mention.candidates or self.taught.lexicon.senses(mention.term)
        )

    def _answered(self, offer: SpanOffer) -> Linked:
        """Choose the likeliest candidate, unless the gold mostly gives the term a composite or no concept."""
        mention, chances, own = offer
        best = tuple(sorted(chances, key=chances.__getitem__, reverse=True))
        mention = with_candidates(mention, best)
        if answers := self._unusual.get(mention.term):
            counts = {ids: len(seen) - (mention.document.hash in seen) for ids, seen in answers.items()}
            usual, total = max(counts, key=counts.__getitem__), sum(counts.values())
            hidden = any(self._scope.hidden.hides(mention.term, id_) for id_ in usual)
            if len(usual) != 1 and 2 * counts[usual] > total and not hidden:
                return Linked(mention, usual, counts[usual] / (total + 0.5), own)
        return Linked(mention, best[:1], chances[best[0]] if best else 0.0, own)

    def _best(self, spans: list[SpanProposal], links: list[Linked], threshold: float) -> list[Linked]:
        chances = [
            1.0 if span.certain and self._threshold is None else span.probability * link.probability
            for span, link in zip(spans, links, strict=True)
        ]
        places = [span.mention.spans[0] for span in spans]
        kept = best_spans(places, chances, threshold)
        starts, ends = ([places[n][side] for n in kept] for side in (0, 1))
        self.left_out["no likely concept"] += sum(
            bisect_right(ends, start) >= bisect_left(starts, end)  # it overlaps none that is kept
            for span, (start, end), chance in zip(spans, places, chances, strict=True)
            if chance < threshold and span.probability >= _LIKELY
        )
        return [links[n] for n in kept]


def _unusual_answers(gold: Iterable[GoldDocument]) -> dict[str, dict[Concepts, set[str]]]:
    """For each term that gold has given a composite or no concept, list each answer's documents."""
    answers: dict[str, dict[Concepts, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in gold:
        for label in each.labels:
            concepts = label.concepts if label.composite else label.concepts[:1]
            answers[label.mention.term][concepts].add(each.document.hash)
    return {term: given for term, given in answers.items() if any(len(ids) != 1 for ids in given)}
