"""Postings say where each value of a long array occurs. Words and headings are indexed so."""

from pathlib import Path

import numpy as np

from wsd_desk.background.arrays import appending, load
from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, spread

SEGMENT = 1 << 23
"""This many values are indexed together. Building holds one segment at a time."""


def write_postings(folder: Path, name: str, distinct: int, progress: Progress) -> None:
    """Index the array `name`, whose values are below `distinct`; negative ones are not indexed."""
    length = len(load(folder, name))
    with (
        appending(folder, f"{name}_places", np.uint32) as add_places,
        appending(folder, f"{name}_bounds", np.uint32) as add_bounds,
    ):
        for start in range(0, length, SEGMENT):
            progress(f"Indexing {name}", start, length)
            keys = load(folder, name)[start : start + SEGMENT].astype(np.int64)
            add_bounds(offsets(np.bincount(keys + 1, minlength=distinct + 1))[1:])
            keys <<= 32
            keys |= np.arange(len(keys), dtype=np.uint32)
            keys.sort()
            add_places(keys.astype(np.uint32))


class Postings:
    """This is an array together with its inverted index."""

    def __init__(self, folder: Path, name: str, distinct: int) -> None:
        self.values = load(folder, name)
        self._places = load(folder, f"{name}_places")
        self._bounds = load(folder, f"{name}_bounds").reshape(-1, distinct + 1)
        self._bases = np.arange(len(self._bounds), dtype=np.int64) * SEGMENT

    def places(self, value: int, limit: int) -> np.ndarray:
        """Return the positions that hold a value, in order, or the last `limit` if there are more."""
        starts = self._bounds[:, value].astype(np.int64)
        lengths = self._bounds[:, value + 1] - starts
        if (extra := lengths.sum() - limit) > 0:
            skipped = np.clip(extra - offsets(lengths)[:-1], 0, lengths)
            starts, lengths = starts + skipped, lengths - skipped
        return self._places[spread(self._bases + starts, lengths)] + np.repeat(self._bases, lengths)
