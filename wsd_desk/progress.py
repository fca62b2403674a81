"""Long work reports on itself through a callback, from which it also learns that it should stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol


class Progress(Protocol):
    """This callback is given the stage, the units done and their total (0 if unknown), and may raise `Cancelled`."""

    def __call__(self, stage: str, done: int, total: int, /) -> None: ...


def silent(stage: str, done: int, total: int) -> None:
    """Ignore the progress of work that nobody watches."""


def _unwatched() -> AbstractContextManager[Progress]:
    return nullcontext(silent)


watcher: Callable[[], AbstractContextManager[Progress]] = _unwatched
"""This gives the callback for long work that no caller asked for, such as indexing on first use. A face may set it."""
