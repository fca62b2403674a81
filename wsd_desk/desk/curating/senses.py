"""A curator chooses among a mention's senses, each under its digit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from wsd_desk.desk.desk import Desk
from wsd_desk.iterables import grouped
from wsd_desk.methods.protocol import proposed_in
from wsd_desk.records import Candidate, Concept, ConceptId, Decision, Definition, Mention, Provenance, Ranking

MAX_DIGIT = 9
_UNKNOWN = (Definition("Not in the vocabulary", ""),)
_OF_THE_TERM = frozenset({Provenance.EXACT, Provenance.GOLD, Provenance.ADDED})


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense is a concept with its place among the term's senses, from 1, or 0 if it is not one of them."""

    number: int
    concept: Concept
    guideline: str = ""
    provenance: tuple[Provenance | str, ...] = ()
    matched: str = ""
    """This name of the concept is the one that is like the mention."""

    @property
    def origin(self) -> str:
        """Say where the sense came from, as in `exact name, gold`."""
        return ", ".join(self.provenance)

    @property
    def origin_in_full(self) -> str:
        telling = self.matched and self.matched.casefold() != self.concept.name.casefold()
        return f"{self.origin} (“{self.matched}”)" if telling else self.origin

    @property
    def key(self) -> str:
        return str(self.number) if 1 <= self.number <= MAX_DIGIT else ""

    @property
    def shown_id(self) -> str:
        """This is the concept's id, unless that is all the name it has."""
        return "" if self.concept.id == self.concept.name else self.concept.id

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
    """List the mention's candidates in the order of their digits, then any other concept of `decision`.

    Those of a blind mention do not say where they came from, since that would be a hint. Without the vocabulary
    that is not known.
    """
    numbers = desk.lists.digits(mention)
    untold = desk.is_blind(mention) or desk.lacks_vocabulary
    offered = {} if untold else {each.concept: each for each in desk.candidates.of(mention)}
    names = dict(zip(decision.concepts, decision.names, strict=False)) if decision else {}
    guidelines, senses = desk.lists.guidelines(mention.term), []
    for id_ in dict.fromkeys([*numbers, *(decision.concepts if decision else ())]):
        concept = desk.concept(id_) or Concept(id_, names.get(id_) or id_, definitions=_UNKNOWN)
        candidate, guideline = offered.get(id_) or Candidate(id_, ()), guidelines.get((mention.term, id_), "")
        senses.append(Sense(numbers.get(id_, 0), concept, guideline, candidate.provenance, candidate.matched))
    return tuple(senses)


def proposers_of(mention: Mention, rankings: Mapping[str, Ranking]) -> dict[ConceptId, list[str]]:
    """Give the concepts that methods add to a mention's candidates, each with the methods that do."""
    return grouped((id_, spec) for spec, ranking in rankings.items() for id_ in proposed_in(ranking, mention))


def with_proposed(
    desk: Desk, mention: Mention, senses: Sequence[Sense], proposers: Mapping[ConceptId, Sequence[str]]
) -> tuple[Sense, ...]:
    """Add to a mention's senses those that methods propose, under the next digits that no sense has had."""
    listed = {sense.concept.id for sense in senses}
    if not (new := [id_ for id_ in proposers if id_ not in listed]):
        return tuple(senses)
    first = 1 + max((sense.number for sense in senses), default=0)
    if desk.finder.hidden:  # a hidden sense keeps its digit, also if that is the last
        digits = desk.lists.digits(replace(mention, candidates=(*mention.candidates, new[0])))
        first = max(first, digits.get(new[0], first))
    added = (
        Sense(
            number,
            desk.concept(id_) or Concept(id_, id_, definitions=_UNKNOWN),
            provenance=(f"proposed by {', '.join(proposers[id_])}",),
        )
        for number, id_ in enumerate(new, first)
    )
    return *senses, *added


def new_digit_text(desk: Desk, mention: Mention, before: Iterable[Sense], decision: Decision) -> str:
    """Say which digit a chosen candidate has now that gold has made it a sense of the term, if it has another."""
    chosen = [
        s for s in before if s.concept.id in decision.concepts and _OF_THE_TERM.isdisjoint(s.provenance)
    ]
    digits = desk.lists.digits(mention) if chosen else {}
    moved = (s for s in chosen if s.number != digits.get(s.concept.id, s.number) <= MAX_DIGIT)
    return " ".join(
        f"{s.concept.name} is now sense {digits[s.concept.id]} of “{mention.text}”." for s in moved
    )


def shared_senses(desk: Desk, mentions: Iterable[Mention]) -> dict[ConceptId, Sense]:
    """Gather the senses of a term's mentions. One whose digit is not the same for all of them gets none."""
    shared: dict[ConceptId, Sense] = {}
    for mention in {each.candidates: each for each in mentions}.values():
        for sense in senses_of(desk, mention):
            if shared.setdefault(sense.concept.id, sense).number != sense.number:
                shared[sense.concept.id] = replace(sense, number=0)
    return shared
