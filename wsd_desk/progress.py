"""How long work reports on itself and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called often with the stage, the units done and their total (0 if unknown). May raise `Cancelled`."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
