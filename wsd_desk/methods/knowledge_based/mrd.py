"""This module implements the machine-readable dictionary method of Jimeno-Yepes and Aronson (2010)."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from operator import mul
from typing import NamedTuple

import numpy as np

from wsd_desk.methods.batches import by_text, once_each
from wsd_desk.methods.evidence import SHOWN, summed, word_spans
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Ranking, SenseCaveat
from wsd_desk.text.stems import stems
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED

_RELATED = BROADER, RELATED, NARROWER
"""Every kind but siblings counts, in this order for a concept that has too many relations."""
_LENT = STARTER_SOURCE, MINED_SOURCE
"""The desk adds names from these sources so that a term is found. They say nothing about a sense."""


@dataclass(frozen=True, slots=True)
class _Profile:
    stems: tuple[str, ...]
    weights: Sequence[float]  # of unit length
    lack: str = ""  # what the vocabulary does not have for the concept


class _Context(NamedTuple):
    counts: Counter[str]  # by stem
    square: int  # of its length


class Mrd(Method):
    title = "Word overlap with each sense's definitions, synonyms and related terms"

    @dataclass(frozen=True)
    class Settings:
        related: int = setting(100, "The most related concepts whose names join a profile.", minimum=0)
        term: bool = setting(True, "Count the ambiguous term itself as context, as the paper does.")

    def setup(self) -> None:
        self._profile = lru_cache(maxsize=8192)(self._make_profile)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return by_text(mentions, self._score_text)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        profile = self._profile(concept)
        weights = dict(zip(profile.stems, profile.weights, strict=True))
        terms = self._shares(_context(mention.document.text), self._left_out(mention), profile)
        shares = {stem: share for stem, share in zip(profile.stems, terms, strict=True) if share}
        cosine = math.fsum(shares.values())
        places = word_spans(mention.document, stemmed=True)
        shared = tuple(
            Clue(stem, share, places[stem], f"tf·idf {weights[stem]:.3f}, {len(places[stem])}× here")
            for stem, share in shares.items()
        )
        top = sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:SHOWN]
        summary = f"Cosine {cosine:.3f}: the text has {len(shares)} of this sense's {len(weights)} stems."
        alike = naming("the text shares {} with what the vocabulary says of it", mention.document, shared)
        return Evidence(
            f"{summary} This sense {profile.lack}." if profile.lack else summary,
            (
                summed("Shared stems", shared, cosine),
                Clues("The sense's top tf·idf stems", tuple(Clue(stem, weight) for stem, weight in top)),
            ),
            reasons=alike or (Clue("the text shares no telling word with what the vocabulary says of it"),),
        )

    def _score_text(self, text: str, mentions: list[Mention]) -> list[Ranking]:
        context = _context(text)
        return once_each(
            mentions, lambda m: (m.candidates, self._left_out(m)), lambda m: self._rank(context, m)
        )

    def _rank(self, context: _Context, mention: Mention) -> Ranking:
        profiles, left_out = {c: self._profile(c) for c in mention.candidates}, self._left_out(mention)
        scores = {c: math.fsum(self._shares(context, left_out, own)) for c, own in profiles.items()}
        lacks = [SenseCaveat("{} " + lack, c) for c in sorted(scores) if (lack := profiles[c].lack)]
        if any(scores.values()):
            return Ranking(scores, *lacks)
        return Ranking.cannot_tell("no shared words", *lacks)

    def _shares(self, context: _Context, left_out: frozenset[str], profile: _Profile) -> Iterator[float]:
        """Yield the term of the cosine for each stem of a profile."""
        counts, square = context
        wanted: Iterable[str] = profile.stems
        if left_out:
            square -= sum(counts[stem] ** 2 for stem in left_out)
            wanted = [" " if stem in left_out else stem for stem in wanted]  # no stem is a space
        products = map(mul, map(counts.get, wanted, repeat(0)), profile.weights)
        return map(mul, products, repeat(1 / math.sqrt(square or 1)))

    def _left_out(self, mention: Mention) -> frozenset[str]:
        return frozenset(() if self.settings.term else stems(mention.text))

    def _make_profile(self, concept_id: ConceptId) -> _Profile:
        vocabulary = self.knowledge.vocabulary
        concept = vocabulary.concept(concept_id)
        if concept is None:
            return _Profile((), (), "is not in the vocabulary")
        limit = self.settings.related
        nearest = (vocabulary.neighbours(concept_id, kinds)[:limit].tolist() for kinds in _RELATED)
        related = [vocabulary.names_at(node)[0] for node in list(dict.fromkeys(chain(*nearest)))[:limit]]
        texts = {name.text.lower() for name in concept.names if name.source not in _LENT}
        texts |= {definition.text for definition in concept.definitions}
        counts = Counter(stems(" ".join([*sorted(texts), *related])))
        frequencies = vocabulary.concept_frequency(counts)
        size = vocabulary.info.concepts
        weights = np.fromiter(counts.values(), float) * np.log((size + 1) / frequencies.clip(1))
        unit = array("d", (weights / (math.hypot(*weights.tolist()) or 1)).tobytes())
        return _Profile(tuple(counts), unit, "" if concept.definitions else "has no definition")


@lru_cache(maxsize=16)
def _context(text: str) -> _Context:
    counts = Counter(stems(text))
    return _Context(counts, sum(map(mul, counts.values(), counts.values())))
