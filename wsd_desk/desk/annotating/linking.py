"""Candidates are proposed for given spans here, and ranked in their context."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks, grouped
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS, SLOW_BATCH
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Caveat, ConceptId, Label, Mention, Ranking


class SpanLinker:
    """This ranks with one method, which it trains on all `labels`, and fits on a term's when it first meets it."""

    def __init__(
        self, knowledge: Knowledge, spec: str, scope: MentionFinder, labels: Mapping[str, list[Label]]
    ) -> None:
        self._linker, self._method = knowledge.linker, registry.get(spec, knowledge)
        self._scope, self._labels, self._met = scope, labels, set[str]()
        self._is_other = self._method.name != "learned"
        self._method.by_document = True
        self._method.train(list(chain.from_iterable(labels.values())))

    def link(
        self, mentions: Sequence[Mention], progress: Progress = silent
    ) -> Iterator[tuple[Mention, dict[ConceptId, float]]]:
        """Yield each mention with the probabilities of its candidates, and of any that the method proposes.

        Where the method cannot tell, the linker's stand. If another method than `learned` fails, the work stops,
        since the linker's answers would pass for its own.
        """
        scope, offered, priors = self._scope, [], []
        asked = list(map(scope.with_senses, mentions))
        for mention, found in zip(asked, self._linker.propose(asked), strict=True):
            if scope.highlights.sources:
                found = [c for c in found if c.concept in mention.candidates or scope.in_sources(c.concept)]
            found = scope.without_hidden(mention.term, found)
            priors.append({candidate.concept: candidate.probability for candidate in found})
            parts = mention.document, mention.spans, mention.term, tuple(priors[-1])
            offered.append(Mention(*parts, entity_type=mention.entity_type))
        self._meet(offered)
        for mention, prior, ranking in zip(offered, priors, self._ranked(offered, progress), strict=True):
            if self._is_other and Caveat.FAILED in ranking.caveats:
                raise DeskError(f"{self._method.name} {ranking.reason} (document {mention.document.id}).")
            kept = (id_ for id_ in ranking.scores if id_ in prior or self._in_scope(mention, id_))
            yield mention, {id_: ranking.chance(id_) for id_ in kept} or prior

    def _meet(self, mentions: list[Mention]) -> None:
        method = self._method
        for term, own in grouped((m.term, m) for m in mentions if m.term not in self._met).items():
            self._met.add(term)
            if method.prepares and self._is_other:  # `learned` links as well without, and far sooner
                method.prepare(term, own[:PREPARED_MENTIONS])
            if method.learns and (term in self._labels or self._is_other):
                method.fit(term, self._labels.get(term, []))

    def _ranked(self, mentions: list[Mention], progress: Progress) -> list[Ranking]:
        if not self._method.slow:
            return self._method.score(mentions)
        rankings: list[Ranking] = []
        for some in chunks(mentions, SLOW_BATCH):
            progress(f"Asking {self._method.name}", len(rankings), len(mentions))
            rankings += self._method.score(some)
        return rankings

    def _in_scope(self, mention: Mention, proposed: ConceptId) -> bool:
        scope = self._scope
        wanted = not scope.highlights.sources or scope.in_sources(proposed)
        return wanted and not scope.hidden.hides(mention.term, proposed)
