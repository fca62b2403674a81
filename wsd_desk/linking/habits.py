"""Annotators favour some semantic types and some sources. This module measures which, from their gold."""

import math
import threading
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import Matcher, Profile
from wsd_desk.records import ConceptId, SemanticType

HABIT_FEATURES = ("type_lift", "group_lift", "source_lacking")

_PRIOR = 20  # concepts, spread over types as the vocabulary's are
_KNOWN, _UNKNOWN = ("known", ""), ("unknown", "")

Trait = tuple[str, str]


def _type_traits(types: tuple[SemanticType, ...]) -> set[Trait]:
    traits = {trait for each in types for trait in (("type", each.id), ("group", each.group))}
    return traits or {("type", ""), ("group", "")}


class Habits:
    """These are the shares of gold's distinct concepts that have each type, group and source."""

    def __init__(self, counts: Counter[Trait], usual: dict[Trait, float]) -> None:
        self._counts, self._usual, self._known = counts, usual, counts[_KNOWN]
        self._sources = [(name, n) for (kind, name), n in counts.most_common() if kind == "source"]
        self.size = min(math.log1p(self._known + counts[_UNKNOWN]), 8) / 6
        self.unknown = counts[_UNKNOWN] / (self._known + counts[_UNKNOWN] + 1)
        """This is the share that the vocabulary lacks."""

    def features(self, profile: Profile | None) -> tuple[float, float, float]:
        if not profile or not self._known:
            return 0, 0, 0
        lifts = {"type": 0.0, "group": 0.0}
        for trait in _type_traits(profile.types):
            lift = (self._counts[trait] / self._usual[trait] + _PRIOR) / (self._known + _PRIOR)
            lifts[trait[0]] = max(lifts[trait[0]], lift)
        # If nearly all of gold's concepts are in a source, one that is not will hardly be chosen.
        lacking = next((n for source, n in self._sources if source not in profile.sources), 0)
        surprise = min(-math.log(1 - lacking / (self._known + 1)), 6)
        return math.log(lifts["type"]) / 3, math.log(lifts["group"]) / 3, surprise / 4


class HabitTracker:
    """This follows a lexicon, reading only the concepts that have come or gone since it last looked."""

    def __init__(self, matcher: Matcher, lexicon: GoldLexicon) -> None:
        self._matcher, self._lexicon, self._lock = matcher, lexicon, threading.Lock()
        self._version, self._concepts = 0, set[ConceptId]()
        self._counts = Counter[Trait]()
        self._traits: dict[ConceptId, tuple[Trait, ...]] = {}
        self._shared: dict[tuple[Trait, ...], tuple[Trait, ...]] = {}

    def habits(self, without: str) -> Habits:
        with self._lock:
            if self._version != (version := self._lexicon.version):
                concepts = self._lexicon.concepts()
                self._counts.update(self._count(concepts - self._concepts))
                self._counts.subtract(self._count(self._concepts - concepts))
                self._version, self._concepts = version, concepts
            counts = self._counts - self._count(self._lexicon.concepts_only_in(without))
            return Habits(counts, self._usual if counts else {})

    def _count(self, concepts: Iterable[ConceptId]) -> Counter[Trait]:
        return Counter(trait for concept in concepts for trait in self._traits_of(concept))

    def _traits_of(self, id_: ConceptId) -> tuple[Trait, ...]:
        if id_ not in self._traits:
            traits: tuple[Trait, ...] = (_UNKNOWN,)
            if concept := self._matcher.vocabulary.concept(id_):
                sources = {("source", name.source) for name in concept.names}
                traits = _KNOWN, *sorted(_type_traits(concept.types) | sources)
            self._traits[id_] = self._shared.setdefault(traits, traits)
        return self._traits[id_]

    @cached_property
    def _usual(self) -> dict[Trait, float]:
        """These are the shares of the vocabulary's concepts that have each type and group."""
        vocabulary, shares = self._matcher.vocabulary, dict[Trait, float]()
        sizes = np.bincount(vocabulary.arrays["type_set_of_node"], minlength=len(vocabulary.type_sets))
        for types, share in zip(vocabulary.type_sets, (sizes / sizes.sum()).tolist(), strict=True):
            for trait in _type_traits(types):
                shares[trait] = shares.get(trait, 1e-3) + share
        return shares
