"""Arrays on disk, and rows of uneven length kept as one flat array with offsets."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, DTypeLike

from wsd_desk.background.info import damaged, own_file


def load(folder: Path, name: str) -> np.ndarray:
    """Map an array into memory, read-only."""
    path = own_file(folder, f"{name}.npy")
    try:
        return np.asarray(npy.open_memmap(path, mode="r"))
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def save(folder: Path, **arrays: np.ndarray) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


@contextmanager
def appending(folder: Path, name: str, dtype: DTypeLike) -> Iterator[Callable[[ArrayLike], None]]:
    """Write a flat array piece by piece, never holding it whole."""
    length = 0
    with (folder / f"{name}.npy").open("wb") as file:

        def write_header() -> None:  # numpy pads it, so that it keeps its size as the array grows
            described = {"descr": npy.dtype_to_descr(np.dtype(dtype)), "fortran_order": False}
            npy.write_array_header_1_0(file, {**described, "shape": (length,)})

        def append(values: ArrayLike) -> None:
            nonlocal length
            piece = np.ascontiguousarray(values, dtype)
            file.write(piece.data)
            length += len(piece)

        write_header()
        yield append
        file.seek(0)
        write_header()


def offsets(lengths: ArrayLike) -> np.ndarray:
    """Where each row starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every position in the given ranges, in order."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def rows(starts: np.ndarray, chosen: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions of some rows, and the length of each row."""
    numbers = np.asarray(chosen, np.int64)
    first = starts[numbers].astype(np.int64)
    lengths = starts[numbers + 1] - first
    return spread(first, lengths), lengths


def runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of a sorted array, and how often each occurs."""
    bounds = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=bounds[1:-1])
    edges = np.flatnonzero(bounds)
    return ordered[edges[:-1]], np.diff(edges)


def tally(values: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Row, value and count of each distinct value in each row, in that order. Negative values are left out."""
    keys = np.repeat(np.arange(len(lengths), dtype=np.int64) << 32, lengths) + values
    distinct, counts = runs(np.sort(keys[values >= 0]))
    return distinct >> 32, distinct & 0xFFFFFFFF, counts
