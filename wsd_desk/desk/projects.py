"""These functions look after project files: the demo, copies, backups, checks and purging."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wsd_desk.desk.curating.addresses import document_at
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.importing import import_files
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.llm import cache as replies
from wsd_desk.paths import RESOURCES, home
from wsd_desk.progress import Progress, silent
from wsd_desk.project import backups as _backups
from wsd_desk.project import check as _check
from wsd_desk.project import purge as _purge
from wsd_desk.project.backups import Backup
from wsd_desk.project.backups import backups as backups
from wsd_desk.project.backups import restore as restore
from wsd_desk.project.check import Migrated, Problem, Unmerged
from wsd_desk.project.file import ProjectError as ProjectError
from wsd_desk.project.file import ProjectLost as ProjectLost
from wsd_desk.project.file import is_project as is_project
from wsd_desk.project.index import forget_vanished as forget_vanished
from wsd_desk.project.purge import Purge
from wsd_desk.project.recovery import recovery_files as recovery_files
from wsd_desk.project.store import Project
from wsd_desk.records import Document

BACKUP_SECONDS = 600


def demo() -> Path:
    """Return the demo project, which is made on first use and never mixes with a user's gold."""
    path = home() / "Demo.wsd"
    if not path.exists():
        with atomic_write(path) as made, Desk.create(made, demo=True) as desk:
            import_files(desk, [RESOURCES / "demo.xml"])
    return path


def save_as(desk: Desk, target: Path | str, progress: Progress = silent, *, overwrite: bool = False) -> Purge:
    """Copy the project with its history, and return the removed documents and imports that were left out."""
    return _purge.copy_standing(desk.project, Path(target), overwrite, progress)


def back_up(desk: Desk) -> Backup:
    """Add to the rotating backups. Decisions can be saved meanwhile, so call it from any thread."""
    return _backups.back_up(desk.project.file, "manual")


def back_up_if_due(desk: Desk) -> Backup | None:
    """Back up a project that has changed, unless it is the demo. The window does so every `BACKUP_SECONDS`."""
    file = desk.project.file
    return None if desk.settings.demo or _backups.is_backed_up(file) else _backups.back_up(file, "automatic")


def check(path: Path | str, progress: Progress = silent) -> list[Problem]:
    """Return what is wrong with a project file. This needs no vocabulary, and changes nothing."""
    with closing(Project(Path(path), read_only=True)) as project:
        return list(_check.problems(project, progress))


def verify(desk: Desk) -> None:
    """Raise `ProjectLost` if an open project's file has been overwritten, moved, deleted or replaced."""
    desk.project.file.verify()


def notices(desk: Desk) -> list[Migrated | Unmerged]:
    """Return what opening the project found. `Desk.open` gives the same as Python warnings."""
    return _check.notices(desk.project, desk.migrated)


def plan_purge(
    desk: Desk,
    documents: Iterable[Document | str] = (),
    progress: Progress = silent,
    *,
    removed: bool = False,
) -> Purge:
    """Find what purging these documents would erase; with `removed`, all removed documents and imports too.

    A document may be given by its id or the start of its hash, and may have been removed.
    """
    named = [document_at(desk, each, removed=True) if isinstance(each, str) else each for each in documents]
    return _purge.select(desk.project, {document.hash for document in named}, removed, progress)


def purge(desk: Desk, plan: Purge) -> list[Backup]:
    """Erase for good what `plan_purge` found, and return the project's backups that still hold something purged."""
    if plan:
        _purge.purge(desk.project, desk.curator, plan)
        replies.clear()  # a language model's reasons may quote the text
    return _purge.holders(desk.project)[0]


def others_with_purged(desk: Desk) -> list[Path]:
    """Return the backups and recovery files that hold something purged, but may be another project's."""
    return _purge.holders(desk.project)[1]


def delete_backups(desk: Desk, unwanted: Iterable[Backup]) -> None:
    """Delete the project's own backups, after making a new one so that it is never without."""
    _backups.delete(desk.project.file, unwanted)
