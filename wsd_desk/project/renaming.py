"""The log is never rewritten, so ids and terms that a later release spells otherwise are renamed as they are read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from wsd_desk.project.answers import StoredAnswer
from wsd_desk.records import ConceptId, Decision, Mention
from wsd_desk.vocabulary.terms import term_of


@lru_cache(maxsize=1 << 14)
def current_term(term: str) -> str:
    """Spell a stored term as the finder now does. One with a capital is a short form, or a benchmark's own."""
    return term_of(term) if term.islower() else term


class Renaming:
    """A renaming gives the id that now stands for a stored one, such as the CUI that a local sense has gained."""

    def __init__(self, successor: Callable[[ConceptId], ConceptId] = str) -> None:
        self.concept = lru_cache(maxsize=1 << 16)(successor)
        self.names: Mapping[ConceptId, str] = {}
        """A local concept can be edited, so its name of now goes before the one that a decision recorded."""
        self.merged: Mapping[ConceptId, ConceptId] = {}
        """These local concepts were merged into others for every term, so an answer with one means its heir."""

    def meant(self, id_: ConceptId) -> ConceptId:
        """Give the concept that an answer with this id now stands for."""
        return self.merged.get(current := self.concept(id_), current)

    def concepts(self, ids: Iterable[ConceptId]) -> tuple[ConceptId, ...]:
        return tuple(dict.fromkeys(map(self.concept, ids)))

    def mention(self, mention: Mention) -> Mention:
        """Rename a stored mention. An imported one keeps its corpus's term."""
        term = mention.term if mention.origin == "imported" else current_term(mention.term)
        candidates = self.concepts(mention.candidates)
        same = (term, candidates) == (mention.term, mention.candidates)
        return mention if same else replace(mention, term=term, candidates=candidates)

    def named(self, decision: Decision) -> Decision:
        """Give a decision the present names of its local concepts."""
        if not self.names or self.names.keys().isdisjoint(decision.concepts):
            return decision
        return replace(decision, names=tuple(map(self.names.get, decision.concepts, decision.names)))

    def answer(self, answer: StoredAnswer) -> StoredAnswer:
        decision, concept = answer.decision, self.concept
        if self.merged and not self.merged.keys().isdisjoint(decision.concepts):
            named = zip_longest(decision.concepts, decision.names, fillvalue="")
            heirs = {self.merged.get(id_, id_): name for id_, name in named}
            outcome = decision.outcome if len(heirs) > 1 else "any"
            decision = replace(decision, outcome=outcome, concepts=tuple(heirs), names=tuple(heirs.values()))
            answer = answer._replace(decision=decision)
        if (current := self.named(decision)) is not decision:
            answer = answer._replace(decision=(decision := current))
        if all(concept(id_) == id_ for id_ in (*decision.concepts, decision.suggested, *answer.offered)):
            return answer
        names = dict(zip(map(concept, decision.concepts), decision.names, strict=False))
        decision = replace(
            decision,
            concepts=self.concepts(decision.concepts),
            names=tuple(names.values()),
            suggested=concept(decision.suggested),
        )
        return StoredAnswer(
            answer.entries, {**answer.value, "offered": self.concepts(answer.offered)}, decision
        )
