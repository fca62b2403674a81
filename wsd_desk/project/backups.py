"""Rotating copies of a project, kept in the user's data folder."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.paths import home, path_key
from wsd_desk.project.file import ProjectFile

_STAMP = "%Y%m%dT%H%M%S%f"
_KEEP: list[tuple[int, Callable[[datetime], object]]] = [
    (8, lambda when: when),
    (7, lambda when: when.date()),
    (4, lambda when: when.isocalendar()[:2]),
    (6, lambda when: (when.year, when.month)),
]
"""The newest backup of each of so many moments, days, weeks and months stays."""


@dataclass(frozen=True, slots=True)
class Backup:
    path: Path
    when: datetime
    reason: str


def backups(project: Path) -> list[Backup]:
    """Newest first. They are found by the project's path, so a damaged or deleted file still has them."""
    found = []
    for path in (home("backups") / path_key(project)).glob("*-*.wsd"):
        stamp, reason = path.stem.split("-", 1)
        found.append(Backup(path, datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason))
    return sorted(found, key=lambda backup: backup.when, reverse=True)


def back_up(file: ProjectFile, reason: str) -> Backup:
    """Copy the project and thin the older copies. A damaged project pushes none of them out."""
    when = datetime.now(UTC)
    path = home(f"backups/{path_key(file.path)}") / f"{when:{_STAMP}}-{reason}.wsd"
    file.copy_to(path)
    if not is_intact(path):
        path.unlink()
        raise DeskError(f"{file.path} is damaged, so no backup was made of it. Restore an earlier one.")
    existing = backups(file.path)
    kept: set[Backup] = set()
    for count, period in _KEEP:
        kept.update(list({period(backup.when): backup for backup in reversed(existing)}.values())[-count:])
    for backup in set(existing) - kept:
        backup.path.unlink(missing_ok=True)
    return Backup(path, when, reason)


def restore(backup: Backup, project: Path) -> Path:
    """Write a backup as a new project beside the old one, which stays as it is. Gives the new path."""
    target = project.with_name(f"{project.stem} restored {backup.when.astimezone():%Y-%m-%d %H%M%S}.wsd")
    with closing(ProjectFile(backup.path)) as file:
        file.copy_to(target)
    return target


def is_intact(path: Path) -> bool:
    try:
        with closing(ProjectFile(path)) as copy:
            return copy.one("PRAGMA quick_check(1)") == "ok"
    except DeskError:
        return False
