"""Of what the user opens, pastes or drops, a project replaces the window and documents are imported."""

import gc
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication

from wsd_desk.desk import Desk
from wsd_desk.desk.core.receiving import project_for
from wsd_desk.desk.projects import backups, is_project
from wsd_desk.desk.teams.applying import part_to_update
from wsd_desk.desk.teams.update_file import is_update
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.gui import preferences
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.shell import options, projects
from wsd_desk.gui.shell.frame import Frame
from wsd_desk.gui.shell.indexing import wait_for_indexes
from wsd_desk.gui.widgets import dialog, plain

KEPT_IN_HOME = "This project is kept in the desk's data folder. File ▸ Save As puts it where you like."


def names_project(path: Path) -> bool:
    return path.suffix.lower() == ".wsd" or is_project(path)


def open_desk(
    path: Path, curator: str = "", vocabulary: str | None = None, background: str | None = None
) -> Desk:
    """Open a project for the curator given, else the one that it was split off for, else the one remembered."""
    desk = Desk.open(path, vocabulary=vocabulary, background=background)
    wait_for_indexes(desk)
    desk.curator = (
        curator.strip() or desk.settings.part_for or preferences.get("curator", "") or options.login_name()
    )
    if not desk.settings.demo:
        preferences.opened(path)
    return desk


def open_project(window: Frame, path: Path) -> Frame | None:
    """Return the window that has taken this one's place, or say why the project cannot be opened."""
    if not window.may_close():
        return None
    try:
        desk = open_desk(path, window.named_curator)
    except Cancelled:
        return None
    except DeskError as error:
        if backups(path):
            projects.restore(window.session, path, str(error))
        else:
            plain.warn(window, str(error))
        return None
    window.remember()
    new = type(window)(desk, window.named_curator)
    new.show()
    new.activateWindow()
    window.hide()
    window.close()
    QTimer.singleShot(1000, new, gc.collect)  # the old project's methods are large, and held by cycles
    return new


def for_documents(window: Frame) -> Frame | None:
    """Return the window to import into: this one, unless it shows the demo, which never takes a user's work."""
    desk = window.session.desk
    if not desk.settings.demo:
        return window
    names = () if desk.warnings() else (desk.settings.vocabulary, desk.settings.background)
    if new := open_project(window, project_for(None, *names)):
        new.session.say(KEPT_IN_HOME)
    return new


def open_paths(window: Frame, paths: Sequence[Path], encoding: str | None = None) -> None:
    if len(paths) == 1 and names_project(paths[0]):
        open_project(window, paths[0])
    elif len(paths) == 1 and is_update(paths[0]):
        take_update(window, paths[0])
    elif paths and (target := for_documents(window)):
        importing.import_files(target.session, paths, encoding)


def open_sent(window: Frame, paths: Sequence[Path]) -> None:
    """Open files that the system has sent. A project that is on screen already only comes to the front."""
    window.raise_()
    window.activateWindow()
    open_paths(window, [path for path in paths if path.resolve() != window.session.desk.path.resolve()])


def take_update(window: Frame, path: Path) -> None:
    """Take an update into the part on screen, or else into the latest part that it is for."""
    here = window.session.desk.path
    part = part_to_update(path, [here, *preferences.recent()])
    if target := window if part == here else open_project(window, part):
        projects.merge(target.session, [path])


def choose_files(window: Frame, title: str, ask_encoding: bool = False) -> None:
    paths = dialog.choose_files(window, title, "All files (*);;WSD Desk projects and updates (*.wsd *.wsdu)")
    if not ask_encoding:
        open_paths(window, paths)
    elif paths and (asking := importing.EncodingDialog(window, paths)).ask():
        open_paths(window, paths, asking.box.encoding())


def choose_folder(window: Frame) -> None:
    if folder := dialog.choose_folder(window, "Import a folder"):
        open_paths(window, [folder])


def paste(window: Frame) -> None:
    receive(window, QGuiApplication.clipboard().mimeData())


def receive(window: Frame, data: QMimeData | None) -> None:
    """Take files or text, once the drop is over: a dialog would otherwise hold up the program it came from."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
    text = data.text() if data else ""
    QTimer.singleShot(0, window, lambda: open_paths(window, paths) if paths else _receive_text(window, text))


def _receive_text(window: Frame, text: str) -> None:
    if not text.strip():
        window.session.say("There is no text to bring in.")
    elif target := for_documents(window):
        importing.import_text(target.session, text)
