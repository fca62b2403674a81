"""This module learns the linker's word table from pairs of names that differ in a word or two."""

import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import combinations

import orjson

from wsd_desk.linking.words import phrase
from wsd_desk.records import ConceptId

Bag = frozenset[str]

_MAX_STEMS = 5  # of a name
_MAX_SUBSTITUTES = 12
_MIN_PROBABILITY = 0.08
_MIN_CONCEPTS = 3  # that use a stem, for it to have statistics


def word_table(
    names: Iterable[tuple[str, ConceptId]], parents: Callable[[ConceptId], Collection[ConceptId]]
) -> bytes:
    """Return the file that `WordTable` reads."""
    senses: dict[Bag, set[ConceptId]] = defaultdict(set)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for name, concept in names:
        stems, words, *_ = phrase(name)
        if 0 < len(stems) <= _MAX_STEMS:
            senses[frozenset(stems)].add(concept)
            for stem, word in zip(stems, words, strict=True):
                spellings[stem][word] += 1
    substitutes = defaultdict(list)
    for one, other, chance in _substitutions(senses):
        text = " ".join(spellings[stem].most_common(1)[0][0] for stem in sorted(other))
        substitutes[" ".join(sorted(one))].append((" ".join(sorted(other)), text, round(chance, 2)))
    best = {
        k: sorted(v, key=lambda row: (-row[2], row[0]))[:_MAX_SUBSTITUTES] for k, v in substitutes.items()
    }
    parts = _statistics(senses, parents), best
    packed = [{key: orjson.dumps(value).decode() for key, value in part.items()} for part in parts]
    table = orjson.dumps(packed, option=orjson.OPT_SORT_KEYS)
    return gzip.compress(table, mtime=0)


def _statistics(
    senses: Mapping[Bag, set[ConceptId]], parents: Callable[[ConceptId], Collection[ConceptId]]
) -> dict[str, list[float]]:
    using, idle, modifying = (defaultdict(set) for _ in range(3))
    for bag, concepts in senses.items():
        for stem in bag:
            using[stem] |= concepts
            if shorter := senses.get(bag - {stem}):
                idle[stem] |= concepts & shorter
                modifying[stem] |= {c for c in concepts - shorter if not shorter.isdisjoint(parents(c))}
    total = len(set().union(*senses.values()))
    return {
        stem: [
            round(1 - math.log(len(concepts)) / math.log(total), 2),
            round(len(idle[stem]) / (len(concepts) + 3), 2),
            round(len(modifying[stem]) / (len(concepts) + 3), 2),
        ]
        for stem, concepts in using.items()
        if len(concepts) >= _MIN_CONCEPTS
    }


def _substitutions(senses: Mapping[Bag, set[ConceptId]]) -> Iterator[tuple[Bag, Bag, float]]:
    """Yield each swap of one stem for one or two, and the share of concepts whose names it leaves synonyms."""
    bags: dict[ConceptId, list[Bag]] = defaultdict(list)
    for bag, concepts in senses.items():
        for concept in concepts:
            bags[concept].append(bag)
    support: dict[frozenset[Bag], set[ConceptId]] = defaultdict(set)
    for concept, own in bags.items():
        for one, other in combinations(own, 2):
            left, right = one - other, other - one
            if left and right and len(left) + len(right) <= 3:
                support[frozenset((left, right))].add(concept)
    support = {pair: concepts for pair, concepts in support.items() if len(concepts) > 1}
    parts = {part for pair in support for part in pair}
    contexts: dict[Bag, dict[Bag, set[ConceptId]]] = defaultdict(dict)
    for bag, concepts in senses.items():
        for part in parts.intersection(map(frozenset, (*combinations(bag, 1), *combinations(bag, 2)))):
            contexts[part][bag - part] = concepts
    for (one, other), concepts in support.items():
        here, there = contexts[one], contexts[other]
        apart = {min(here[rest]) for rest in here.keys() & there.keys() if here[rest].isdisjoint(there[rest])}
        for start, end in ((one, other), (other, one)):
            # Where the other name does not exist, that is slight evidence against.
            chance = len(concepts) / (len(concepts) + len(apart) + 1 + 0.3 * len(contexts[start]) ** 0.5)
            if chance >= _MIN_PROBABILITY:
                yield start, end, chance
