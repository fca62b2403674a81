"""Looking after project files: the demo, copies, backups and checks."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.importing import import_files
from wsd_desk.files.atomic import atomic_write
from wsd_desk.paths import RESOURCES, home
from wsd_desk.progress import Progress, silent
from wsd_desk.project import backups as _backups
from wsd_desk.project import check as _check
from wsd_desk.project.backups import Backup, backups, restore
from wsd_desk.project.file import ProjectError, is_project
from wsd_desk.project.index import forget_vanished
from wsd_desk.project.store import Project

__all__ = [
    "Backup",
    "ProjectError",
    "back_up",
    "backups",
    "check",
    "demo",
    "forget_vanished",
    "is_project",
    "restore",
    "save_as",
]


def demo() -> Path:
    """The demo project, made on first use. It is a file of its own, so it never mixes with a user's gold."""
    path = home() / "Demo.wsd"
    if not path.exists():
        with atomic_write(path) as made, Desk.create(made, demo=True) as desk:
            import_files(desk, [RESOURCES / "demo.xml"])
    return path


def save_as(desk: Desk, target: Path | str, *, overwrite: bool = False) -> None:
    """Copy the whole project, with its history. The desk stays on the original."""
    desk.project.file.copy_to(Path(target), overwrite=overwrite)


def back_up(desk: Desk, *, only_if_changed: bool = False) -> Backup | None:
    """Add to the rotating backups. Decisions can be saved meanwhile, so call it from any thread."""
    reason = "automatic" if only_if_changed else "manual"
    return _backups.back_up(desk.project.file, reason, only_if_changed=only_if_changed)


def check(path: Path | str, progress: Progress = silent) -> list[str]:
    """The problems of a project file; none if it is sound. It needs no vocabulary."""
    with closing(Project(Path(path))) as project:
        return list(map(str, _check.problems(project, progress)))
