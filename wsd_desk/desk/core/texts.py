"""Texts are taken from a Python caller here, in whatever shape a script or a notebook has them."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from pathlib import Path, PurePath
from typing import Any

from wsd_desk import formats
from wsd_desk.arguments import described
from wsd_desk.errors import DeskError
from wsd_desk.files.streams import RECORD_LIMIT, too_long
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Document

Text = str | Document | Path
Texts = Text | Iterable[Any] | Mapping[Any, Any]
Key = str | int

_EXPECTED = "Expected a string, a Document or a Path"


def keyed_documents(texts: Texts, progress: Progress = silent) -> list[tuple[Key, Document]]:
    """Return each text as a document, unaltered, with what tells it from the others: its key, id or position."""
    given: Any = [texts] if isinstance(texts, str | Document | PurePath) else texts
    if hasattr(given, "columns"):  # going through a data frame would give its headings
        raise DeskError("Expected texts, not a whole table. Pass one column, such as frame['abstract'].")
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise DeskError(f"{_EXPECTED}, or a list of them, not {described(given)}.")
    is_keyed = hasattr(given, "items")
    found = [
        (key if isinstance(text, str) or (is_keyed and text is document) else document.id or key, document)
        for key, text in (given.items() if is_keyed else enumerate(given))  # type: ignore[attr-defined]
        for document in _documents(key, text, progress)
    ]
    kind = int if all(isinstance(key, Integral) for key, _ in found) else str  # a column has one type
    return [(kind(key), document) for key, document in found]


def _documents(key: object, text: object, progress: Progress) -> Iterator[Document]:
    if isinstance(text, Document):
        yield text
    elif isinstance(text, PurePath):
        report = formats.Report()
        yield from (each.document for each in formats.read(Path(text), report, progress))
        for line in report.lines():
            warnings.warn(line, stacklevel=2)
    elif not isinstance(text, str):
        raise DeskError(f"Text {key!r} is {described(text)}. {_EXPECTED}.")
    elif len(text) > RECORD_LIMIT:
        raise too_long(f"Text {key!r}", "it")
    elif os.path.splitext(text)[1] and os.path.isfile(text):  # noqa: PTH113, PTH122  (Path raises on a long text)
        raise DeskError(f"“{text}” is a file's name, not a text. To read the file, pass Path({text!r}).")
    else:
        try:
            yield Document(text, key if isinstance(key, str) else f"text-{key}")  # a position is no PMID
        except UnicodeEncodeError as error:
            raise DeskError(f"Text {key!r} has half of a surrogate pair at {error.start}.") from None
