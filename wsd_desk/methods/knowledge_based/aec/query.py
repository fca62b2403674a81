"""A sense's query is its monosemous synonyms, or the term beside a monosemous name of a related concept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Self

from wsd_desk.records import ConceptId
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

Phrase = tuple[str, ...]
Written = dict[Phrase, str]
"""These are phrases, each with the first name that spells it."""

_MIN_LENGTH, _MAX_LENGTH = 3, 50  # characters
_KINDS = BROADER + RELATED, NARROWER
MAX_RELATED_CONCEPTS = 30
MAX_PHRASES = 100  # of each kind, of which the monosemous ones join a query


@dataclass(frozen=True, slots=True)
class Query:
    """A query's phrases are folded words, so no name acts as an operator. Unquoted, words may stand anywhere."""

    term: Phrase
    synonyms: tuple[Phrase, ...] = ()
    related: tuple[Phrase, ...] = ()
    quoted: bool = True

    def __str__(self) -> str:
        """Write the query in PubMed's syntax. It is empty if the sense has no monosemous relative."""
        parts = list(map(self._written, self.synonyms))
        if self.related:
            related = " OR ".join(map(self._written, self.related))
            parts.append(f"({self._written(self.term)} AND ({related}))")
        return " OR ".join(parts)

    def attempts(self) -> list[Self]:
        """Return the query and then, for when it finds nothing, the same without quotes."""
        loose = replace(self, quoted=False)
        return [self, loose] if str(loose) != str(self) else [self]

    def _written(self, phrase: Phrase) -> str:
        if self.quoted or len(phrase) == 1:
            return f'"{" ".join(phrase)}"[tiab]'
        return f"({' AND '.join(f'{word}[tiab]' for word in loosened(phrase))})"


def query_for(vocabulary: Vocabulary, term: str, concept: ConceptId) -> Query:
    own, names = tuple(words(term)), list(map(vocabulary.names_at, relatives(vocabulary, concept)))
    synonyms = phrases_of(names[:1])
    related = phrases_of(names[1:], synonyms) if own else {}
    alone, beside = (monosemous(vocabulary.senses, each, each, own) for each in (synonyms, related))
    return Query(own, alone, beside)


def relatives(vocabulary: Vocabulary, concept: ConceptId) -> list[int]:
    """Return a concept's node and then those whose names join its query; none if the vocabulary lacks it."""
    if (node := vocabulary.numbering.node(concept)) < 0:
        return []
    # Of a hub's relations, its parents and other links say more than its children.
    nearest = (vocabulary.neighbours(concept, kinds)[:MAX_RELATED_CONCEPTS].tolist() for kinds in _KINDS)
    return [node, *islice(chain(*nearest), MAX_RELATED_CONCEPTS)]


def phrases_of(concepts: Sequence[list[str]], taken: Iterable[Phrase] = ()) -> Written:
    """Return the first of some concepts' names that pass the paper's filters, preferred names first."""
    seen, found = set(taken), Written()
    for name in chain((names[0] for names in concepts), *(names[1:] for names in concepts)):
        if _MIN_LENGTH <= len(name) <= _MAX_LENGTH and (phrase := tuple(words(name))) not in seen:
            seen.add(phrase)
            if any(map(is_content, phrase)):
                found[phrase] = name
                if len(found) == MAX_PHRASES:
                    break
    return found


def monosemous(
    senses: Callable[[str], Sequence[ConceptId]], written: Written, phrases: Iterable[Phrase], term: Phrase
) -> tuple[Phrase, ...]:
    """Return those of some phrases that belong to one concept alone, and are not the term."""
    return tuple([phrase for phrase in phrases if phrase != term and len(senses(written[phrase])) == 1])


def loosened(phrase: Phrase) -> Phrase:
    """Return the words of a phrase that a query without quotes asks for."""
    return tuple(word for word in phrase if is_content(word) or word.isdigit()) or phrase
