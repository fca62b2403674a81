"""The readers of open formats share this base."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wsd_desk.formats import Report
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress
from wsd_desk.records import Definition, Name
from wsd_desk.vocabulary.about import About, ConceptEntry


class Reader:
    """A reader reads the files of one format. What it has to skip goes into `report`."""

    def __init__(self, files: Sequence[Path], report: Report) -> None:
        self.files, self.report = files, report
        self.about = About("")  # complete once the entries have been read

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        raise NotImplementedError

    def beside(self, pattern: str) -> list[Path]:
        """List the files in the same folder whose lower-case name fits a pattern, in order."""
        listed = sorted(self.files[0].parent.iterdir())
        return [path for path in listed if Path(path.name.lower()).match(pattern) and path.is_file()]


def names(texts: Iterable[str], source: str) -> tuple[Name, ...]:
    return tuple(Name(text, source) for text in dict.fromkeys(map(single_spaced, texts)) if text)


def definitions(text: str, source: str) -> tuple[Definition, ...]:
    return (Definition(single_spaced(text), source),) if text.strip() else ()
