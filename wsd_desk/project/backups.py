"""Rotating copies of a project are kept in the user's data folder, in a folder for each project path.

A copy of a project has the same history as its original, so a backup is also named with the inode of its file,
which renaming keeps and copying does not. Only the backups that are surely a project's own are ever deleted.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.paths import home, named_after, path_key
from wsd_desk.project import schema
from wsd_desk.project.file import READ_ONLY, Checkpoint, ProjectError, ProjectFile
from wsd_desk.project.recovery import new_recovery_path, recovery_files

_STAMP = "%Y%m%dT%H%M%S%f"
_NAME = re.compile(r"(\d{8}T\d{12})(?:-(\d+))?-([a-z]+)\.wsd")
_KEEP: list[tuple[int, Callable[[datetime], object]]] = [
    (8, lambda when: when),
    (7, lambda when: when.date()),
    (4, lambda when: when.isocalendar()[:2]),
    (6, lambda when: (when.year, when.month)),
]
"""The newest backup of each of so many moments, days, weeks and months stays."""


@dataclass(frozen=True, slots=True)
class Backup:
    """A backup is a whole project file, made at `when` for a `reason` such as `automatic` or `merge`."""

    path: Path
    when: datetime
    reason: str
    size: int
    inode: int  # of the project's file, or 0 if that was not recorded


def backups(project: Path | str) -> list[Backup]:
    """Return a project's backups, newest first.

    They are those made at its path, so that a damaged or deleted file still has them, and those that were made
    of it under another name.
    """
    here = _listed(path_key(Path(project)))
    for path, inode in [(Path(project), None), *((backup.path, backup.inode) for backup in here)]:
        with suppress(ProjectError), closing(ProjectFile(path)) as file:
            same = (
                b for b in every_backup() if b.inode and b.inode == (file.inode if inode is None else inode)
            )
            return _newest_first({*here, *(backup for backup in same if _is_state_of(backup, file))})
    return here


def every_backup() -> list[Backup]:
    """Return the backups of all projects, newest first."""
    return _listed("*")


def _is_state_of(backup: Backup, file: ProjectFile) -> bool:
    return bool((checkpoint := _checkpoint(backup.path)) and file.has(checkpoint))


def is_own(backup: Backup, file: ProjectFile) -> bool:
    """Tell whether a backup was made of this very file, and of no other project that the file once held."""
    if backup.path.parent.name != path_key(file.path):
        return 0 != backup.inode == file.inode and _is_state_of(backup, file)
    return backup.inode in (0, file.inode) and (_is_state_of(backup, file) or not _checkpoint(backup.path))


def is_backed_up(file: ProjectFile) -> bool:
    """Tell whether the newest backup is of the project as it is now."""
    return any(_checkpoint(newest.path) == file.checkpoint() for newest in _listed(path_key(file.path))[:1])


def back_up(file: ProjectFile, reason: str) -> Backup:
    """Copy the project and thin the older copies. A damaged or different project pushes none of them out."""
    key = path_key(file.path)

    def require_intact(copy: Path) -> None:
        if not is_intact(copy):
            raise DeskError(f"{file.path} is damaged, so no backup was made of it. Restore an earlier one.")

    when = datetime.now(UTC)
    path = home(f"backups/{key}") / f"{when:{_STAMP}}-{file.inode}-{reason}.wsd"
    if not path.parent.is_dir():
        raise DeskError(f"A backup cannot be written, since the folder {path.parent} cannot be made.")
    file.copy_to(path, finish=require_intact)
    _thin({backup for backup in _listed(key) if is_own(backup, file)})
    return Backup(path, when, reason, path.stat().st_size, file.inode)


def delete(file: ProjectFile, unwanted: Iterable[Backup]) -> None:
    """Delete a project's own backups, after making a new one so that it is never without."""
    back_up(file, "manual")
    for backup in unwanted:
        if backup.path.exists() and not is_own(backup, file):
            raise DeskError(f"{backup.path} may be a backup of another project, so it was not deleted.")
        try:
            backup.path.unlink(missing_ok=True)
        except OSError as error:
            raise DeskError(f"{backup.path} cannot be deleted: {error.strerror}.") from error


def upgrade(file: ProjectFile, *, in_place: bool = True) -> None:
    """Back up and migrate a file of an older format. If that cannot be done, it can still be read."""
    if file.version == schema.version():
        return
    if not (in_place and all(os.access(path, os.W_OK) for path in (file.path, file.path.resolve().parent))):
        file.migrate(why_read_only=READ_ONLY)
        return
    try:
        back_up(file, "migration")
        file.migrate()
    except DeskError as error:
        if not is_intact(file.path):
            raise
        why = f"has an older format, and can only be read until it is backed up and migrated: {error}"
        file.migrate(why_read_only=why.rstrip("."))


def restore(backup: Backup, project: Path) -> Path:
    """Write a backup as a new project beside the old one, which stays as it is, and return the new path."""
    target = named_after(project, f" restored {backup.when.astimezone():%Y-%m-%d %H%M%S}.wsd")
    with closing(ProjectFile(backup.path)) as file:
        file.copy_to(target)
    # Opening the new file then offers the work that the old one has lost.
    for path in recovery_files(project):
        if (checkpoint := _checkpoint(path)) and not (_has(project, checkpoint) and is_intact(project)):
            with suppress(OSError):
                shutil.copy(path, new_recovery_path(target))
    return target


def is_intact(path: Path) -> bool:
    """Tell whether a file is a project whose pages pass SQLite's quick check."""
    with suppress(ProjectError), closing(ProjectFile(path)) as file:
        return file.one("PRAGMA quick_check(1)") == "ok"
    return False


def _listed(folder: str) -> list[Backup]:
    found = set()
    for path in home("backups").glob(f"{folder}/*.wsd"):
        if (name := _NAME.fullmatch(path.name)) and path.is_file():
            with suppress(ValueError, OSError):  # no such date, or thinned meanwhile
                when = datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC)
                found.add(Backup(path, when, name[3], path.stat().st_size, int(name[2] or 0)))
    return _newest_first(found)


def _newest_first(found: set[Backup]) -> list[Backup]:
    return sorted(found, key=lambda backup: backup.when, reverse=True)


def _has(path: Path, checkpoint: Checkpoint) -> bool:
    with suppress(ProjectError), closing(ProjectFile(path)) as file:
        return file.has(checkpoint)
    return False


def _checkpoint(path: Path) -> Checkpoint | None:
    with suppress(ProjectError), closing(ProjectFile(path)) as file:
        return checkpoint if (checkpoint := file.checkpoint())[0] else None
    return None


def _thin(found: set[Backup]) -> None:
    oldest_first, kept = _newest_first(found)[::-1], set[Backup]()
    for count, period in _KEEP:
        kept.update(list({period(backup.when): backup for backup in oldest_first}.values())[-count:])
    for backup in found - kept:
        with suppress(OSError):
            backup.path.unlink()
