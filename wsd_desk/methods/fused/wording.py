"""What the vocabulary says of a sense, as stems that can be looked for in a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import words

if TYPE_CHECKING:
    from wsd_desk.records import Concept, ConceptId
    from wsd_desk.vocabulary import Vocabulary

_MOST_NAMES = 60
_MOST_RELATIVES = 30
_MOST_DEFINED = 300  # words
_NARROWER = frozenset(["CHD", "RN"])
_OTHERS = frozenset(["PAR", "RB", "RO", "RQ", "RL", "SY"])


@dataclass(frozen=True)
class Wording:
    """Lists of folded words. A sense that the vocabulary lacks has none."""

    concept: Concept | None
    names: list[list[str]]
    """Shortest first, and without the term itself."""
    searched: list[list[str]]
    """The names that mean nothing else, even in lower case."""
    own: list[str]
    """The names, as written, that are the term itself."""
    defined: list[str]
    narrower: list[Concept]
    others: list[Concept]


def wording(vocabulary: Vocabulary, concept_id: ConceptId, term: str) -> Wording:
    concept = vocabulary.concept(concept_id)
    if concept is None:
        return Wording(None, [], [], [], [], [], [])
    term_stems = stem_words(words(term))
    names: dict[tuple[str, ...], str] = {}
    own = []
    for text in dict.fromkeys([concept.name, *(name.text for name in concept.names)]):
        folded = words(text.partition(" (")[0])
        if stem_words(folded) == term_stems:
            own.append(text)
        elif any(map(is_content, folded)) and len(text) > 2:
            names.setdefault(tuple(folded), text)
    kept = sorted(names, key=lambda name: ("," in names[name], len(name)))[:_MOST_NAMES]
    return Wording(
        concept,
        [list(name) for name in kept],
        [list(name) for name in kept if len(name) > 1 or _is_plain(vocabulary, names[name])],
        own,
        words(" ".join(definition.text for definition in concept.definitions))[:_MOST_DEFINED],
        _relatives(vocabulary, concept_id, _NARROWER),
        _relatives(vocabulary, concept_id, _OTHERS),
    )


def _relatives(vocabulary: Vocabulary, concept: ConceptId, kinds: frozenset[str]) -> list[Concept]:
    return list(map(vocabulary.concept_at, vocabulary.neighbours(concept, kinds)[:_MOST_RELATIVES].tolist()))


def _is_plain(vocabulary: Vocabulary, name: str) -> bool:
    return len(name) > (5 if name.isupper() else 3) and len(vocabulary.senses(name)) <= 1


def likeness(long_form: str, names: Sequence[Sequence[str]]) -> float:
    """How nearly a long form is one of some stemmed names, from 0 to 1, in any order of words."""
    stems = {stem for stem in stem_words(words(long_form)) if is_content(stem)}
    joined = _triples(stems)
    best = 0.0
    for name in names:
        theirs = {stem for stem in name if is_content(stem)}
        if theirs == stems:
            return 1.0
        triples = _triples(theirs)
        best = max(best, 2 * len(joined & triples) / (len(joined) + len(triples) or 1))
    return best


def _triples(stems: set[str]) -> set[str]:
    return {stem[at : at + 3] for stem in stems for at in range(max(1, len(stem) - 2))}


def spells(term: str, names: Sequence[Sequence[str]]) -> bool:
    """Whether the term could be short for one of the names."""
    letters = "".join(words(term))
    for name in names:
        rest = iter("".join(name))
        if letters and name[0][0] == letters[0] and all(letter in rest for letter in letters):
            return True
    return False
