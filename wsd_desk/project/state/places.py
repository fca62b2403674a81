"""A long document has thousands of mentions, among which those near a place are found here by bisection."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from wsd_desk.project.gold import Spans


def extent(spans: Spans) -> tuple[int, int]:
    """Give the first start and the last end of a mention's spans."""
    return spans[0] if len(spans) == 1 else (min(spans)[0], max(end for _, end in spans))


class Places(NamedTuple):
    """These are mentions' spans in reading order. None reaches further than `longest` from where it sorts."""

    ordered: Sequence[Spans]
    longest: int

    @classmethod
    def of(cls, places: Iterable[Spans]) -> Places:
        ordered = sorted(places)
        return cls(ordered, _longest(ordered))

    def changed(self, added: Collection[Spans], gone: Collection[Spans] = ()) -> Places:
        """Give these places with some that are new to them, and without some others."""
        if not (added or gone):
            return self
        ordered = list(self.ordered)
        for spans in gone:
            del ordered[bisect_left(ordered, spans)]
        for spans in added:
            insort(ordered, spans)
        return Places(ordered, max(self.longest, _longest(added)))

    def around(self, spans: Spans) -> list[Spans]:
        """List the places that overlap a mention, counting any gap within either as a part of it."""
        start, end = extent(spans)
        first, last = (
            bisect_left(self.ordered, ((at, 0),)) for at in (start - self.longest, end + self.longest)
        )
        near = ((at, extent(at)) for at in self.ordered[first:last])
        return [at for at, (begins, ends) in near if begins < end and start < ends]


def _longest(places: Iterable[Spans]) -> int:
    return max((end - start for start, end in map(extent, places)), default=0)
