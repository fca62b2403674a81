"""The catalogue lists all gold by concept. It holds no suggestion, and no answer that is still sealed."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.formats.identifiers import normalised
from wsd_desk.project.by_concept import GoldPlace
from wsd_desk.project.taught import TaughtGold
from wsd_desk.records import ConceptId, Decision, Mention
from wsd_desk.text.tokens import words

__all__ = ["NO_CONCEPT", "Catalogue", "GoldConcept", "GoldPlace", "concept_id", "has_words"]

NO_CONCEPT = {outcome: decision_text(Decision(outcome)) for outcome in ("none", "not-a-term")}
"""Gold that names no concept is listed under its outcome, with these names."""
_CUI = re.compile(r"C\d{7}")
_MIN_ID_PREFIX = 4


@dataclass(frozen=True, slots=True)
class GoldConcept:
    """A concept is gold for so many mentions, which `terms` counts by their strings, commonest first."""

    id: ConceptId
    name: str
    types: tuple[str, ...]
    mentions: int
    documents: int
    terms: dict[str, int]

    @property
    def label(self) -> str:
        """This is its name or, if the vocabulary lacks it, its commonest string in quotes."""
        return self.name or f"“{next(iter(self.terms))}”"

    @property
    def strings(self) -> str:
        return ", ".join(f"{term} {count:,}" for term, count in self.terms.items())


class _About(NamedTuple):
    name: str
    types: tuple[str, ...]
    words: Collection[str]


class Catalogue:
    """This is as of the desk's last refresh. It remembers concepts' names, so keep one for many queries."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._source: object = None
        self._known: dict[ConceptId, _About] = {}
        self._listed: tuple[object, list[tuple[GoldConcept, str]]] = None, []
        self._folded = cache(lambda term: " ".join(words(term)))
        self._recorded = cache(desk.by_concept.recorded_names)

    def concepts(self, search: str = "") -> list[GoldConcept]:
        """List the concepts that gold names, commonest first. `search` keeps those with such an id, name or string."""
        desk = self.desk
        version = TaughtGold(desk.index).version(), desk.vocabulary, desk.defined
        if version != self._listed[0]:
            self._listed = version, self._list()
        if not search.strip():
            return [concept for concept, _ in self._listed[1]]
        is_coded, typed = self._id_matcher(search), words(search)
        return [
            concept
            for concept, texts in self._listed[1]
            if is_coded(concept.id) or (typed and typed[0] in texts and _is_in_a_line(texts, typed))
        ]

    def _list(self) -> list[tuple[GoldConcept, str]]:
        """List every concept with its names and strings, as lines of folded words."""
        documents, found = self.desk.by_concept.documents(), []
        for id_, terms in self.desk.by_concept.terms().items():
            name, types, named = self._about(id_)
            concept = GoldConcept(id_, name, types, terms.total(), documents.get(id_, 0), _by_count(terms))
            found.append((concept, "\n".join([" ".join(named), *map(self._folded, terms)])))
        return sorted(found, key=lambda each: (-each[0].mentions, each[0].label.casefold(), each[0].id))

    def places(self, concept: ConceptId, term: str | None = None) -> list[GoldPlace]:
        """List where a concept is gold, in reading order, without reading any text."""
        return self.desk.by_concept.places(concept, term)

    def mentions(
        self, concept: ConceptId, term: str | None = None, limit: int | None = None
    ) -> list[Mention]:
        """List a concept's gold mentions in reading order."""
        desk = self.desk
        found = desk.by_concept.mentions(self.places(concept, term)[:limit]).values()
        states = {each: desk.document_state(each) for each in {mention.document for mention in found}}
        return [state.mention for m in found if (state := states[m.document].states.get(m.spans))]

    def terms(self, concept: ConceptId) -> dict[str, int]:
        """Count a concept's gold mentions by their strings, commonest first."""
        return _by_count(Counter(place.term for place in self.places(concept)))

    def matcher(self, search: str) -> Callable[[ConceptId], bool]:
        """Make a test for the concepts that have this id or code, or a name whose words begin as these do."""
        is_coded, typed = self._id_matcher(search), words(search)
        return lambda concept: is_coded(concept) or has_words(self._about(concept).words, typed)

    def _id_matcher(self, search: str) -> Callable[[ConceptId], bool]:
        search = search.strip()
        coded = self.desk.resolve(search) or self.desk.resolve(search.upper()) if search else None
        start = search.casefold()
        ids = {start, coded.id.casefold() if coded else ""}
        if len(search) < _MIN_ID_PREFIX or not any(map(str.isdigit, search)):
            return lambda concept: concept.casefold() in ids
        return lambda concept: (
            (own := concept.casefold()) in ids or own.startswith(start) or f":{start}" in own
        )

    def _about(self, id_: ConceptId) -> _About:
        desk = self.desk
        if (source := (desk.vocabulary, desk.defined)) != self._source:
            self._source, self._known = source, {}
        if not (about := self._known.get(id_)):
            concept = None if id_ in NO_CONCEPT else desk.concept(id_)
            name = concept.name if concept else NO_CONCEPT.get(id_, "")
            name = name or (self._recorded().get(id_, "") if desk.lacks_vocabulary else "")
            names = (
                [name, *(each.text for each in concept.names)] if concept and id_ in desk.defined else [name]
            )
            types = tuple(each.name for each in concept.types) if concept else ()
            about = self._known[id_] = _About(name, types, words(" ".join(names)))
        return about


def has_words(text: Collection[str], typed: Collection[str]) -> bool:
    """Tell whether some words were typed, and each is the beginning of one of a text's."""
    return bool(typed) and all(any(word.startswith(each) for word in text) for each in typed)


def _is_in_a_line(lines: str, typed: Collection[str]) -> bool:
    return any(has_words(line.split(), typed) for line in lines.splitlines())


def _by_count(terms: Counter[str]) -> dict[str, int]:
    return dict(terms.most_common() if len(terms) > 1 else terms)


def concept_id(desk: Desk, code: str) -> ConceptId:
    """Give the id that a user means by an id or a source's code. It may be one that the vocabulary lacks."""
    code, used = code.strip(), desk.by_concept.concepts()
    if code in used:
        return code
    if concept := desk.resolve(code):
        return concept.id
    if (spelt := normalised(code)) in used or _CUI.fullmatch(
        spelt
    ):  # a small vocabulary lacks most of the UMLS
        return spelt
    raise DeskError(f"“{code}” is no concept of the vocabulary “{desk.settings.vocabulary}”, or of the gold.")
