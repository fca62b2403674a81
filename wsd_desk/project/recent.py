"""A full text has thousands of mentions and entries. The latest are kept, so that a key reads only what is new."""

from __future__ import annotations

import threading
from typing import Generic, TypeVar

from wsd_desk.records import Document

T = TypeVar("T")
LONG = 5000
"""A document of so many characters is worth keeping. An abstract is read afresh about as quickly."""
_KEPT = 4


class Recent(Generic[T]):
    """This keeps a value for each of the latest long documents. Whoever takes one checks that it still holds."""

    def __init__(self) -> None:
        self._values: dict[int, T] = {}
        self._lock = threading.Lock()

    def get(self, number: int) -> T | None:
        return self._values.get(number)

    def keep(self, number: int, document: Document, value: T) -> None:
        if len(document.text) >= LONG:
            with self._lock:
                self._values.pop(number, None)
                self._values[number] = value
                for old in list(self._values)[:-_KEPT]:
                    del self._values[old]
