"""New texts are annotated here, with all that a project's gold teaches."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from wsd_desk.arguments import checked
from wsd_desk.desk.annotating.labels import Labeller
from wsd_desk.desk.annotating.pipeline import DOCUMENTS, Linked, Pipeline
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.core.spreading import Cores, WorkerPlan, spread
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.spans import SpanFinder
from wsd_desk.mapped import release_pages
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Document, Span

_METHOD = "learned"
_FOLDS = 4  # of the project's gold, for annotating its own documents

_Text = tuple[Document, list[tuple[Span, ...]] | None]
"""A document comes with the spans to link, unless they are to be found."""


class Annotator:
    """This suggests a concept for every span that should be marked, as decisions that are `suggested`.

    With a `desk` it uses that project's vocabulary, background, terms and gold, and changes nothing in it. A
    document that the project holds is annotated without its own gold. A span is marked if the probability that
    both it and its concept are right reaches `threshold`; the default is the one that should give the best F1.
    `method` chooses the concepts in place of `learned`, and must give probabilities.
    `cuis` and `names` are as for `export`. The work is spread over so many `workers`, or over the Dask cluster of a
    `scheduler`, with the same result. None is one worker a core, for a large input.
    """

    @checked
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
        workers: int | None = 1,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise DeskError(f"The threshold must be between 0 and 1, not {threshold}.")
        self.desk, self.threshold, self._progress = desk, threshold, progress
        self.method = annotating_method(desk)
        if desk:
            desk.require_resources(vocabulary, background)
            self.gold = {each.document.hash: each for each in desk.gold_documents(progress)}
            self.knowledge, scope = Ranker(desk).knowledge, desk.finder
        else:
            self.knowledge = Knowledge(open_vocabulary(vocabulary), open_background(background))
            self.gold, scope = {}, MentionFinder(self.knowledge.vocabulary)
        if method:
            self.method = _checked(method, self.knowledge, desk)
        self._cores = Cores(workers, scheduler).running([self.method])
        self._make = partial(_worker, threshold=threshold, method=method)
        linker, self._finder = self.knowledge.linker, cache(self._finder_without)
        taught = TaughtMethods(self.knowledge, list(self.gold.values()), linker.lexicon)
        self._pipeline = Pipeline(taught, scope, linker, linker.quick(), threshold)
        self.terms = self._pipeline.terms
        self.labeller = Labeller(self.knowledge, desk, cuis, names, progress)
        self.left_out = Counter[str]()
        """This counts the spans that were found but not marked, by cause."""

    @checked
    def mark(
        self, documents: Iterable[Document], report: Report | None = None
    ) -> Iterator[AnnotatedDocument]:
        """Yield each document with its concepts marked, in order and without overlaps."""
        return self._annotate(((each, None) for each in documents), report)

    @checked
    def link(
        self, documents: Iterable[AnnotatedDocument], report: Report | None = None
    ) -> Iterator[AnnotatedDocument]:
        """Yield each document with a suggestion for every one of its own spans. Nothing else of it is read."""
        given = (
            (each.document, sorted({answer.mention.spans for answer in each.answers})) for each in documents
        )
        return self._annotate(given, report)

    def _annotate(self, texts: Iterable[_Text], report: Report | None) -> Iterator[AnnotatedDocument]:
        plan = partial(WorkerPlan.of, self._make, self.knowledge, self.desk)
        batches = chunks(texts, DOCUMENTS)
        for batch, (links, left_out) in spread(
            self._linked, plan, batches, _size, self._cores, self._progress
        ):
            self.left_out.update(left_out)
            for (document, _), own in zip(batch, links, strict=True):
                yield self._annotated(document, own, report)

    def _linked(self, batch: list[_Text]) -> tuple[list[list[Linked]], Counter[str]]:
        """Return each document's links, and count what was left out. This is the part that workers do."""
        pipeline, linked = self._pipeline, dict[int, list[Linked]]()
        before = pipeline.left_out.copy()
        if len(batch) == DOCUMENTS:  # a long input would otherwise come to hold the stores' files whole
            release_pages()
        if given := [(document, spans) for document, spans in batch if spans is not None]:
            return pipeline.linked(pipeline.given(given), self.method, self._progress), Counter()
        for fold, rows in grouped((self._fold(each), row) for row, (each, _) in enumerate(batch)).items():
            found = pipeline.found([batch[row][0] for row in rows], self._finder(fold))
            linked.update(zip(rows, pipeline.linked(found, self.method, self._progress), strict=True))
        return [linked[row] for row in range(len(batch))], pipeline.left_out - before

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

    def _fold(self, document: Document) -> int | None:
        return int(document.hash, 16) % _FOLDS if document.hash in self.gold else None

    def _finder_without(self, fold: int | None) -> SpanFinder:
        gold = [each for each in self.gold.values() if self._fold(each.document) != fold]
        return self._pipeline.finder(gold, self._progress)


def _worker(**options: Any) -> Callable[[list[_Text]], object]:
    return Annotator(**options)._linked


def _size(batch: list[_Text]) -> int:
    return sum(len(document.text) for document, _ in batch)


def annotating_method(desk: Desk | None) -> str:
    """Return the spec of `learned`, with the project's settings if it has any."""
    return (
        desk.settings.suggestion
        if desk and registry.name_of(desk.settings.suggestion) == _METHOD
        else _METHOD
    )


def _checked(spec: str, knowledge: Knowledge, desk: Desk | None) -> str:
    method = registry.get(spec, knowledge)
    if not method.probabilities:
        raise DeskError(f"{method.name} gives no probabilities, which annotate needs to decide what to mark.")
    if method.unavailable:
        raise DeskError(f"{method.name} cannot annotate: {method.unavailable.reason}.")
    if method.learns and method.name != _METHOD and not desk:
        raise DeskError(f"{method.name} learns from a project's gold. Name one with --project.")
    return method.spec
