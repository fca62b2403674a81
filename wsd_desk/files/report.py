"""A report says what a reading or writing found, and what it had to leave out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.phrases import printable
from wsd_desk.records import Document

MAX_PLACES = 1000  # places for each kind of remark; the rest are only counted
MAX_DETAIL = 200


@dataclass(frozen=True, slots=True)
class Remark:
    file: str
    line: int
    detail: str

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.detail}" if self.detail else place


@dataclass
class Report:
    """A report goes with one reading of any number of files. It counts what was read, with remarks by kind."""

    encoding: str = ""
    """The user said to read text files in this encoding. If it is empty, each file's is detected."""
    spans_only: bool = False
    """Only the places of mentions are wanted, so their labels may be missing or wrong."""
    full_text: bool = False
    """Articles are wanted whole. Otherwise one without annotations gives its title and abstract."""
    documents: int = 0
    answers: int = 0
    formats: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, list[Remark]] = field(default_factory=dict)
    to_fetch: list[str] = field(default_factory=list)
    """These are the PMIDs in files that have no abstracts, such as PubMed's CSV."""
    texts: Callable[[str], Sequence[Document]] = field(default=lambda _: (), repr=False, compare=False)
    """This finds the documents at hand that have an id, for a table of mentions that lacks its texts."""
    _aliases: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            "text".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise DeskError(
                f"There is no encoding “{self.encoding}”. Try utf-8, cp1252, mac-roman or utf-16."
            ) from None

    def muted(self) -> "Report":
        """Return a report that nobody reads, for a first look at a file that is then read properly."""
        return Report(self.encoding, self.spans_only, self.full_text)

    def remark(self, kind: str, file: object, line: int = 0, detail: str = "") -> None:
        """Count one thing of a kind, such as "Records skipped"."""
        self.counts[kind] += 1
        if self.counts[kind] <= MAX_PLACES:
            detail = printable(self._shown(detail)[:MAX_DETAIL])
            self.remarks.setdefault(kind, []).append(Remark(printable(self._shown(str(file))), line, detail))

    def forget(self, kind: str) -> None:
        """Drop the remarks of a kind that does not apply to this reading."""
        del self.counts[kind]
        self.remarks.pop(kind, None)

    def lines(self, places: int = 5) -> list[str]:
        """Return each kind of remark with its count and its first places."""
        lines = []
        for kind, remarks in self.remarks.items():
            lines.append(f"{kind}: {self.counts[kind]:,}")
            lines += [f"  {remark}" for remark in remarks[:places]]
            if places and (more := self.counts[kind] - len(remarks[:places])):
                lines.append(f"  and {more:,} more")
        return lines

    @contextmanager
    def showing(self, temporary: Path, name: object) -> Iterator[None]:
        """In remarks and errors, call a temporary file or folder by the name that the user knows."""
        self._aliases[str(temporary)] = str(name)
        try:
            yield
        except DeskError as error:
            error.args = (self._shown(str(error)),)
            raise
        finally:
            del self._aliases[str(temporary)]

    def _shown(self, text: str) -> str:
        for temporary, name in reversed(self._aliases.items()):
            text = text.replace(temporary, name)
        return text
