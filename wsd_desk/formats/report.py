"""What a reading found, and what it had to leave out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.phrases import printable

_KEPT = 1000  # places for each kind of remark; the rest are only counted
_DETAIL = 200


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
    """Counts of what was read, and remarks by kind. One report may serve several files."""

    documents: int = 0
    answers: int = 0
    formats: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, list[Remark]] = field(default_factory=dict)
    to_fetch: list[str] = field(default_factory=list)
    """The PMIDs in files that have no abstracts, such as PubMed's CSV."""
    _aliases: dict[str, str] = field(default_factory=dict)

    def remark(self, kind: str, file: object, line: int = 0, detail: str = "") -> None:
        """Count one thing of a kind, such as "Relations left out"."""
        self.counts[kind] += 1
        if self.counts[kind] <= _KEPT:
            detail = printable(self._shown(detail)[:_DETAIL])
            self.remarks.setdefault(kind, []).append(Remark(printable(self._shown(str(file))), line, detail))

    def lines(self, places: int = 5) -> list[str]:
        """Each kind of remark with its count and its first places. Empty if there is nothing to say."""
        lines = []
        for kind, remarks in self.remarks.items():
            lines.append(f"{kind}: {self.counts[kind]:,}")
            lines += [f"  {remark}" for remark in remarks[:places]]
            if more := self.counts[kind] - len(remarks[:places]):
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
