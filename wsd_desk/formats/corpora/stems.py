"""Where each document is a file, the file is named after the document's id, which reading gives back."""

import re
import unicodedata
from collections import Counter
from urllib.parse import unquote

from wsd_desk.files.names import file_name, percent_encoded

_NUMBERED = re.compile(r"(?<=.)__(?=[0-9]+\Z)")


class Stems:
    """This names the files of one folder. The second document with the id `123` gets `123__2`."""

    def __init__(self) -> None:
        self._uses = Counter[str]()

    def next(self, id_: str) -> str:
        """Return a stem that is new also on file systems that ignore case and how an accent is encoded."""
        stem = _NUMBERED.sub(percent_encoded("__"), file_name(id_))
        self._uses[key := unicodedata.normalize("NFD", stem).casefold()] += 1
        return f"{stem}__{self._uses[key]}" if self._uses[key] > 1 else stem


def id_of(stem: str) -> str:
    """Return the id of the document whose file has this stem."""
    return unquote(_NUMBERED.split(stem)[0])
