"""Slow steps keep their results in the work folder, so that a second run starts from them."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from wsd_desk.files.atomic import atomic_write

T = TypeVar("T")


def kept(work: Path, name: str, make: Callable[[], T]) -> T:
    """Return what `make` returns, or what it returned in an earlier run."""
    path = work / f"{name}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    made = make()
    with atomic_write(path) as unfinished:
        unfinished.write_bytes(pickle.dumps(made))
    return made
