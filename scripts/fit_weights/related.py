"""This module finds closely related senses of one term, labelled by MeSH heading as MSH WSD is.

A heading's name is the term. Its rivals are headings of another semantic type whose citations mostly use that
name, as those on Cholera Vaccines use "cholera". A citation counts if it has the term and just one of the two.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wsd_desk.records import Citation, Concept, ConceptId
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import run_places, words
from wsd_desk.vocabulary import Vocabulary

_MAX_SHARE = 0.12  # of the citations, that use a term
_MIN_USING = 0.4  # of a rival's citations


class RelatedPair(NamedTuple):
    term: str
    senses: dict[ConceptId, list[int]]
    """Each sense has the positions of its citations."""


class RelatedSenses:
    def __init__(self, citations: Sequence[Citation], vocabulary: Vocabulary) -> None:
        self.citations = [citation for citation in citations if citation.headings]
        self.stems = [stem_words(words(citation.document.text)) for citation in self.citations]
        self.concepts: dict[ConceptId, Concept] = {}
        self._indexed: dict[ConceptId, set[int]] = defaultdict(set)
        self._holding: dict[str, list[int]] = defaultdict(list)
        self._headings: list[list[ConceptId]] = []
        resolved: dict[str, list[ConceptId]] = {}
        for number, citation in enumerate(self.citations):
            for heading, _ in citation.headings:
                if heading not in resolved:
                    found = vocabulary.concepts(vocabulary.resolve(f"MESH:{heading}")[:1])
                    resolved[heading] = [concept.id for concept in found.values() if concept.types]
                    self.concepts |= found
            self._headings.append([c for heading, _ in citation.headings for c in resolved[heading]])
            for concept in self._headings[-1]:
                self._indexed[concept].add(number)
            for stem in set(self.stems[number]):
                self._holding[stem].append(number)

    def pairs(self, least: int, rivals: int) -> Iterator[RelatedPair]:
        """Yield up to `rivals` pairs a term, with `least` citations of each sense. Nested names come first."""
        for own, indexed in sorted(self._indexed.items()):
            term = " ".join(words(self.concepts[own].name.partition(",")[0]))
            stems, whole = stem_words(term.split()), "," not in self.concepts[own].name
            if len(indexed) < least or not 0 < len(stems) < 4 or len(term) < 3:
                continue
            holding = min((self._holding[stem] for stem in stems), key=len)
            using = {n for n in holding if len(stems) == 1 or run_places(stems, self.stems[n])}
            if len(using) > _MAX_SHARE * len(self.citations):
                continue
            found = []
            for rival, count in Counter(
                c for n in sorted(using - indexed) for c in self._headings[n]
            ).items():
                if count < least or self.concepts[rival].types == self.concepts[own].types:
                    continue
                theirs = self._indexed[rival]
                share, alone = len(using & theirs) / len(theirs), using & indexed - theirs
                nested = set(stems) <= set(stem_words(words(self.concepts[rival].name)))
                if share >= _MIN_USING and len(alone) >= least and (nested or whole):
                    senses = {own: sorted(alone), rival: sorted(using & theirs - indexed)}
                    found.append((-(1 + nested) * share * min(count, len(alone)) ** 0.5, rival, senses))
            yield from (RelatedPair(term, senses) for _, _, senses in sorted(found)[:rivals])
