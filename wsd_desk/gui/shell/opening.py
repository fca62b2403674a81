"""Where things that the user opens, pastes or drops go: a project replaces the window, documents are imported."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from wsd_desk.desk import Desk
from wsd_desk.desk.projects import backups, demo, is_project
from wsd_desk.errors import DeskError
from wsd_desk.gui import preferences
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.shell import options, projects
from wsd_desk.gui.widgets import plain

if TYPE_CHECKING:
    from wsd_desk.gui.window import Window

KEPT_IN_HOME = "This project is kept in the desk's data folder. File ▸ Save As puts it where you like."


def names_project(path: Path) -> bool:
    return path.suffix.lower() == ".wsd" or is_project(path)


def open_desk(
    path: Path, curator: str = "", vocabulary: str | None = None, background: str | None = None
) -> Desk:
    """Open a project for the curator given, else the one that it was split off for, else the one remembered."""
    desk = Desk.open(path, vocabulary=vocabulary, background=background)
    desk.curator = (
        curator.strip() or desk.settings.part_for or preferences.get("curator", "") or options.login_name()
    )
    if not desk.settings.demo:
        preferences.opened(path)
    return desk


def open_project(window: Window, path: Path) -> Window | None:
    """The window that has taken this one's place. None if the project cannot be opened, which has been said."""
    if not window.may_close():
        return None
    try:
        desk = open_desk(path, window.named_curator)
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


def open_demo(window: Window) -> None:
    open_project(window, demo())


def for_documents(window: Window) -> Window | None:
    """The window to import into: this one, unless it shows the demo, which never mixes with a user's work."""
    desk = window.session.desk
    new = open_project(window, projects.beside_demo(desk)) if desk.settings.demo else window
    if new and new is not window:
        new.session.say(KEPT_IN_HOME)
    return new


def open_paths(window: Window, paths: Sequence[Path]) -> None:
    if len(paths) == 1 and names_project(paths[0]):
        open_project(window, paths[0])
    elif paths and (target := for_documents(window)):
        importing.import_files(target.session, paths)


def choose_files(window: Window, title: str) -> None:
    open_paths(window, projects.choose_files(window, title, "All files (*);;WSD Desk projects (*.wsd)"))


def choose_folder(window: Window) -> None:
    if folder := QFileDialog.getExistingDirectory(window, "Import a folder", projects.folder()):
        open_paths(window, [Path(folder)])


def paste(window: Window) -> None:
    receive(window, QGuiApplication.clipboard().mimeData())


def receive(window: Window, data: QMimeData | None) -> None:
    """Take files or text, once the drop is over: a dialog would otherwise hold up the program it came from."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
    text = data.text() if data else ""
    QTimer.singleShot(0, window, lambda: open_paths(window, paths) if paths else _receive_text(window, text))


def _receive_text(window: Window, text: str) -> None:
    if not text.strip():
        window.session.say("There is no text to bring in.")
    elif target := for_documents(window):
        importing.import_text(target.session, text)
