"""The vocabularies on this computer: opening, importing, combining and removing them."""

from __future__ import annotations

import gc
import re
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.paths import RESOURCES, STARTER, home
from wsd_desk.progress import Progress, silent
from wsd_desk.vocabulary import About, Info, Vocabulary
from wsd_desk.vocabulary.about import SUFFIX
from wsd_desk.vocabulary.arrays import is_store

if TYPE_CHECKING:
    from wsd_desk.vocabulary.build.builder import Builder

ENGLISH = ("ENG",)
_NAME = re.compile(r"\w[\w.+ -]{0,63}(?<![. ])")
_OPEN: WeakValueDictionary[tuple[Path, int, int], Vocabulary] = WeakValueDictionary()


@dataclass(frozen=True, slots=True)
class Built:
    """A new vocabulary, and what had to be skipped in its files."""

    info: Info
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Listed:
    """A vocabulary on this computer. One that cannot be opened has no `info`, and says why."""

    name: str
    size: int
    info: Info | None
    problem: str = ""


def open_vocabulary(name: str | None = None) -> Vocabulary:
    """A vocabulary by name; the starter if none is given."""
    path = _existing(name or STARTER)
    status = path.stat()
    state = path, status.st_ino, status.st_mtime_ns
    vocabulary = _OPEN[state] = _OPEN.get(state) or Vocabulary(path)
    return vocabulary


def list_vocabularies() -> list[Listed]:
    """The starter, then the imported ones by name."""
    listed = []
    for name in _names():
        size = _path(name).stat().st_size
        try:
            listed.append(Listed(name, size, open_vocabulary(name).info))
        except DeskError as error:
            listed.append(Listed(name, size, None, str(error)))
    return listed


def import_vocabulary(
    path: Path | str,
    name: str,
    *,
    languages: Collection[str] = ENGLISH,
    sources: Collection[str] = (),
    background: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Built:
    """Build a vocabulary from a UMLS zip or folder or from an open format, or copy in one that is built.

    `languages` and `sources` choose among the rows of RRF files; an empty one means all. The short forms mined
    from `background` become further names. Open formats, which have few of their own, default to the starter's.
    """
    from wsd_desk.vocabulary.build.entries import add_entries
    from wsd_desk.vocabulary.readers.open import recognise
    from wsd_desk.vocabulary.readers.rrf import RrfReader

    path, target = Path(path), check_name(name, overwrite)
    source = None if is_store(path) or not path.exists() else recognise(path)
    if (source or is_store(path)) and (sources or {x.upper() for x in languages} - set(ENGLISH)):
        raise DeskError(f"{path}: languages and sources can be chosen only for RRF files of the UMLS.")
    if is_store(path):
        if background:
            raise DeskError(f"{path}: is built already. Import it, then add short forms with `combine`.")
        progress("Checking and copying", 0, 0)
        given = Vocabulary(path)
        given.arrays.check(given.info.fingerprint)
        with atomic_write(target, overwrite=overwrite) as copy:
            shutil.copyfile(path, copy)
        return Built(open_vocabulary(name).info)
    if source:

        def fill(builder: Builder) -> About:
            add_entries(builder, source.entries(progress))
            return source.about

        return Built(_build(name, fill, background or STARTER, overwrite, progress), source.remarks)
    reader = RrfReader(path, languages, sources)
    info = _build(name, lambda builder: reader.read(builder, name, progress), background, overwrite, progress)
    return Built(info, tuple(reader.release.remarks))


def combine_vocabularies(
    names: Sequence[str],
    name: str,
    *,
    background: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Built:
    """Make one vocabulary of several, merging on CUI, and add the short forms mined from `background`."""
    from wsd_desk.vocabulary.build.combining import add_combined, combined_about

    check_name(name, overwrite)
    parts = [open_vocabulary(part) for part in dict.fromkeys(names)]
    if not parts:
        raise DeskError("Name the vocabularies to combine.")

    def fill(builder: Builder) -> About:
        add_combined(builder, parts, progress)
        return combined_about(name, parts)

    return Built(_build(name, fill, background, overwrite, progress))


def remove_vocabulary(name: str) -> None:
    """Delete a vocabulary. Projects that use it keep their decisions, and still open and export."""
    if name == STARTER:
        raise DeskError("The starter is built in and cannot be removed.")
    path = _existing(name)
    gc.collect()  # Windows cannot delete a file that is still mapped
    try:
        path.unlink()
    except OSError as error:
        raise DeskError(f"{path}: cannot be removed: {error.strerror}.") from error


def check_name(name: str, overwrite: bool = False) -> Path:
    """Where a new vocabulary of this name would go. Refuses a name that is unusable or taken."""
    if name.casefold() == STARTER:
        raise DeskError("“starter” is the built-in vocabulary. Choose another name.")
    path = _path(name)
    if path.exists() and not overwrite:
        raise DeskError(
            f"There is already a vocabulary named “{name}”. Choose another name, or overwrite it."
        )
    return path


def _build(
    name: str, fill: Callable[[Builder], About], background: str | None, overwrite: bool, progress: Progress
) -> Info:
    from wsd_desk.vocabulary.build.borrowing import borrow
    from wsd_desk.vocabulary.build.builder import building
    from wsd_desk.vocabulary.short_forms import MIN_CITATIONS, add_short_forms

    mined = None
    if background:
        from wsd_desk.desk.backgrounds import open_background

        mined = open_background(background).abbreviations(MIN_CITATIONS)
    with building(_path(name), progress, overwrite=overwrite) as builder:
        about = replace(fill(builder), name=name)
        progress("Adding short forms and the starter's terms", 0, 0)
        if mined is not None:
            add_short_forms(builder, mined)
        builder.finish(about, borrowed=borrow(builder, open_vocabulary()))
    return open_vocabulary(name).info


def _path(name: str) -> Path:
    if name == STARTER:
        return RESOURCES / "vocabulary"
    if not _NAME.fullmatch(name):
        raise DeskError(
            f"“{name}” cannot name a vocabulary. Use up to 64 letters, digits, spaces and the signs . _ + -"
        )
    return home("vocabularies") / f"{name}{SUFFIX}"


def _names() -> list[str]:
    stems = {path.stem for path in home("vocabularies").glob(f"*{SUFFIX}") if path.is_file()} - {STARTER}
    return [STARTER, *sorted(filter(_NAME.fullmatch, stems), key=str.casefold)]


def _existing(name: str) -> Path:
    path = _path(name)
    if not path.is_file():
        raise DeskError(
            f"There is no vocabulary named “{name}” on this computer. There is: {', '.join(_names())}. "
            "Add one with `wsd-desk vocabulary import`."
        )
    return path
