"""This module implements the machine-readable dictionary method of Jimeno-Yepes and Aronson (2010)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from wsd_desk.methods.evidence import SHOWN, summed, word_spans
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Ranking, SenseCaveat
from wsd_desk.text.stems import is_content, stem_words, stems
from wsd_desk.text.tokens import tokenize
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

_RELATED = BROADER, RELATED, NARROWER
"""Every kind but siblings counts, in this order for a concept that has too many relations."""
_LENT = STARTER_SOURCE, MINED_SOURCE
"""The desk adds names from these sources so that a term is found. They say nothing about a sense."""


@dataclass(frozen=True, slots=True)
class _Profile:
    weights: dict[str, float]  # by stem, of unit length
    lack: str = ""  # what the vocabulary does not have for the concept


class Mrd(Method):
    title = "Word overlap with each sense's definitions, synonyms and related terms"

    @dataclass(frozen=True)
    class Settings:
        related: int = setting(100, "The most related concepts whose names join a profile.", minimum=0)
        term: bool = setting(True, "Count the ambiguous term itself as context, as the paper does.")

    def setup(self) -> None:
        self._profile = lru_cache(maxsize=4096)(self._make_profile)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [self._rank(mention) for mention in mentions]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        profile = self._profile(concept)
        shares = self._shares(self._context(mention), concept)
        cosine = math.fsum(shares.values())
        places = word_spans(mention.document, stemmed=True)
        shared = tuple(
            Clue(stem, share, places[stem], f"tf·idf {profile.weights[stem]:.3f}, {len(places[stem])}× here")
            for stem, share in shares.items()
        )
        top = sorted(profile.weights.items(), key=lambda item: (-item[1], item[0]))[:SHOWN]
        summary = (
            f"Cosine {cosine:.3f}: the text has {len(shares)} of this sense's {len(profile.weights)} stems."
        )
        alike = naming("the text shares {} with what the vocabulary says of it", mention.document, shared)
        return Evidence(
            f"{summary} This sense {profile.lack}." if profile.lack else summary,
            (
                summed("Shared stems", shared, cosine),
                Clues("The sense's top tf·idf stems", tuple(Clue(stem, weight) for stem, weight in top)),
            ),
            reasons=alike or (Clue("the text shares no telling word with what the vocabulary says of it"),),
        )

    def _rank(self, mention: Mention) -> Ranking:
        context = self._context(mention)
        scores = {c: math.fsum(self._shares(context, c).values()) for c in mention.candidates}
        lacks = [SenseCaveat("{} " + lack, c) for c in sorted(scores) if (lack := self._profile(c).lack)]
        if any(scores.values()):
            return Ranking(scores, *lacks)
        return Ranking.cannot_tell("no shared words", *lacks)

    def _shares(self, context: dict[str, float], concept: ConceptId) -> dict[str, float]:
        """Return the terms of the cosine."""
        weights = self._profile(concept).weights
        return {stem: context[stem] * weights[stem] for stem in context.keys() & weights.keys()}

    def _context(self, mention: Mention) -> dict[str, float]:
        context = _context(mention.document.text)
        if self.settings.term:
            return context
        own = stems(mention.text)
        return _unit({stem: weight for stem, weight in context.items() if stem not in own})

    def _make_profile(self, concept_id: ConceptId) -> _Profile:
        vocabulary = self.knowledge.vocabulary
        concept = vocabulary.concept(concept_id)
        if concept is None:
            return _Profile({}, "is not in the vocabulary")
        limit = self.settings.related
        nearest = (vocabulary.neighbours(concept_id, kinds)[:limit].tolist() for kinds in _RELATED)
        related = map(vocabulary.concept_at, list(dict.fromkeys(chain(*nearest)))[:limit])
        texts = {name.text.lower() for name in concept.names if name.source not in _LENT}
        texts |= {definition.text for definition in concept.definitions}
        counts = Counter(stems(" ".join([*sorted(texts), *(other.name for other in related)])))
        frequencies = vocabulary.concept_frequency(list(counts)).tolist()
        size = vocabulary.info.concepts
        weights = {
            stem: count * math.log((size + 1) / max(frequency, 1))
            for (stem, count), frequency in zip(counts.items(), frequencies, strict=True)
        }
        return _Profile(_unit(weights), "" if concept.definitions else "has no definition")


@lru_cache(maxsize=16)
def _context(text: str) -> dict[str, float]:
    return _unit(Counter(stem_words(filter(is_content, tokenize(text).words))))


def _unit(weights: dict[str, Any]) -> dict[str, float]:
    length = math.hypot(*weights.values()) or 1.0
    return {stem: weight / length for stem, weight in weights.items()}
