"""Candidates are proposed for given spans here, and ranked in their context."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.methods import registry
from wsd_desk.methods.guard import Guarded
from wsd_desk.methods.protocol import PREPARED_MENTIONS, SLOW_BATCH
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Caveat, ConceptId, Label, Mention, Ranking


class PluginFailed(DeskError):
    """A plug-in that fails stops its linking, since the linker's answers would otherwise pass for its own."""


class SpanOffer(NamedTuple):
    """This is a mention with the probabilities of its candidates. `own` says that a method put one of them first."""

    mention: Mention
    chances: dict[ConceptId, float]
    own: bool = False


def offers(linker: Linker, scope: MentionFinder, mentions: Sequence[Mention]) -> Iterator[SpanOffer]:
    """Yield each mention with the candidates that the linker finds within the scope, best first."""
    asked = list(map(scope.with_senses, mentions))
    for mention, found in zip(asked, linker.propose(asked), strict=True):
        if scope.highlights.sources:
            found = [c for c in found if c.concept in mention.candidates or scope.in_sources(c.concept)]
        prior = {each.concept: each.probability for each in scope.without_hidden(mention.term, found)}
        yield SpanOffer(with_candidates(mention, tuple(prior)), prior)


def with_candidates(mention: Mention, candidates: tuple[ConceptId, ...]) -> Mention:
    """Return a mention as found with these candidates, in this order."""
    if candidates == mention.candidates and mention.origin == "found":
        return mention
    return Mention(mention.document, mention.spans, mention.term, candidates, "found", mention.entity_type)


class SpanRanker:
    """This ranks with one method, which it fits on a term's `labels` when it first meets the term."""

    def __init__(self, method: Guarded, scope: MentionFinder, labels: Mapping[str, list[Label]]) -> None:
        self._method, self._scope, self._labels, self._met = method, scope, labels, set[str]()
        self._is_plugin = registry.is_plugin(method.spec)

    def rank(self, offered: Sequence[SpanOffer], progress: Progress = silent) -> Iterator[SpanOffer]:
        """Yield each offer with the method's probabilities, also of any candidates that it proposes.

        Where it cannot tell, the linker's stand. Scores that are no probabilities only order the candidates: the
        first then gets the linker's probability that any of them is right.
        """
        method, mentions = self._method, [offer.mention for offer in offered]
        self._meet(mentions)
        shared: dict[tuple, tuple[dict[ConceptId, float], bool]] = {}
        for (mention, prior, _), ranking in zip(offered, self._ranked(mentions, progress), strict=True):
            if not (told := shared.get(key := (id(ranking), mention.term, mention.candidates))):
                told = self._told(mention, prior, ranking)
                if method.probabilities and told[1]:  # the linker's probabilities had no part in it
                    shared[key] = told
            yield SpanOffer(mention, *told)

    def _told(
        self, mention: Mention, prior: dict[ConceptId, float], ranking: Ranking
    ) -> tuple[dict[ConceptId, float], bool]:
        method = self._method
        if self._is_plugin and Caveat.FAILED in ranking.caveats:
            raise PluginFailed(f"{method.name} {ranking.reason} (document {mention.document.id}).")
        kept = [id_ for id_ in ranking.scores if id_ in prior or self._in_scope(mention, id_)]
        if method.probabilities or not kept:
            chances = {id_: ranking.chance(id_) for id_ in kept} or prior
        else:
            kept.sort(key=ranking.scores.__getitem__, reverse=True)
            chances = dict.fromkeys(kept, 0.0) | {kept[0]: sum(prior.values()) if kept[0] in prior else 1.0}
        return chances, ranking.winner in chances

    def _meet(self, mentions: list[Mention]) -> None:
        method = self._method
        for term, own in grouped((m.term, m) for m in mentions if m.term not in self._met).items():
            self._met.add(term)
            if method.prepares and self._is_plugin:  # `learned` links as well without, and far sooner
                method.prepare(term, own[:PREPARED_MENTIONS])
            if method.learns and (term in self._labels or self._is_plugin):
                method.fit(term, self._labels.get(term, []))

    def _ranked(self, mentions: list[Mention], progress: Progress) -> list[Ranking]:
        if not self._method.slow:
            return self._method.score(mentions)
        rankings: list[Ranking] = []

        def report(*_: object) -> None:
            progress(f"Asking {self._method.name}", len(rankings), len(mentions))

        for some in chunks(mentions, SLOW_BATCH):
            report()
            rankings += self._method.score(some, report)
        return rankings

    def _in_scope(self, mention: Mention, proposed: ConceptId) -> bool:
        scope = self._scope
        wanted = not scope.highlights.sources or scope.in_sources(proposed)
        return wanted and not scope.hidden.hides(mention.term, proposed)
