"""A background keeps each of its arrays in a file of its own."""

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
