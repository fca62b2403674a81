"""A curator chooses among a mention's senses, each under its digit."""

from dataclasses import dataclass

from wsd_desk.desk.desk import Desk
from wsd_desk.records import Concept, Decision, Mention

MAX_DIGIT = 9


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense is a concept with its place among the term's senses, from 1, or 0 if it is not one of them."""

    number: int
    concept: Concept
    guideline: str = ""

    @property
    def key(self) -> str:
        return str(self.number) if 1 <= self.number <= MAX_DIGIT else ""

    @property
    def definition(self) -> str:
        return self.concept.definitions[0].text if self.concept.definitions else "no definition"

    @property
    def gloss(self) -> str:
        """The gloss is the semantic types followed by the definition."""
        types = ", ".join(each.name for each in self.concept.types)
        return f"{types} · {self.definition}" if types else self.definition

    def matches(self, typed: str) -> bool:
        """Tell whether each typed word is part of the concept's id, name or semantic types."""
        concept = self.concept
        words = " ".join([concept.id, concept.name, *(each.name for each in concept.types)]).casefold()
        return all(word in words for word in typed.casefold().split())


def senses_of(desk: Desk, mention: Mention, decision: Decision | None = None) -> tuple[Sense, ...]:
    """List the mention's candidates in the order of their digits, then any other concept of `decision`."""
    numbers = desk.lists.digits(mention)
    names = dict(zip(decision.concepts, decision.names, strict=False)) if decision else {}
    guidelines = desk.lists.guidelines(mention.term)
    return tuple(
        Sense(
            numbers.get(id_, 0),
            desk.concept(id_) or Concept(id_, names.get(id_) or "Not in the vocabulary"),
            guidelines.get((mention.term, id_), ""),
        )
        for id_ in dict.fromkeys([*numbers, *(decision.concepts if decision else ())])
    )
