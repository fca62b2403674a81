"""Build, fetch, open, describe and remove the backgrounds on this computer."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk.background import Background, BackgroundInfo, BuildSettings
from wsd_desk.background.baseline import BASELINE_URL, FILE_NAME, download_baseline
from wsd_desk.desk.core.installed import (
    BACKGROUNDS,
    VOCABULARIES,
    Configurable,
    Resource,
    ResourceState,
    disk_size,
)
from wsd_desk.desk.vocabularies import open_vocabulary, vocabulary_info
from wsd_desk.errors import DeskError
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.methods.settings import described
from wsd_desk.paths import STARTER, home
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent

if TYPE_CHECKING:
    from wsd_desk.background.build import Recipe

DEFAULT_FILES = 4
"""A first background is built from this many files of the PubMed baseline."""

BUILD_SETTINGS = tuple(described(BuildSettings).values())
"""These describe the fields of `BuildSettings`, for a form."""

_DEFAULT_SETTINGS = BuildSettings()
_XML_FILE = re.compile(r"[^.].*\.xml(\.(gz|bz2|xz|zip))?", re.IGNORECASE)
_LACKS = {
    "index": "It holds statistics only, so aec knows just the starter's senses.",
    "vectors": "It has too few words for vectors, which embedding needs.",
    "cooccurrence": "It has too few MeSH headings to tell which go together.",
    "journals": "None of its journals has descriptors, which jdi needs.",
}


def open_background(name: str | None = None) -> Background:
    """Open a background by name, or the starter if none is given."""
    return Background(BACKGROUNDS.existing(STARTER if name is None else name))


def list_backgrounds(desk: Configurable | None = None) -> list[Resource[BackgroundInfo]]:
    """List the starter and then the others, marking the one that `desk` uses."""
    return BACKGROUNDS.listed(
        lambda name: replace(BackgroundInfo.read(BACKGROUNDS.path(name)), name=name),
        lambda info: desk is not None and info.name == desk.settings.background,
    )


def unfinished_backgrounds() -> list[Resource[BackgroundInfo]]:
    """List the builds that were stopped or are still running."""
    problem = "The build of “{}” is unfinished. Build it again under that name to carry on, or remove it."
    return [
        Resource(work.name, disk_size(work), ResourceState.UNFINISHED, problem=problem.format(work.name))
        for work in sorted(home("unfinished").glob("*"))
        if work.is_dir()
    ]


def remove_background(name: str, desk: Configurable | None = None) -> None:
    """Delete a background and any unfinished build of that name. If `desk` uses it, it moves to the starter."""
    from wsd_desk.desk.core.prepared import sweep_prepared

    with _work_folder(name) as work:
        if BACKGROUNDS.path(name).exists() or not work.exists():
            if desk and name == desk.settings.background:
                desk.configure(background=STARTER)
            BACKGROUNDS.remove(name)
        shutil.rmtree(work, ignore_errors=True)
    sweep_prepared()


def build_background(
    files: Paths,
    name: str,
    settings: BuildSettings = _DEFAULT_SETTINGS,
    *,
    journals: Path | str | None = None,
    mrcoc: Path | str | None = None,
    encoding: str = "",
    vocabulary: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Background:
    """Learn from PubMed XML files, or folders of them. After a stop, the same call carries on.

    The commonest terms of `vocabulary` are prepared, or by default those of every vocabulary on this computer.
    `encoding` is that of the `journals` and `mrcoc` files. Workers are new processes, so a script must
    call this under `if __name__ == "__main__":`.
    """
    from wsd_desk.background.build import Recipe

    with _work_folder(name) as work:
        target = BACKGROUNDS.check_new(name, overwrite)
        journals, mrcoc = (Path(path) if path else None for path in (journals, mrcoc))
        known = vocabulary_info(vocabulary).name if vocabulary else ""
        recipe = Recipe(_xml_files(files), settings, journals, mrcoc, known, encoding)
        _build(recipe, target, work, workers, scheduler, overwrite, progress)
    return open_background(name)


def fetch_background(
    files: int,
    name: str,
    settings: BuildSettings = _DEFAULT_SETTINGS,
    *,
    url: str = "",
    workers: int | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Background:
    """Download some files of the PubMed baseline and build from them. They are deleted afterwards."""
    from wsd_desk.background.build import Recipe

    if files < 1:
        raise DeskError(f"The number of files must be at least 1, not {files}.")
    with _work_folder(name) as work:
        target = BACKGROUNDS.check_new(name, overwrite)
        recipe = Recipe(download_baseline(url or BASELINE_URL, files, work / "downloads", progress), settings)
        _build(recipe, target, work, workers, None, overwrite, progress)
    return open_background(name)


def prepare_background(
    name: str | None = None, vocabulary: str | None = None, *, progress: Progress = silent
) -> int:
    """Prepare a vocabulary's commonest ambiguous terms for a background, and return how many there are.

    New text is then ranked sooner, with the same scores. Each of the two defaults to the starter.
    """
    from wsd_desk.desk.core.prepared import prepare_pair, sweep_prepared

    paths = VOCABULARIES.existing(vocabulary or STARTER), BACKGROUNDS.existing(name or STARTER)
    sweep_prepared()
    return len(prepare_pair(*paths, progress))


def describe(info: BackgroundInfo) -> list[str]:
    """Say in a few sentences what a background holds and lacks, and how it was made."""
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
    return lines + [lack for part, lack in _LACKS.items() if part not in info.parts] + list(info.remarks)


def known_headings(background: Background, vocabulary: str | None) -> int:
    """Count the MeSH headings of a background for which a vocabulary has a concept."""
    resolve = open_vocabulary(vocabulary).resolve
    return sum(bool(resolve(heading)) for heading in background.headings)


def _build(
    recipe: "Recipe",
    target: Path,
    work: Path,
    workers: int | None,
    scheduler: str | None,
    overwrite: bool,
    progress: Progress,
) -> None:
    from wsd_desk.background.build import build
    from wsd_desk.desk.core.prepared import prepare_new_background, sweep_prepared

    finish = partial(prepare_new_background, vocabulary=recipe.vocabulary, progress=progress)
    build(recipe, target, work, workers, scheduler, overwrite=overwrite, finish=finish, progress=progress)
    sweep_prepared()


@contextmanager
def _work_folder(name: str) -> Iterator[Path]:
    """Lock the folder of a background's unfinished work. It is kept if there is anything to carry on from."""
    with BACKGROUNDS.locked(name):
        work = home("unfinished") / name
        try:
            yield work
        finally:
            if not any(path.suffix in (".npy", ".gz") for path in work.rglob("*")):
                shutil.rmtree(work, ignore_errors=True)


def _xml_files(given: Paths) -> list[Path]:
    """Return the files in the order given, except that NLM's own go by their numbers."""
    files: list[Path] = []
    for path in map(Path, as_tuple(given)):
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
    is_baseline = all(FILE_NAME.fullmatch(file.name) for file in files)
    return sorted(files, key=lambda file: file.name) if is_baseline else files
