"""A background is built in steps that survive a kill. Nothing appears at the target until all are done."""

import hashlib
import shutil
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from wsd_desk.background.cooccurrence import read_pairs, relate_from_mrcoc, relate_headings
from wsd_desk.background.index import write_postings
from wsd_desk.background.info import FORMAT, BackgroundInfo, BuildSettings, InputFile
from wsd_desk.background.journals import read_journals
from wsd_desk.background.mapping import Chunk, chunks_in, describe, map_files
from wsd_desk.background.merging import merge
from wsd_desk.background.sample import write_nearest, write_topics, write_vectors
from wsd_desk.background.storage import Database, load
from wsd_desk.background.store import Background
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.report import Report
from wsd_desk.paths import RESOURCES
from wsd_desk.progress import Progress, silent


@dataclass(frozen=True)
class Recipe:
    """A recipe says what a background is made from. Of records with one PMID, that in the later file wins."""

    files: Sequence[Path]
    settings: BuildSettings = field(default_factory=BuildSettings)
    journals: Path | None = None
    """This table of journal descriptors replaces the one that the starter holds."""
    mrcoc: Path | None = None
    """This is NLM's summary of MeSH co-occurrence, which replaces counting it in the citations."""
    vocabulary: str = ""
    encoding: str = ""  # of the two tables


def build(
    recipe: Recipe,
    target: Path,
    work: Path,
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    overwrite: bool = False,
    finish: Callable[[Path], object] = lambda folder: None,
    progress: Progress = silent,
) -> BackgroundInfo:
    """Make a background at `target`. Finished steps are kept in `work` for the next attempt.

    `finish` is given the whole background's folder just before that is moved into place.
    """
    report = Report(recipe.encoding)
    try:
        work.mkdir(parents=True, exist_ok=True)
        if recipe.journals:
            journals = read_journals(recipe.journals, report)
        else:
            journals = Background(RESOURCES / "background").journals()
        if recipe.mrcoc:
            next(read_pairs(recipe.mrcoc, report.muted()))  # the wrong file is refused before the long work
        read = map_files(recipe.files, work.absolute(), workers, scheduler, progress)
        inputs = [described for _, described in read]
        inputs += [describe(path, role) for role in ("journals", "mrcoc") if (path := getattr(recipe, role))]
        chunks = [chunk for folder, _ in read for chunk in chunks_in(folder)]
        fingerprint = _fingerprint(inputs, recipe.settings, journals)
        folder = work / f"merged-{fingerprint}"
        for stale in set(work.glob("merged-*")) - {folder}:
            shutil.rmtree(stale)
        _reduce(recipe, chunks, journals, folder, report, progress)
        citations = len(load(folder, "pmids"))
        optional = {
            "vectors": len(load(folder, "vectors")) - 1,
            "cooccurrence": len(load(folder, "related_npmi")),
            "journals": len(load(folder, "journal_counts")),
        }
        info = BackgroundInfo(
            name=target.name,
            fingerprint=fingerprint,
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            citations=citations,
            tokens=len(load(folder, "words")),
            parts=("index", *(part for part, size in optional.items() if size)),
            inputs=tuple(inputs),
            settings=recipe.settings,
            vocabulary=recipe.vocabulary,
            dropped=sum(int((chunk.array("lengths") > 0).sum()) for chunk in chunks) - citations,
            remarks=tuple(report.lines()),
        )
        info.write(folder)
    except (OSError, sqlite3.Error) as error:
        place, cause = getattr(error, "filename", None) or work, getattr(error, "strerror", None) or error
        raise DeskError(f"{place}: {cause}. The background was not built.") from error
    finish(folder)
    with atomic_write(target, overwrite=overwrite) as made:
        shutil.move(folder, made)
        for marker in made.glob("*.done"):
            marker.unlink()
    shutil.rmtree(work, ignore_errors=True)
    return info


def _fingerprint(
    inputs: Sequence[InputFile], settings: BuildSettings, journals: Sequence[tuple[str, str]]
) -> str:
    hashes = [given.sha256 for given in inputs if given.role != "journals"]
    return hashlib.sha256(repr((FORMAT, hashes, settings, journals)).encode()).hexdigest()[:16]


def _reduce(
    recipe: Recipe,
    chunks: Sequence[Chunk],
    journals: Sequence[tuple[str, str]],
    folder: Path,
    report: Report,
    progress: Progress,
) -> None:
    def headings() -> int:
        with closing(Database(folder)) as database:
            return len(database.headings())

    steps: dict[str, Callable[[], None]] = {
        "merge": lambda: merge(chunks, journals, folder, progress),
        "words": lambda: write_postings(folder, "words", len(load(folder, "idf")), progress),
        "mrcoc": lambda: relate_from_mrcoc(recipe.mrcoc, folder, report, progress) if recipe.mrcoc else None,
        "headings": lambda: write_postings(folder, "headings", headings(), progress),
        "related": lambda: None if recipe.mrcoc else relate_headings(folder, headings(), progress),
        "nearest": lambda: write_nearest(folder, recipe.settings.seed, progress),
        "topics": lambda: write_topics(folder, recipe.settings.seed, progress),
        "vectors": lambda: write_vectors(folder, recipe.settings, progress),
    }
    folder.mkdir(exist_ok=True)
    for name, step in steps.items():
        if not (marker := folder / f"{name}.done").exists():
            step()
            marker.touch()
