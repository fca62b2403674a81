"""This module implements the machine-readable dictionary method of Jimeno-Yepes and Aronson (2010)."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, filterfalse, repeat
from operator import mul, truediv
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from wsd_desk.iterables import chunks
from wsd_desk.methods.batches import by_text, memoised, once_each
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
_MAX_PROFILES = 8192
_TOGETHER = 20_000  # mentions, whose profiles are made at once


@dataclass(frozen=True, slots=True)
class _Profile:
    stems: tuple[str, ...]
    weights: Sequence[float]  # of unit length
    lack: str = ""  # what the vocabulary does not have for the concept


_Profiles = dict[ConceptId, _Profile]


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
        self._profiles: LRUCache[ConceptId, _Profile] = LRUCache(_MAX_PROFILES)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        rankings: list[Ranking] = []
        for some in chunks(mentions, _TOGETHER):
            profiles = self._profiles_of(chain.from_iterable(mention.candidates for mention in some))
            rankings += by_text(some, partial(self._score_text, profiles))
        return rankings

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        profile = self._profiles_of([concept])[concept]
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

    def _score_text(self, profiles: _Profiles, text: str, mentions: list[Mention]) -> list[Ranking]:
        rank = partial(self._rank, profiles, _context(text))
        return once_each(mentions, lambda m: (m.candidates, self._left_out(m)), rank)

    def _rank(self, profiles: _Profiles, context: _Context, mention: Mention) -> Ranking:
        left_out = self._left_out(mention)
        scores = {c: math.fsum(self._shares(context, left_out, profiles[c])) for c in mention.candidates}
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

    def _profiles_of(self, concepts: Iterable[ConceptId]) -> _Profiles:
        ordered = sorted(set(concepts))
        return dict(
            zip(ordered, memoised(self._profiles, ordered, ordered, self._make_profiles), strict=True)
        )

    def _make_profiles(self, concepts: list[ConceptId]) -> list[_Profile]:
        """The related concepts are read in the order in which they are stored, and each stem is looked up once."""
        vocabulary, related = self.knowledge.vocabulary, list(map(self._related, concepts))
        names = {node: vocabulary.names_at(node)[0] for node in sorted(set(chain(*related)))}
        idf, profiles = dict[str, float](), []
        for id_, nodes in zip(concepts, related, strict=True):
            if (concept := vocabulary.concept(id_)) is None:
                profiles.append(_Profile((), (), "is not in the vocabulary"))
                continue
            texts = {name.text.lower() for name in concept.names if name.source not in _LENT}
            texts |= {definition.text for definition in concept.definitions}
            counts = Counter(stems(" ".join([*sorted(texts), *map(names.__getitem__, nodes)])))
            if new := list(filterfalse(idf.__contains__, counts)):
                ratios = (vocabulary.info.concepts + 1) / np.maximum(vocabulary.concept_frequency(new), 1)
                idf.update(zip(new, np.log(ratios).tolist(), strict=True))
            weights = list(map(mul, counts.values(), map(idf.__getitem__, counts)))
            unit = array("d", map(truediv, weights, repeat(math.hypot(*weights) or 1)))
            profiles.append(_Profile(tuple(counts), unit, "" if concept.definitions else "has no definition"))
        return profiles

    def _related(self, concept: ConceptId) -> list[int]:
        limit = self.settings.related
        nearest = (
            self.knowledge.vocabulary.neighbours(concept, kinds)[:limit].tolist() for kinds in _RELATED
        )
        return list(dict.fromkeys(chain(*nearest)))[:limit]


@lru_cache(maxsize=16)
def _context(text: str) -> _Context:
    counts = Counter(stems(text))
    return _Context(counts, sum(map(mul, counts.values(), counts.values())))
