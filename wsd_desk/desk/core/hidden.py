"""A hidden sense is no longer on offer, for one term or for all. One that was merged gives way to its heir."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from wsd_desk.project.entries import Slot
from wsd_desk.project.renaming import current_term
from wsd_desk.records import ConceptId

EVERY_TERM = ""


class Hiding(NamedTuple):
    """This is the log's record of a hidden sense. Its digit stays unused until the term is renumbered."""

    term: str
    concept: ConceptId
    heir: ConceptId = ""
    keeps_digit: bool = True

    @property
    def slot(self) -> Slot:
        return Slot("hidden", f"{self.term}\t{self.concept}")


@dataclass(frozen=True)
class HiddenSenses:
    """These are a project's hidden senses, by term and concept. A term's own record goes before that for all."""

    records: Mapping[tuple[str, ConceptId], Hiding] = field(default_factory=dict)

    @classmethod
    def read(cls, values: Iterable[Mapping[str, Any]], current_id: Callable[[ConceptId], ConceptId]) -> Self:
        records = {}
        for stored in sorted(Hiding(*(value[name] for name in Hiding._fields)) for value in values):
            concept, heir = current_id(stored.concept), stored.heir and current_id(stored.heir)
            if concept != heir:  # a later release may have merged them too
                for term in (stored.term, current_term(stored.term)):
                    records[term, concept] = Hiding(term, concept, heir, stored.keeps_digit)
        return cls(records)

    def __bool__(self) -> bool:
        return bool(self.records)

    def record(self, term: str, concept: ConceptId) -> Hiding | None:
        return self.records.get((term, concept)) or self.records.get((EVERY_TERM, concept))

    def stand_in(self, term: str, concept: ConceptId) -> ConceptId:
        """Give what is offered in a concept's place: itself, its heir, or nothing.

        If merged files have made senses each other's heirs, the one with the least id stays.
        """
        chain: list[ConceptId] = []
        while concept and (hiding := self.record(term, concept)):
            if concept in chain:
                return min(chain[chain.index(concept) :])
            chain.append(concept)
            concept = hiding.heir
        return concept

    def hides(self, term: str, concept: ConceptId) -> bool:
        return self.stand_in(term, concept) != concept

    def stand_ins(self, term: str, concepts: Iterable[ConceptId]) -> dict[ConceptId, ConceptId]:
        """Map what is offered to the concept whose place it has. An heir that is listed keeps its own place."""
        offered = {concept: self.stand_in(term, concept) for concept in concepts}
        places: dict[ConceptId, ConceptId] = {}
        for concept, new in offered.items():
            if new == concept or (new and new not in offered):
                places.setdefault(new, concept)
        return places

    def digits(
        self, term: str, fixed: Sequence[ConceptId], later: Sequence[ConceptId]
    ) -> list[ConceptId | None]:
        """List a term's senses by their digits, with None for a digit that stays unused.

        An heir takes a hidden sense's digit, unless it has one of its own among the `fixed` senses.
        """
        order: list[ConceptId | None] = []
        for concept in dict.fromkeys([*fixed, *later]):
            new, hiding = self.stand_in(term, concept), self.record(term, concept)
            if new and new not in order and (new == concept or new not in fixed):
                order.append(new)
            elif new != concept and hiding and hiding.keeps_digit:
                order.append(None)
        return order

    def differences(self, other: Self) -> set[str]:
        """Name the terms for which the two offer something else. `EVERY_TERM` may be among them."""
        return {term for term, _, _ in set(self.key).symmetric_difference(other.key)}

    @property
    def key(self) -> list[tuple[str, ConceptId, ConceptId]]:
        return sorted((each.term, each.concept, each.heir) for each in self.records.values())
