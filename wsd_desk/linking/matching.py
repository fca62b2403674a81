"""This module finds the concepts whose names resemble a string, and describes each match. It knows no gold."""

import math
from collections.abc import Collection
from functools import cached_property, lru_cache, partial
from itertools import compress, islice
from sys import intern
from typing import NamedTuple

from wsd_desk.linking.likeness import SAME, UNLIKE, Likeness, SpanWords
from wsd_desk.linking.words import phrase, shipped_words, stems_of, stems_of_each
from wsd_desk.records import ConceptId
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.arrays import names_in
from wsd_desk.vocabulary.graph import BROADER, NARROWER
from wsd_desk.vocabulary.terms import cached_term

MESH = "MSH"
_SEARCHED_REWRITTEN = 5  # concepts
_MAX_RELATIVES = 4  # of each kind, for each leader
_GRANDPARENT = 0.8  # of a parent's score
_MAX_NAMES, _MAX_TERMS = 100, 20  # of a concept


class Effort(NamedTuple):
    """This says how hard a linker looks for near matches."""

    sure: float  # it does not look if the other candidates have more than this probability in all
    settled: float  # it does not consult the document if the best candidate has this probability
    close: float  # it tries other wordings only while every name has less than this score
    least: float  # it gives up unless some name has this score
    searched: int  # concepts
    kept: int  # concepts
    leaders: int  # the best matches, whose twins and parents are candidates too
    gold_terms: int
    parents: int = _MAX_RELATIVES  # of each leader; with fewer, it leaves out grandparents too
    fitted: int = 2  # of a concept's names, beside the one that a search found
    trusting: bool = False  # it looks for other spellings only of words that no name has


THOROUGH = Effort(sure=1, settled=0.95, close=1.1, least=0, searched=20, kept=14, leaders=3, gold_terms=8)
LIGHT = THOROUGH._replace(close=0.7, searched=8, kept=5, leaders=2, gold_terms=4)
"""This takes the place of `THOROUGH` for a string that gold has."""
SPELLED_OUT = LIGHT._replace(close=0.55, leaders=1, parents=2, fitted=1, trusting=True)
"""This takes its place for a string with a short form that its text defines."""
NAMED = SPELLED_OUT._replace(close=0, searched=0, kept=2)
"""And this does if the long form is a name. Only its parts, twins and parents are offered beside it."""
QUICK = SPELLED_OUT._replace(sure=0.3, settled=0.3, close=0, least=0.4, searched=6, kept=4, gold_terms=3)
"""This serves where only the first candidate matters."""
QUICK_TAUGHT = LIGHT._replace(sure=0.3, searched=6, kept=4, leaders=1, gold_terms=3)
"""This takes its place once there is gold, which also has spans marked that are no names."""


@lru_cache(4096)
def _shared(sources: frozenset[str]) -> frozenset[str]:
    """Concepts share the few sets of sources that there are."""
    return sources


class Profile:
    """A profile is what the linker reads of a concept, whatever the string."""

    def __init__(self, vocabulary: Vocabulary, id_: ConceptId, node: int) -> None:
        self._texts, sources = names_in(vocabulary.record(node))
        self._vocabulary, self.id, self.name = vocabulary, id_, self._texts[0]
        self._sources, self.sources = tuple(map(intern, sources)), _shared(frozenset(sources))
        self.names = tuple(map(str.lower, self._texts))
        """These are in lower case. A name is here once for each of its sources and spellings."""
        self.types = vocabulary.types_at(node)
        self.traits = (
            MESH in self.sources,
            min(math.log(len(set(self.names))), 4) / 3,
            min(len(self.sources), 4) / 4,
            min(math.log1p(vocabulary.degree(node, NARROWER)), 4) / 3,
        )

    def written(self, name: str) -> str:
        return self._texts[self.names.index(name)]

    def sources_of(self, names: Collection[str]) -> set[str]:
        return set(compress(self._sources, map(names.__contains__, self.names)))

    @cached_property
    def bags(self) -> dict[frozenset[str], list[str]]:
        """These are the names by their stems."""
        bags: dict[frozenset[str], list[str]] = {}
        names = list(dict.fromkeys(self.names))[:_MAX_NAMES]
        for name, stems in zip(names, stems_of_each(names), strict=True):
            bags.setdefault(stems, []).append(name)
        return bags

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*self.bags)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        names = [self.written(alike[0]) for alike in islice(self.bags.values(), _MAX_TERMS)]
        return tuple(dict.fromkeys(map(self._vocabulary.term, names)))

    @cached_property
    def twins(self) -> list[ConceptId]:
        """These concepts share a name with this one, other than a short form."""
        found = dict.fromkeys(
            [other for term in self.terms if len(term) > 5 for other in self._vocabulary.bearers(term)]
        )
        return [other for other in found if other != self.id][:_MAX_RELATIVES]


NAME_FEATURES = (
    *Likeness._fields,
    *("in_mesh", "names", "sources", "children"),
    *("exact", "preferred", "mesh_name", "name_sources", "coverage", "unknown"),
)


class Fit(NamedTuple):
    """This is how a concept fits a string: by which name, and with the values of `NAME_FEATURES`."""

    name: str
    features: tuple[float, ...]

    @property
    def score(self) -> float:
        return self.features[0]


_UNKNOWN = Fit("", (*UNLIKE, *[0] * (len(NAME_FEATURES) - len(UNLIKE) - 1), 1))


class Matcher:
    """A matcher remembers the concepts and strings that it has met, and may be shared between linkers.

    `remembered` is how many strings it keeps.
    """

    def __init__(self, vocabulary: Vocabulary, effort: Effort = THOROUGH, remembered: int = 512) -> None:
        self.vocabulary, self.effort = vocabulary, effort
        self.profile = lru_cache(16 * remembered)(self._profile)
        self.parents = lru_cache(1 << 14)(self._parents)
        self.matches = lru_cache(remembered)(partial(Matches, self))

    def _parents(self, concept: ConceptId) -> list[ConceptId]:
        nodes = self.vocabulary.neighbours(concept, BROADER)[:_MAX_RELATIVES]
        return list(map(self.vocabulary.numbering.id, nodes.tolist()))

    def _profile(self, concept: ConceptId) -> Profile | None:
        node = self.vocabulary.numbering.node(concept)
        return Profile(self.vocabulary, concept, node) if node >= 0 else None


class Neighbourhood(NamedTuple):
    """These are the concepts near a string, best first, and the best score among their twins and children."""

    concepts: list[ConceptId]
    by_twin: dict[ConceptId, float]
    by_child: dict[ConceptId, float]


class Matches:
    """These are the concepts that one string may name."""

    def __init__(self, matcher: Matcher, text: str, effort: Effort) -> None:
        self._matcher, self.query, self.effort = matcher, SpanWords(text, shipped_words()), effort
        self.exact = matcher.vocabulary.senses(text)
        self._fits: dict[tuple[ConceptId, str], Fit] = {}
        self._likenesses: dict[str, Likeness] = {}

    @cached_property
    def _found(self) -> dict[ConceptId, str]:
        """These are the concepts that a search finds, each with the name that it found."""
        vocabulary, query, effort = self._matcher.vocabulary, self.query, self.effort
        found = {concept: part for part in query.parts() for concept in vocabulary.senses(part)[:3]}
        nearest = self._search(query.text, effort.searched) if effort.searched else {}
        if effort.close and all(self.compare(name.lower()).score < effort.close for name in nearest.values()):
            for text in query.rewrites():
                found |= self._search(text, _SEARCHED_REWRITTEN)
        return found | nearest

    def _search(self, text: str, limit: int) -> dict[ConceptId, str]:
        hits = self._matcher.vocabulary.near(text, limit, trusting=self.effort.trusting)
        return {hit.concept: hit.name for hit in hits}

    @cached_property
    def near(self) -> Neighbourhood:
        # The name that the search found is enough to tell which concepts are worth reading.
        glance = {c: self.compare(name.lower()).score for c, name in self._found.items()}
        effort = self.effort
        if not self.exact and max(glance.values(), default=0) < effort.least:
            return Neighbourhood([], {}, {})
        kept = dict.fromkeys(
            [*self.exact, *sorted(glance, key=glance.__getitem__, reverse=True)[: effort.kept]]
        )
        concepts = sorted(kept, key=lambda concept: -self.fit(concept).score)
        by_twin: dict[ConceptId, float] = {}
        by_child: dict[ConceptId, float] = {}
        for leader in concepts[: effort.leaders]:
            if profile := self._matcher.profile(leader):
                for scores, relatives in (
                    (by_twin, profile.twins),
                    (by_child, self._matcher.parents(leader)[: effort.parents]),
                ):
                    for relative in relatives:
                        scores.setdefault(relative, self.fit(leader).score)
        parents = self._matcher.parents(concepts[0]) if concepts and effort.parents == _MAX_RELATIVES else []
        if not any(map(self._in_mesh, parents)):
            for ancestor in (each for parent in parents[:2] for each in self._matcher.parents(parent)[:2]):
                by_child.setdefault(ancestor, _GRANDPARENT * self.fit(concepts[0]).score)
        return Neighbourhood(list(dict.fromkeys([*concepts, *by_twin, *by_child])), by_twin, by_child)

    def _in_mesh(self, concept: ConceptId) -> bool:
        profile = self._matcher.profile(concept)
        return profile is not None and MESH in profile.sources

    @property
    def homonyms(self) -> int:
        """This is how many unrelated meanings the exact senses have beyond one, going by their semantic groups."""
        if len(self.exact) < 2:
            return 0
        typed = [profile.types for profile in map(self._matcher.profile, self.exact) if profile]
        return max(len({min([each.group for each in types]) for types in typed if types}) - 1, 0)

    def compare(self, name: str) -> Likeness:
        if name not in self._likenesses:
            self._likenesses[name] = self.query.compare(phrase(name))
        return self._likenesses[name]

    def fit(self, concept: ConceptId, searched: bool = True) -> Fit:
        """Fit the likeliest of a concept's names, and if the string is `searched` also the one that was found."""
        key = concept, self._found.get(concept, "").lower() if searched else ""
        if key not in self._fits:
            profile = self._matcher.profile(concept)
            self._fits[key] = self._fit(profile, key[1]) if profile else _UNKNOWN
        return self._fits[key]

    def _fit(self, profile: Profile, found: str) -> Fit:
        query, exact = self.query, profile.id in self.exact
        if exact:
            lower = query.text.lower()
            spelled = lower if lower in profile.names else cached_term(query.text).lower()
            names = [spelled] if spelled in profile.names else profile.bags.get(query.stems, [])
            likeness, coverage = SAME, 1.0
            preferred = profile.names[0] == spelled or stems_of(profile.name) == query.stems
        else:
            bags = self._most_promising(profile.bags)
            if found in profile.names:
                bags.append(stems_of(found))
            likeness, names = max(
                (self.compare(names[0]), names)
                for bag in dict.fromkeys(bags)
                if (names := profile.bags.get(bag, [found]))
            )
            coverage, preferred = query.coverage(profile.stems), profile.names[0] in names
        sources = profile.sources_of(names)
        naming = exact, preferred, MESH in sources, len(sources) / len(profile.sources), coverage, 0
        return Fit(profile.written(names[0]) if names else query.text, (*likeness, *profile.traits, *naming))

    def _most_promising(self, bags: Collection[frozenset[str]]) -> list[frozenset[str]]:
        if len(bags) <= self.effort.fitted:
            return list(bags)
        stems, reach = self.query.stems, self.query.reach
        size = len(stems) + 1
        promise = {bag: (len(bag & stems) + len(bag & reach) + 0.1) / (len(bag) + size) for bag in bags}
        return sorted(promise, key=promise.__getitem__, reverse=True)[: self.effort.fitted]
