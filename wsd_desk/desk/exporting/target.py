"""An export's files appear together once all are written, and replace nothing unasked."""

import gzip
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.formats.cards import CARD_JSON, checksum, companion, listed
from wsd_desk.project.file import is_project

CARD_MARKDOWN, CONCEPTS = "data-card.md", "concepts.csv"


@dataclass
class Draft:
    """A draft is an export being written. `corpus` does not exist yet."""

    corpus: Path
    target: Path
    is_folder: bool
    _stack: ExitStack
    _replaceable: set[str]
    _beside: list[Path] = field(default_factory=list)

    def beside(self, name: str) -> Path:
        """Return where to write a file that goes with the corpus: inside a folder, or next to a file."""
        if self.is_folder:
            return self.corpus / name
        final = companion(self.target, False, name)
        self._beside.append(
            self._stack.enter_context(atomic_write(final, overwrite=name in self._replaceable))
        )
        return self._beside[-1]

    def checksums(self) -> dict[str, str]:
        if not self.is_folder:
            return {path.name: checksum(path) for path in [self.corpus, *self._beside] if path.exists()}
        files = sorted(path for path in self.corpus.rglob("*") if path.is_file())
        return {path.relative_to(self.corpus).as_posix(): checksum(path) for path in files}


def uncompressed(path: Path) -> Path:
    """Return where to write a file before `compress` is called on it."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def compress(path: Path) -> None:
    """Make a file whose name ends in .gz. No time is stored, so the same corpus has the same checksum."""
    if (plain := uncompressed(path)) != path:
        with plain.open("rb") as source, gzip.GzipFile(path, "wb", mtime=0) as sink:
            shutil.copyfileobj(source, sink)


def check_replaceable(target: Path, is_folder: bool) -> None:
    """Even when asked to, an export replaces neither a project nor a folder that holds other things."""
    if target.is_dir():
        ours = {CARD_JSON, *listed(target / CARD_JSON)} if is_folder else set()
        for path in target.rglob("*"):
            if not path.is_dir() and path.relative_to(target).as_posix() not in ours:
                raise DeskError(
                    f"{target} is a folder with other files, such as {path.name}. Choose another name."
                )
    elif target.is_file() and is_project(target):
        raise DeskError(f"{target} is a project, which an export never replaces. Choose another name.")


@contextmanager
def drafted(target: Path, is_folder: bool, overwrite: bool) -> Iterator[Draft]:
    check_replaceable(target, is_folder)
    names = () if is_folder else (CARD_JSON, CARD_MARKDOWN, CONCEPTS)
    companions = {name: companion(target, False, name) for name in names}
    # The untouched card of a corpus that is no longer there describes nothing.
    earlier = listed(companion(target, is_folder, CARD_JSON))
    stale = {
        n for n, path in companions.items() if path.is_file() and earlier.get(path.name) == checksum(path)
    }
    replaceable = set(names) if overwrite else stale | ({CARD_JSON} if earlier else set())
    with ExitStack() as cards, atomic_write(target, overwrite=overwrite) as corpus:
        yield Draft(corpus, target, is_folder, cards, replaceable)
    if CONCEPTS in stale and companions[CONCEPTS].name not in listed(companions[CARD_JSON]):
        companions[CONCEPTS].unlink()  # of the earlier export, and not of this one
