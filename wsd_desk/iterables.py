"""These functions wrap, batch and group items, where Python 3.11's `itertools` does not."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import TypeVar, cast

K = TypeVar("K")
T = TypeVar("T")

Paths = Path | str | Iterable[Path | str]


def as_tuple(given: PurePath | Iterable[T]) -> tuple[T, ...]:
    """Return the items of an argument that takes several. A lone string or path is one item, and "" is none."""
    if isinstance(given, str | PurePath):
        return (cast(T, given),) if given else ()
    return tuple(given)


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield the items lazily in lists of `size`, of which the last may be shorter."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def weighed_chunks(items: Iterable[T], weight: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Yield the items lazily in lists, each of which ends with the item that brings its weight to the limit."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        if (total := total + weight(item)) >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def grouped(pairs: Iterable[tuple[K, T]]) -> dict[K, list[T]]:
    """Collect the values of each key from pairs of a key and a value, keeping their order."""
    groups: dict[K, list[T]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
