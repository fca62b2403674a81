"""Backgrounds: building, fetching, listing, opening and removing them."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from wsd_desk.background import Background, BuildSettings, Info
from wsd_desk.background.baseline import BASELINE_URL, FILE_NAME, download_baseline
from wsd_desk.errors import DeskError
from wsd_desk.paths import RESOURCES, STARTER, home
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent

DEFAULT_FILES = 4
"""Of the baseline, for a first background."""

_NAME = re.compile(r"\w(?:[\w .+-]{0,62}\w)?")
_XML_FILE = re.compile(r"[^.].*\.xml(\.(gz|bz2|xz|zip))?", re.IGNORECASE)
DEFAULTS = BuildSettings()
_LACKS = {
    "index": "It holds statistics only, so aec knows just the starter's senses.",
    "vectors": "It has too few words for vectors, which embedding needs.",
    "cooccurrence": "It has too few MeSH headings to tell which go together.",
    "journals": "None of its journals has descriptors, which jdi needs.",
}


@dataclass(frozen=True)
class Listed:
    """A background on this computer. One that cannot be used has a `problem` in place of its `info`."""

    name: str
    bytes: int
    info: Info | None
    problem: str = ""


def open_background(name: str | None = None) -> Background:
    """A background by name; the starter by default."""
    if name is None or name == STARTER:
        return Background(RESOURCES / "background")
    if not _folder(name).is_dir():
        raise _unknown(name)
    return Background(_folder(name))


def list_backgrounds() -> list[Listed]:
    """The starter, then the user's."""
    listed = []
    for name, folder in _installed().items():
        try:
            listed.append(Listed(name, _size(folder), replace(Info.read(folder), name=name)))
        except DeskError as error:
            listed.append(Listed(name, _size(folder), None, str(error)))
    return listed


def unfinished_backgrounds() -> dict[str, int]:
    """The bytes kept for each build that was stopped or is still running. Building it again carries on."""
    return {folder.name: _size(folder) for folder in sorted(home("unfinished").iterdir()) if folder.is_dir()}


def remove_background(name: str) -> None:
    """Delete a background, and whatever an unfinished build of that name has left."""
    with _alone(name) as work:
        if not _folder(name).exists() and not work.exists():
            raise _unknown(name)
        try:
            shutil.rmtree(work, ignore_errors=True)
            if _folder(name).exists():
                _folder(name).rename(work)  # so that it goes whole or not at all
                work.unlink() if work.is_symlink() else shutil.rmtree(work)
        except OSError as error:
            raise DeskError(f"{_folder(name)}: cannot be removed: {error.strerror}.") from error


def build_background(
    files: Iterable[Path | str],
    name: str,
    settings: BuildSettings = DEFAULTS,
    *,
    journals: Path | str | None = None,
    mrcoc: Path | str | None = None,
    vocabulary: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Background:
    """Learn from PubMed XML files, or folders of them. After a stop, the same call carries on.

    Workers are new processes, so a script must call this under `if __name__ == "__main__":`.
    """
    from wsd_desk.background.build import Recipe, build

    with _alone(name) as work:
        check_new_name(name, overwrite)
        journals, mrcoc = (Path(path) if path else None for path in (journals, mrcoc))
        recipe = Recipe(_xml_files(files), settings, journals, mrcoc, _existing_vocabulary(vocabulary))
        build(recipe, _folder(name), work, workers, scheduler, overwrite=overwrite, progress=progress)
    return open_background(name)


def fetch_background(
    files: int,
    name: str,
    settings: BuildSettings = DEFAULTS,
    *,
    url: str = "",
    workers: int | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Background:
    """Download some files of the PubMed baseline and build from them. They are deleted afterwards."""
    from wsd_desk.background.build import Recipe, build

    if files < 1:
        raise DeskError(f"The number of files must be at least 1, not {files}.")
    with _alone(name) as work:
        check_new_name(name, overwrite)
        recipe = Recipe(download_baseline(url or BASELINE_URL, files, work / "downloads", progress), settings)
        build(recipe, _folder(name), work, workers, None, overwrite=overwrite, progress=progress)
    return open_background(name)


def check_new_name(name: str, overwrite: bool = False) -> None:
    """Refuse a name that a new background cannot have."""
    _check_own(name)
    if _folder(name).exists() and not overwrite:
        raise DeskError(
            f"There is already a background “{name}”. Choose another name, or remove that one first."
        )


def describe(info: Info) -> list[str]:
    """What a background holds and lacks, and how it was made, in a few sentences."""
    files = sum(given.role == "citations" for given in info.inputs)
    tables = "".join(f", with {given.name}" for given in info.inputs if given.role != "citations")
    settings = ", ".join(f"{name} {value}" for name, value in asdict(info.settings).items())
    lines = [
        f"“{info.name}”: {counted(info.citations, 'citation')} and {info.tokens:,} words "
        f"from {counted(files, 'file')}{tables}.",
        f"Word vectors: {settings}.",
    ]
    if info.dropped:
        lines.append(f"Citations that a later record replaced or deleted: {info.dropped:,}.")
    return lines + [lack for part, lack in _LACKS.items() if part not in info.parts]


def known_headings(background: Background, vocabulary: str | None) -> int:
    """How many of a background's MeSH headings a vocabulary has a concept for."""
    from wsd_desk.desk.vocabularies import open_vocabulary

    resolve = open_vocabulary(vocabulary).resolve
    return sum(bool(resolve(heading)) for heading in background.headings)


def _folder(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise DeskError(
            f"“{name}” cannot name a background. Use up to 64 letters, digits, spaces and . + - _"
        )
    return home("backgrounds") / name


def _installed() -> dict[str, Path]:
    own = (
        path for path in sorted(home("backgrounds").iterdir()) if path.is_dir() and _NAME.fullmatch(path.name)
    )
    return {STARTER: RESOURCES / "background"} | {path.name: path for path in own if path.name != STARTER}


def _unknown(name: str) -> DeskError:
    return DeskError(f"There is no background “{name}”. This computer has: {', '.join(_installed())}.")


def _check_own(name: str) -> None:
    if name.casefold() == STARTER:
        raise DeskError("The starter background is built in, and cannot be replaced or removed.")


def _size(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # a running build moves its files
            size += path.stat().st_size if path.is_file() else 0
    return size


@contextmanager
def _alone(name: str) -> Iterator[Path]:
    """The folder for a background's unfinished work, which one process uses at a time."""
    from filelock import FileLock, Timeout

    _check_own(name)
    work = home("unfinished") / _folder(name).name
    try:
        lock = FileLock(work.with_name(f".{name}.lock")).acquire(timeout=0)
    except Timeout:
        raise DeskError(f"The background “{name}” is being built. Wait for that, or stop it.") from None
    except OSError as error:
        raise DeskError(f"{work.parent}: cannot be written: {error.strerror}.") from error
    with lock:
        try:
            yield work
        finally:
            if not any(
                path.suffix in (".npy", ".gz") for path in work.rglob("*")
            ):  # nothing to carry on from
                shutil.rmtree(work, ignore_errors=True)


def _existing_vocabulary(name: str | None) -> str:
    if name:
        from wsd_desk.desk.vocabularies import open_vocabulary

        open_vocabulary(name)
    return name or ""


def _xml_files(given: Iterable[Path | str]) -> list[Path]:
    """Files in the order given, except that NLM's own go by their numbers."""
    files: list[Path] = []
    for path in map(Path, given):
        if not path.exists():
            raise DeskError(f"{path}: no such file or folder.")
        inside = [
            file for file in sorted(path.rglob("*")) if _XML_FILE.fullmatch(file.name) and file.is_file()
        ]
        if path.is_dir() and not inside:
            raise DeskError(f"{path}: holds no .xml or .xml.gz files.")
        files += inside or [path]
    if not files:
        raise DeskError("Give at least one file of PubMed XML.")
    return (
        sorted(files, key=lambda file: file.name)
        if all(FILE_NAME.fullmatch(f.name) for f in files)
        else files
    )
