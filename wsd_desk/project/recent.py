"""What was read of the latest documents is kept, so that a key reads only what is new."""

from __future__ import annotations

import threading
from typing import Generic, TypeVar

from wsd_desk.records import Document

T = TypeVar("T")
LONG = 5000
"""A document of so many characters may have thousands of mentions and entries, so few such are kept."""
_KEPT = {True: 4, False: 64}  # by whether they are long


class Recent(Generic[T]):
    """This keeps a value for each of the latest documents. Whoever takes one checks that it still holds."""

    def __init__(self) -> None:
        self._values: dict[bool, dict[int, T]] = {True: {}, False: {}}
        self._lock = threading.Lock()

    def get(self, number: int) -> T | None:
        return self._values[True].get(number) or self._values[False].get(number)

    def keep(self, number: int, document: Document, value: T) -> None:
        is_long = len(document.text) >= LONG
        with self._lock:
            for values in self._values.values():
                values.pop(number, None)
            (values := self._values[is_long])[number] = value
            if len(values) > _KEPT[is_long]:
                del values[next(iter(values))]
