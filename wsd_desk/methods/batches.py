"""Going through a batch of mentions."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from wsd_desk.records import Mention

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def in_groups(
    mentions: Sequence[Mention], key: Callable[[Mention], K], work: Callable[[K, list[Mention]], Sequence[T]]
) -> list[T]:
    """Call `work` once for each group of mentions with one key, and give its results in the mentions' order."""
    groups: dict[K, list[int]] = {}
    for position, mention in enumerate(mentions):
        groups.setdefault(key(mention), []).append(position)
    results: dict[int, T] = {}
    for value, positions in groups.items():
        results.update(zip(positions, work(value, [mentions[p] for p in positions]), strict=True))
    return [results[position] for position in range(len(mentions))]
