"""Each fold's documents are annotated here as `annotate` would do it, with the rest of the gold to learn from."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property

from wsd_desk.desk.annotating.linking import PluginFailed
from wsd_desk.desk.annotating.pipeline import DOCUMENTS, Linked, Pipeline, Proposed
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.evaluating.sources import Predicted, StudySources
from wsd_desk.evaluation.folds import Fold
from wsd_desk.evaluation.linking.judging import Answered, SpanAnswer
from wsd_desk.formats.predictions import NIL
from wsd_desk.iterables import chunks
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.spans import SpanFinder
from wsd_desk.methods import registry
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Document, GoldDocument, Mention, Ranking, Span, overlap

STAGES = {False: "Linking the gold's spans", True: "Annotating the finished documents"}


class FoldLinker:
    """This holds the methods' answers for the folds' documents, but for those with a PMID in `left_out`.

    Spans and candidates are found once for all methods. Work that is cancelled goes on where it stopped. With `save`,
    the span model is cached, which is worth its room only if it is the one that `annotate` uses too.
    """

    def __init__(
        self, folds: Sequence[Fold], scope: MentionFinder, left_out: Container[str] = (), *, save: bool
    ) -> None:
        self.folds, self.scope, self._left_out, self._save = folds, scope, left_out, save
        self.answers: dict[tuple[str, bool], dict[str, list[SpanAnswer]]] = defaultdict(dict)
        """These are by a method's spec and whether it had the text alone, and then by the document's hash."""
        self.failures: dict[str, str] = {}
        self._pipelines: dict[int, Pipeline] = {}  # only the latest fold's, since their caches are large
        self._finders: dict[int, SpanFinder] = {}

    def due(self, fold: int, specs: Sequence[str], from_text: bool) -> list[GoldDocument]:
        """List a fold's documents that some of these methods have yet to answer."""
        done = [self.answers[spec, from_text] for spec in specs if spec not in self.failures]
        return [x for x in self._scored(fold, from_text) if any(x.document.hash not in own for own in done)]

    def run(self, specs: Sequence[str], from_text: bool, progress: Progress) -> None:
        """Get the answers that are still lacking."""
        total = sum(len(self._scored(fold, from_text)) for fold in range(len(self.folds)))
        due = {fold: self.due(fold, specs, from_text) for fold in range(len(self.folds))}
        done = total - sum(map(len, due.values()))

        def report(*_: object) -> None:
            progress(STAGES[from_text], done, total)

        for fold, documents in due.items():
            for chunk in chunks(documents, DOCUMENTS):
                report()
                self._answer(fold, chunk, specs, from_text, report)
                done += len(chunk)
        self._pipelines, self._finders = {}, {}

    def _scored(self, fold: int, from_text: bool) -> list[GoldDocument]:
        tested = (each for each in self.folds[fold].tested if each.document.id not in self._left_out)
        return [each for each in tested if each.finished or not from_text]

    def _answer(
        self, fold: int, chunk: list[GoldDocument], specs: Sequence[str], from_text: bool, progress: Progress
    ) -> None:
        pipeline, hashes = self._pipeline(fold), [each.document.hash for each in chunk]
        proposed = self._found(fold, chunk, progress) if from_text else pipeline.given(map(_places, chunk))
        for spec in specs:
            answers = self.answers[spec, from_text]
            if spec in self.failures or all(hash_ in answers for hash_ in hashes):
                continue
            progress("", 0, 0)
            try:
                linked = pipeline.linked(proposed, spec, progress)
            except PluginFailed as error:
                self.failures[spec] = str(error)
                continue
            lexicon = pipeline.taught.lexicon
            answers.update(zip(hashes, ([_own(x, lexicon) for x in own] for own in linked), strict=True))

    def _found(self, fold: int, chunk: list[GoldDocument], progress: Progress) -> Proposed:
        pipeline = self._pipeline(fold)
        if fold not in self._finders:
            self._finders = {fold: pipeline.finder(pipeline.taught.gold, progress, save=self._save)}
        return pipeline.found([each.document for each in chunk], self._finders[fold])

    def _pipeline(self, fold: int) -> Pipeline:
        if fold not in self._pipelines:
            taught = self.folds[fold].taught
            quick = self._quick.with_lexicon(taught.lexicon)
            self._pipelines = {fold: Pipeline(taught, self.scope, taught.linker(), quick)}
        return self._pipelines[fold]

    @cached_property
    def _quick(self) -> Linker:
        """The folds share what this has read of the vocabulary."""
        return self.folds[0].taught.knowledge.linker.quick()


def _places(gold: GoldDocument) -> tuple[Document, list[tuple[Span, ...]]]:
    return gold.document, sorted(label.mention.spans for label in gold.labels)


def _own(link: Linked, lexicon: GoldLexicon) -> SpanAnswer:
    mention, concepts, probability, own = link
    order = {concept: -place for place, concept in enumerate(mention.candidates)}
    kind = lexicon.entity_type(mention.term, "".join(concepts[:1])) or mention.entity_type
    return SpanAnswer(mention.spans, concepts, order, probability, own, kind)


def imported_answers(spec: str, folds: Sequence[Fold], sources: StudySources) -> dict[bool, Answered]:
    """Read another system's answers for the gold's spans, and under the key True those for its own spans."""
    settings, term = registry.settings_of(spec), sources.desk.vocabulary.term
    given: dict[str, list[SpanAnswer]] = {}
    own: dict[str, list[SpanAnswer]] = {}
    for tested, taught in folds:
        for gold in tested:
            document, places = _places(gold)
            said = sources.predicted(settings.system, document.hash)
            given[document.hash], own[document.hash] = list(_at(places, said, settings.overlap)), []
            for spans, scores in said.items() if gold.finished else ():
                mark, text = _stated(spans, scores), Mention(document, spans, "", ()).text
                kind = taught.lexicon.entity_type(term(text), "".join(mark.concepts[:1]))
                own[document.hash].append(mark._replace(entity_type=kind))
    return {False: given, True: own}


def _at(places: Sequence[tuple[Span, ...]], said: Predicted, nearby: bool) -> Iterator[SpanAnswer]:
    for spans in places:
        scores = said.get(spans)
        if nearby and not scores:
            around = (pair for at in said if overlap(at, spans) for pair in said[at].items())
            scores = dict(sorted(around, key=lambda pair: pair[1]))  # so a concept keeps its best score
        if scores:
            yield _stated(spans, scores)


def _stated(spans: tuple[Span, ...], scores: Mapping[ConceptId, float]) -> SpanAnswer:
    first = Ranking(scores).winners
    concepts = tuple(concept for concept in first if concept != NIL)
    return SpanAnswer(spans, concepts, scores, scores[first[0]], len(first) == 1, tied=True)
