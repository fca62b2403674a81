"""Texts are annotated in three steps: spans are found, candidates proposed for them, and those ranked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, starmap

from wsd_desk.desk.annotating.labels import Labeller, Linked
from wsd_desk.desk.annotating.linking import SpanLinker
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans import SpanFinder, SpanModel, SpanProposal, best_spans
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Document, Mention, Span

_METHOD = "learned"  # with the project's settings, if it has any
_DOCUMENTS = 64  # annotated together; few enough for the caches of their tokens and concepts
_LIKELY = 0.5
_FOLDS = 4  # of the project's gold, for annotating its own documents


class Annotator:
    """This suggests a concept for every span that should be marked, as decisions that are `suggested`.

    With a `desk` it uses that project's vocabulary, background, terms and gold, and changes nothing in it. A
    document that the project holds is annotated without its own gold. A span is marked if the probability that
    both it and its concept are right reaches `threshold`; the default is the one that should give the best F1.
    `method` chooses the concepts in place of `learned`, and must give probabilities.
    `cuis` and `names` are as for `export`.
    """

    def __init__(
        self,
        vocabulary: str | None = None,
        background: str | None = None,
        *,
        desk: Desk | None = None,
        threshold: float | None = None,
        method: str = "",
        cuis: bool = False,
        names: bool = False,
        progress: Progress = silent,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise DeskError(f"The threshold must be between 0 and 1, not {threshold}.")
        self.desk, self.threshold, self._progress = desk, threshold, progress
        self.method = _METHOD
        if desk:
            self.gold = {each.document.hash: each for each in desk.gold_documents(progress)}
            self.knowledge, scope = Ranker(desk).knowledge, desk.finder
            if registry.name_of(desk.settings.suggestion) == _METHOD:
                self.method = desk.settings.suggestion
        else:
            self.knowledge = Knowledge(open_vocabulary(vocabulary), open_background(background))
            self.gold, scope = {}, MentionFinder(self.knowledge.vocabulary)
        if method:
            self.method = _checked(method, self.knowledge, desk)
        self._scope, self._finder, self._linker = scope, cache(self._finder_without), cache(self._make_linker)
        self.terms = TermFinder(
            self.knowledge.vocabulary,
            replace(scope.highlights, every_concept=True, wanted=frozenset()),
            scope.terms | scope.highlights.wanted,
        )
        self.labeller = Labeller(self.knowledge, desk, self.gold.values(), cuis, names, progress)
        self.left_out = Counter[str]()
        """This counts the spans that were found but not marked, by cause."""

    def mark(
        self, documents: Iterable[Document], report: Report | None = None
    ) -> Iterator[AnnotatedDocument]:
        """Yield each document with its concepts marked, in order and without overlaps."""
        for chunk in chunks(documents, _DOCUMENTS):
            marked: dict[int, list[Linked]] = {}
            for fold, rows in grouped((self._fold(each), row) for row, each in enumerate(chunk)).items():
                found = self._marked([chunk[row] for row in rows], self._finder(fold))
                marked.update(zip(rows, found, strict=True))
            yield from (self._annotated(each, marked[row], report) for row, each in enumerate(chunk))

    def link(
        self, documents: Iterable[AnnotatedDocument], report: Report | None = None
    ) -> Iterator[AnnotatedDocument]:
        """Yield each document with a suggestion for every one of its own spans. Nothing else of it is read."""
        for chunk in chunks(documents, _DOCUMENTS):
            places = [sorted({answer.mention.spans for answer in each.answers}) for each in chunk]
            mentions = [
                [self._mention(a.document, at) for at in own] for a, own in zip(chunk, places, strict=True)
            ]
            for each, linked in zip(chunk, self._linked(mentions, quick=False), strict=True):
                yield self._annotated(each.document, linked, report)

    def _marked(self, documents: list[Document], finder: SpanFinder) -> Iterator[list[Linked]]:
        threshold = finder.threshold if self.threshold is None else self.threshold
        proposed = finder.proposals(documents, threshold)
        if self.threshold is None:
            proposed = [list(filter(self._is_worth_linking, own)) for own in proposed]
        linked = self._linked([[each.mention for each in own] for own in proposed], quick=True)
        for spans, links in zip(proposed, linked, strict=True):
            chances = [
                1.0 if span.certain and self.threshold is None else span.probability * link.probability
                for span, link in zip(spans, links, strict=True)
            ]
            places = [span.mention.spans[0] for span in spans]
            kept = best_spans(places, chances, threshold)
            self.left_out["no likely concept"] += sum(
                not any(places[n][0] < end and start < places[n][1] for n in kept)
                for span, (start, end), chance in zip(spans, places, chances, strict=True)
                if chance < threshold and span.probability >= _LIKELY
            )
            yield [links[n] for n in kept]

    def _is_worth_linking(self, span: SpanProposal) -> bool:
        """Near matches are slow to find, and seldom likely enough to make up for a doubtful span."""
        mention = span.mention
        return bool(
            span.probability >= _LIKELY or mention.candidates or self.knowledge.lexicon.senses(mention.term)
        )

    def _linked(self, mentions: list[list[Mention]], *, quick: bool) -> list[list[Linked]]:
        """Choose the concept of each document's mentions."""
        found = self._linker(quick).link(list(chain.from_iterable(mentions)), self._progress)
        linked = starmap(self.labeller.linked, found)
        return [[next(linked) for _ in own] for own in mentions]

    def _make_linker(self, quick: bool) -> SpanLinker:
        knowledge = self.knowledge.with_linker(self.knowledge.linker.quick()) if quick else self.knowledge
        labels = grouped(
            (x.mention.term, x) for each in self.gold.values() for x in each.labels if x.concepts
        )
        return SpanLinker(knowledge, self.method, self._scope, labels)

    def _annotated(self, document: Document, links: list[Linked], report: Report | None) -> AnnotatedDocument:
        desk, report = self.desk, report or Report()
        if document.hash in self.gold:
            kind = "Documents with gold in the project, annotated without it"
            report.remark(kind, f"document {document.id}")
        if desk and desk.settings.blind_share and desk.project.number(document.hash):
            shown = [link for link in links if not desk.is_blind(link.mention)]
            self.left_out["served blind in the project"] += len(links) - len(shown)
            links = shown
        return AnnotatedDocument(document, tuple([self.labeller.answer(link, report) for link in links]))

    def _mention(self, document: Document, spans: tuple[Span, ...]) -> Mention:
        if len(spans) == 1:
            return self.terms.mention_at(document, spans[0])
        text, vocabulary = Mention(document, spans, "", ()).text, self.knowledge.vocabulary
        return Mention(document, spans, vocabulary.term(text), vocabulary.senses(text))

    def _fold(self, document: Document) -> int | None:
        return int(document.hash, 16) % _FOLDS if document.hash in self.gold else None

    def _finder_without(self, fold: int | None) -> SpanFinder:
        gold = [each for each in self.gold.values() if self._fold(each.document) != fold]
        if not gold:
            return SpanFinder(self.terms)
        knowledge = self.knowledge
        model = SpanModel.trained(gold, knowledge.vocabulary, knowledge.background, self._progress)
        return SpanFinder(self.terms, model)


def _checked(spec: str, knowledge: Knowledge, desk: Desk | None) -> str:
    method = registry.get(spec, knowledge)
    if not method.probabilities:
        raise DeskError(f"{method.name} gives no probabilities, which annotate needs to decide what to mark.")
    if method.unavailable:
        raise DeskError(f"{method.name} cannot annotate: {method.unavailable.reason}.")
    if method.learns and method.name != _METHOD and not desk:
        raise DeskError(f"{method.name} learns from a project's gold. Name one with --project.")
    return method.spec
