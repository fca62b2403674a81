"""The File menu's work on whole projects: new, open, copy, check, back up and restore."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from wsd_desk.desk import Desk, projects
from wsd_desk.errors import DeskError
from wsd_desk.gui import preferences
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import listing, plain
from wsd_desk.paths import home
from wsd_desk.phrases import counted

_FILTER = "WSD Desk projects (*.wsd)"


def folder() -> str:
    """Where file dialogs start."""
    return preferences.get("folder", str(Path.home()))


def choose_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    paths = [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, folder(), kinds)[0]]
    if paths:
        preferences.put(folder=str(paths[0].parent))
    return paths


def _choose_target(session: Session, title: str, name: str) -> Path | None:
    """A path for a new project. A project is never overwritten from here: it cannot be rebuilt."""
    option = QFileDialog.Option.DontConfirmOverwrite
    chosen = QFileDialog.getSaveFileName(
        session.window, title, str(Path(folder(), name)), _FILTER, options=option
    )[0]
    if not chosen:
        return None
    path = Path(chosen if chosen.lower().endswith(".wsd") else f"{chosen}.wsd")
    if path.exists():
        raise DeskError(f"{path} already exists, and may hold somebody's decisions. Choose another name.")
    preferences.put(folder=str(path.parent))
    return path


def create(path: Path, vocabulary: str | None, background: str | None) -> Path:
    """The project at `path`, made if it is not there."""
    if not path.exists():
        Desk.create(path, vocabulary=vocabulary, background=background).close()
    return path


def _create_like(path: Path, desk: Desk) -> Path:
    settings = desk.settings
    return create(path, *((None, None) if desk.warnings() else (settings.vocabulary, settings.background)))


def beside_demo(desk: Desk) -> Path:
    """The project that takes the documents which a user brings while the demo is open."""
    return _create_like(home("projects") / "My documents.wsd", desk)


def new(session: Session) -> None:
    if path := _choose_target(session, "New project", "Untitled.wsd"):
        session.project_wanted.emit(_create_like(path, session.desk))


def save_as(session: Session) -> None:
    if path := _choose_target(session, "Save the project as", session.desk.path.name):
        session.run(
            "Saving",
            lambda _: projects.save_as(session.desk, path),
            lambda _: session.project_wanted.emit(path),
        )


def check(session: Session) -> None:
    def show(problems: list[str]) -> None:
        if problems:
            text = f"{session.desk.path} has {counted(len(problems), 'problem')}. The first: {problems[0]}."
            plain.warn(
                session.window,
                f"{text}\n\nFile ▸ Restore a Backup leaves this file as it is.",
                problems[:500],
            )
        else:
            plain.inform(session.window, "The project is sound: its file, its hashes and its offsets.")

    session.run("Checking", lambda progress: projects.check(session.desk.path, progress), show)


def back_up(session: Session) -> None:
    session.run(
        "Backing up",
        lambda _: projects.back_up(session.desk),
        lambda _: session.say("Backed up."),
        modal=False,
    )


def choose_backup(parent: QWidget | None, project: Path, why: str = "") -> projects.Backup | None:
    backups = projects.backups(project)
    if not backups:
        plain.inform(parent, f"This computer has no backup of {project} yet.")
        return None
    rows = [
        (listing.local_time(b.when.isoformat()), b.reason, f"{b.path.stat().st_size / 1e6:,.1f} MB")
        for b in backups
    ]
    about = f"{why}\n\nThe backup opens as a new file beside {project.name}, which stays as it is.".strip()
    row = listing.Listing(
        parent, "Restore a backup", about, ("Made", "Why", "Size"), rows, act="Restore"
    ).pick()
    return None if row is None else backups[row]


def restore(session: Session, project: Path | None = None, why: str = "") -> None:
    path = project or session.desk.path
    if backup := choose_backup(session.window, path, why):
        session.run("Restoring", lambda _: projects.restore(backup, path), session.project_wanted.emit)
