"""These helpers let a method work through a batch of mentions without doing anything twice."""

from collections.abc import Callable, Hashable, MutableMapping, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from wsd_desk.iterables import grouped
from wsd_desk.records import ConceptId, Mention

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
U = TypeVar("U")

TermKey = tuple[str, tuple[ConceptId, ...]]
"""A term and its sorted candidates identify what a method can share between mentions."""


def term_key(mention: Mention) -> TermKey:
    return mention.term, tuple(sorted(mention.candidates))


def memoised(
    cache: MutableMapping[K, T], keys: Sequence[K], items: Sequence[U], work: Callable[[list[U]], Sequence[T]]
) -> list[T]:
    """Return each item's result, calling `work` once for all those whose keys the cache lacks."""
    found = {key: cache[key] for key in keys if key in cache}
    if new := {key: item for key, item in zip(keys, items, strict=True) if key not in found}:
        for key, result in zip(new, work(list(new.values())), strict=True):
            cache[key] = found[key] = result
    return [found[key] for key in keys]


def once_each(items: Sequence[U], key: Callable[[U], Hashable], work: Callable[[U], T]) -> list[T]:
    """Return each item's result, which is worked out for the first item with its key."""
    found: dict[Hashable, T] = {}
    keyed = zip(map(key, items), items, strict=True)
    return [found[own] if own in found else found.setdefault(own, work(item)) for own, item in keyed]


def by_text(mentions: Sequence[Mention], work: Callable[[str, list[Mention]], Sequence[T]]) -> list[T]:
    """Call `work` once for each document's text and mentions, and give its results in the mentions' order."""
    return in_groups(mentions, attrgetter("document.text"), work)


def in_order(items: Sequence[U], key: Callable[[U], Any], work: Callable[[list[U]], Sequence[T]]) -> list[T]:
    """Call `work` on the items sorted by a key, and give its results in the items' own order."""
    order = sorted(range(len(items)), key=list(map(key, items)).__getitem__)
    results = dict(zip(order, work([items[position] for position in order]), strict=True))
    return [results[position] for position in range(len(items))]


def in_groups(
    items: Sequence[U], key: Callable[[U], K], work: Callable[[K, list[U]], Sequence[T]]
) -> list[T]:
    """Call `work` once for each group of items with one key, and give its results in the items' order."""
    results: dict[int, T] = {}
    for value, positions in grouped((key(item), n) for n, item in enumerate(items)).items():
        results.update(zip(positions, work(value, [items[p] for p in positions]), strict=True))
    return [results[position] for position in range(len(items))]
