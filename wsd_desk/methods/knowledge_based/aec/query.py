"""A sense's query is its monosemous synonyms, or the term beside a monosemous name of a related concept."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple, Self

from wsd_desk.records import ConceptId
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

Phrase = tuple[str, ...]

_MIN_LENGTH, _MAX_LENGTH = 3, 50  # characters
_KINDS = BROADER + RELATED, NARROWER
MAX_RELATED_CONCEPTS = 30
MAX_PHRASES = 100  # of each kind


class Names(NamedTuple):
    """These are a concept's names that may join a query, each as a phrase and as written."""

    preferred: list[tuple[Phrase, str]]
    others: list[tuple[Phrase, str]]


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
    names = [names_of(vocabulary, node) for node in relatives(vocabulary, concept)]
    return query_of(lambda name: is_monosemous(vocabulary, name), tuple(words(term)), names)


def relatives(vocabulary: Vocabulary, concept: ConceptId) -> list[int]:
    """Return a concept's node and then those whose names join its query; none if the vocabulary lacks it."""
    if (node := vocabulary.numbering.node(concept)) < 0:
        return []
    # Of a hub's relations, its parents and other links say more than its children.
    nearest = (vocabulary.neighbours(concept, kinds)[:MAX_RELATED_CONCEPTS].tolist() for kinds in _KINDS)
    return [node, *islice(chain(*nearest), MAX_RELATED_CONCEPTS)]


def names_of(vocabulary: Vocabulary, node: int) -> Names:
    """Return the names of a concept that pass the paper's filters."""
    names = vocabulary.names_at(node)
    fitting = [(tuple(words(name)), name) for name in names if _MIN_LENGTH <= len(name) <= _MAX_LENGTH]
    others = [each for each in fitting if any(map(is_content, each[0]))]
    preferred = [each for each in others[:1] if each[1] == names[0]]
    return Names(preferred, others[len(preferred) :])


def is_monosemous(vocabulary: Vocabulary, name: str) -> bool:
    return len(vocabulary.senses(name)) == 1


def query_of(
    monosemous: Callable[[str], bool],
    term: Phrase,
    names: Sequence[Names],
    useful: tuple[Container[Phrase], Container[Phrase]] | None = None,
) -> Query:
    """Make a query from the names of a sense's `relatives`.

    Synonyms and related names that are not among the `useful` of their kind may be left out, which spares asking
    whether they are monosemous.
    """
    synonyms = _chosen(monosemous, names[:1], {term}, useful and useful[0])
    related = _chosen(monosemous, names[1:], {term, *synonyms}, useful and useful[1]) if term else ()
    return Query(term, synonyms, related)


def _chosen(
    monosemous: Callable[[str], bool],
    concepts: Sequence[Names],
    seen: set[Phrase],
    useful: Container[Phrase] | None,
) -> tuple[Phrase, ...]:
    """Return the first phrases that belong to one concept alone, preferred names first."""
    first: dict[Phrase, str] = {}
    for phrase, name in chain(*(each.preferred for each in concepts), *(each.others for each in concepts)):
        if phrase not in seen:
            first.setdefault(phrase, name)
    phrases = list(first)
    if useful is not None:
        while phrases and phrases[-1] not in useful:
            phrases.pop()
        if len(phrases) <= MAX_PHRASES:  # then none can take another's place
            phrases = [phrase for phrase in phrases if phrase in useful]
    return tuple(islice((phrase for phrase in phrases if monosemous(first[phrase])), MAX_PHRASES))


def loosened(phrase: Phrase) -> Phrase:
    """Return the words of a phrase that a query without quotes asks for."""
    return tuple(word for word in phrase if is_content(word) or word.isdigit()) or phrase
