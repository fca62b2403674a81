"""A term's senses are listed, hidden and restored here. No other sense's digit moves unless they are renumbered."""

from dataclasses import dataclass

from wsd_desk.desk.core.hidden import EVERY_TERM, HiddenSenses, Hiding
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.mending.catalogue import concept_id
from wsd_desk.errors import DeskError
from wsd_desk.project.entries import Slot
from wsd_desk.project.taught import TaughtGold
from wsd_desk.records import ConceptId

__all__ = [
    "Hiding",
    "TermSense",
    "hidden_senses",
    "hide_sense",
    "renumber_senses",
    "restore_sense",
    "sense_id",
    "term_senses",
]


@dataclass(frozen=True, slots=True)
class TermSense:
    """A sense has a `number`, which is its digit, or 0 if it is hidden or only some mentions have it."""

    number: int
    concept: ConceptId
    name: str
    gold: int
    hiding: Hiding | None = None
    state: str = ""
    """This says whether it is hidden or merged, and for which terms."""


def term_senses(desk: Desk, term: str) -> list[TermSense]:
    """List a term's senses in the order of their digits, hidden ones too, and then the rest of its gold."""
    hidden, gold = desk.finder.hidden, desk.by_concept.senses(term)
    fixed, later = _senses(desk, term)
    numbers = {id_: place for place, id_ in enumerate(hidden.digits(term, fixed, later), 1) if id_}
    own = [concept for each, concept in hidden.records if each == term]
    found = []
    for id_ in dict.fromkeys([*fixed, *later, *numbers, *gold, *own]):
        hiding = hidden.record(term, id_) if hidden.hides(term, id_) else None
        state = hiding_text(desk, hiding) if hiding else ""
        found.append(TermSense(numbers.get(id_, 0), id_, desk.concept_name(id_), gold[id_], hiding, state))
    return found


def _senses(desk: Desk, term: str) -> tuple[list[ConceptId], list[ConceptId]]:
    """Give the senses that the vocabulary, a corpus's list or a curator gave a term, and those that gold did."""
    finder = desk.finder
    exact = tuple(filter(finder.in_sources, finder.exact_senses(term)))
    if finder.vocabulary is None:  # a part has only the candidates that it was sent
        exact = next((mention.candidates for mention in desk.lists.ordered(None, 1, term=term)), ())
    listed = [id_ for each in desk.lists.inventories(term) or [()] for id_ in each or exact]
    return [*listed, *finder.senses.get(term, ())], TaughtGold(desk.index).senses(term)


def hiding_text(desk: Desk, hiding: Hiding) -> str:
    what = f"merged into {desk.concept_name(hiding.heir)}" if hiding.heir else "hidden"
    return what if hiding.term else f"{what}, for every term"


def hidden_senses(desk: Desk) -> list[Hiding]:
    """List all that is hidden. A record with an empty term holds for every term."""
    return sorted(desk.finder.hidden.records.values())


def sense_id(desk: Desk, term: str | None, name: str) -> ConceptId:
    """Find a concept by its digit among a term's senses, its id, or its code in a source."""
    senses = term_senses(desk, term) if term else []
    for sense in senses:
        if name == sense.concept or (sense.number and name == str(sense.number)):
            return sense.concept
    if term and name.isdigit() and len(name) < 3:
        raise DeskError(f"“{term}” has no sense {name}.")
    if any(concept == name for _, concept in desk.finder.hidden.records):
        return name
    found = desk.resolve(name, [sense.concept for sense in senses])
    return found.id if found else concept_id(desk, name)


def known_term(desk: Desk, typed: str | None) -> str | None:
    """Give the term that a user means, which must be one that the project or its vocabulary has."""
    if typed is None:
        return None
    term, finder = desk.term(typed), desk.finder
    recorded = term and any(each == term for each, _ in finder.hidden.records)
    if not (desk.lists.tally(term) or finder.exact_senses(term) or term in finder.senses or recorded):
        raise DeskError(f"{desk.path} has no term “{typed}”.")
    return term


def hide_sense(desk: Desk, term: str | None, concept: ConceptId) -> str:
    """Stop offering a concept for a term or, with None, for any. Return a sentence on what that did.

    Its gold stays, and its digit stays unused.
    """
    term = known_term(desk, term)
    concept = sense_id(desk, term, concept)
    name, scope = desk.concept_name(concept), scope_text(term)
    number = next((s.number for s in term_senses(desk, term) if s.concept == concept), 0) if term else 0
    if desk.finder.hidden.hides(term or EVERY_TERM, concept):
        return f"{name} is hidden {scope} already."
    with desk.action(f"hide {name} {scope}"):
        write_hiding(desk, Hiding(term or EVERY_TERM, concept))
    said = [f"{name} is hidden {scope}."]
    if term:
        said.append(f"Digit {number} stays unused." if number else "The candidates after it have moved up.")
    if gold := len(desk.by_concept.places(concept, term)):
        said.append(f"Its gold ({gold:,}) stays.")
    return " ".join(said)


def restore_sense(desk: Desk, term: str | None, concept: ConceptId) -> None:
    """Offer a hidden or merged sense again. Decisions that a merge has changed stay as they are."""
    term = known_term(desk, term)
    concept, hidden = sense_id(desk, term, concept), desk.finder.hidden
    name = desk.concept_name(concept)
    if term and (EVERY_TERM, concept) in hidden.records:
        raise DeskError(f"{name} is hidden for every term, so it can only be restored for every term.")
    if not (records := [key for key in hidden.records if key[1] == concept and term in (None, key[0])]):
        raise DeskError(f"{name} is not hidden {scope_text(term)}.")
    with desk.action(f"restore {name} {scope_text(term)}"):
        for key in records:
            erase_hiding(desk, *key)


def renumber_senses(desk: Desk, term: str) -> None:
    """Close the gaps that hidden senses left among a term's digits, so that later senses move up."""
    term = known_term(desk, term) or ""
    gaps = [s.hiding for s in term_senses(desk, term) if s.hiding and s.hiding.keeps_digit]
    if not has_gaps(desk, term):
        raise DeskError(f"The digits of “{term}” have no gap.")
    with desk.action(f"renumber the senses of “{term}”"):
        for hiding in gaps:
            write_hiding(desk, hiding._replace(term=term, keeps_digit=False))


def has_gaps(desk: Desk, term: str) -> bool:
    return None in desk.finder.hidden.digits(term, *_senses(desk, term))


def write_hiding(desk: Desk, hiding: Hiding) -> None:
    with desk.action("") as writer:
        erase_hiding(desk, hiding.term, hiding.concept, but=hiding.slot)
        writer.set(hiding.slot, hiding._asdict())


def erase_hiding(desk: Desk, term: str, concept: ConceptId, but: Slot | None = None) -> None:
    """Empty the records that hide a sense, which may be stored under an earlier id or spelling."""
    with desk.action("") as writer:
        for subject, value in desk.project.values("hidden").items():
            slot = Slot("hidden", subject)
            if slot != but and (term, concept) in HiddenSenses.read([value], desk.current_id).records:
                writer.set(slot, None)


def scope_text(term: str | None) -> str:
    return f"for “{term}”" if term else "for every term"
