"""A sense's query is its monosemous synonyms, or the term beside a monosemous name of a related concept."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np

from wsd_desk.background import Background
from wsd_desk.ragged import among
from wsd_desk.records import Concept, ConceptId
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

Phrase = tuple[str, ...]

_MIN_LENGTH, _MAX_LENGTH = 3, 50  # characters
_KINDS = BROADER + RELATED, NARROWER
MAX_RELATED_CONCEPTS = 30
MAX_PHRASES = 100  # of each kind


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

    def search(self, background: Background) -> np.ndarray:
        """Return the numbers of the citations that match, in order."""
        index = background.index
        assert index is not None

        def matching(phrase: Phrase) -> np.ndarray:
            ids = background.word_ids(phrase if self.quoted else _loosened(phrase))
            if self.quoted or (ids < 0).any():
                return index.phrase(ids)
            return reduce(among, (index.phrase([word]) for word in ids))

        found = list(map(matching, self.synonyms))
        if self.related and len(with_term := matching(self.term)):
            found += [among(matching(phrase), with_term) for phrase in self.related]
        return np.unique(np.concatenate([np.empty(0, np.int64), *found]))

    def _written(self, phrase: Phrase) -> str:
        if self.quoted or len(phrase) == 1:
            return f'"{" ".join(phrase)}"[tiab]'
        return f"({' AND '.join(f'{word}[tiab]' for word in _loosened(phrase))})"


def query_for(vocabulary: Vocabulary, term: str, concept_id: ConceptId) -> Query:
    own = tuple(words(term))
    concept = vocabulary.concept(concept_id)
    if concept is None:
        return Query(own)
    synonyms = _monosemous(vocabulary, [concept], {own})
    # Of a hub's relations, its parents and other links say more than its children.
    nodes = np.concatenate(
        [vocabulary.neighbours(concept_id, kinds)[:MAX_RELATED_CONCEPTS] for kinds in _KINDS]
    )
    others = map(vocabulary.concept_at, nodes[:MAX_RELATED_CONCEPTS].tolist())
    return Query(own, synonyms, _monosemous(vocabulary, others, {own, *synonyms}) if own else ())


def _monosemous(vocabulary: Vocabulary, concepts: Iterable[Concept], seen: set[Phrase]) -> tuple[Phrase, ...]:
    """Return the names that pass the paper's filters and belong to one concept alone, preferred names first."""
    concepts = list(concepts)
    names = [concept.name for concept in concepts] + [name.text for c in concepts for name in c.names]
    found: list[Phrase] = []
    for name in names:
        if not _MIN_LENGTH <= len(name) <= _MAX_LENGTH or (phrase := tuple(words(name))) in seen:
            continue
        seen.add(phrase)
        if any(map(is_content, phrase)) and len(vocabulary.senses(name)) == 1:
            found.append(phrase)
            if len(found) == MAX_PHRASES:
                break
    return tuple(found)


def _loosened(phrase: Phrase) -> Phrase:
    return tuple(word for word in phrase if is_content(word) or word.isdigit()) or phrase
