"""Candidates are proposed for given spans here, and ranked in their context."""

from collections.abc import Iterator, Mapping, Sequence

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import ConceptId, Label, Mention


class SpanLinker:
    """This ranks with one method, which it fits on a term's `labels` when it first meets the term."""

    def __init__(
        self, knowledge: Knowledge, spec: str, scope: MentionFinder, labels: Mapping[str, list[Label]]
    ) -> None:
        self._linker, self._method = knowledge.linker, registry.get(spec, knowledge)
        self._scope, self._unfitted = scope, dict(labels)

    def link(self, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, dict[ConceptId, float]]]:
        """Yield each mention with its candidates' probabilities. Where the method cannot tell, the linker's stand."""
        scope, offered, priors = self._scope, [], []
        asked = list(map(scope.with_senses, mentions))
        for mention, found in zip(asked, self._linker.propose(asked), strict=True):
            if scope.highlights.sources:
                found = [c for c in found if c.concept in mention.candidates or scope.in_sources(c.concept)]
            found = scope.without_hidden(mention.term, found)
            priors.append({candidate.concept: candidate.probability for candidate in found})
            parts = mention.document, mention.spans, mention.term, tuple(priors[-1])
            offered.append(Mention(*parts, entity_type=mention.entity_type))
            if labels := self._unfitted.pop(mention.term, None):
                self._method.fit(mention.term, labels)
        for mention, prior, ranking in zip(offered, priors, self._method.score(offered), strict=True):
            yield mention, {id_: ranking.chance(id_) for id_ in prior} if ranking.scores else prior
