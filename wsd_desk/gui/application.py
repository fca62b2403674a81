"""This module tunes Qt and Python for a window that never waits, and opens the first project."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from wsd_desk.desk import Desk
from wsd_desk.desk.core.receiving import project_for
from wsd_desk.desk.projects import ProjectError, backups, demo, forget_vanished, restore
from wsd_desk.desk.teams.applying import part_to_update
from wsd_desk.desk.teams.update_file import is_update
from wsd_desk.errors import DeskError
from wsd_desk.gui import crash_handler, memory, preferences, tasks
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.program import Program
from wsd_desk.gui.shell import opening, options, projects
from wsd_desk.gui.window import Window
from wsd_desk.paths import RESOURCES

_SENDING_SECONDS = 0.2  # files that were chosen together come one by one
_SWITCH_SECONDS = 0.0003
"""This is how long the GUI thread waits for the GIL, each time, while a method runs. Python's own is 5 ms."""


def run(path: Path | None, curator: str | None, vocabulary: str | None, background: str | None) -> int:
    application = prepare()
    assert isinstance(application, Program)
    sys.excepthook = crash_handler.report
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # safe: every decision is already on disk
    window = launch(application, path, curator or "", vocabulary, background)
    tasks.Worker(window).submit(lambda _: forget_vanished())
    return application.exec()


def prepare() -> QApplication:
    """Return the application, styled and tuned."""
    application = QApplication.instance() or Program(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setApplicationName("WSD Desk")
    application.setDesktopFileName("wsd-desk")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    options.apply_looks()
    sys.setswitchinterval(_SWITCH_SECONDS)
    memory.take_charge(application)
    return application


def launch(
    application: Program, path: Path | None, curator: str, vocabulary: str | None, background: str | None
) -> Window:
    """Open the first window. Files that macOS sends, now or later, are opened as if they had been dropped on it."""
    application.processEvents()
    sent = application.take_files()
    if len(sent) == 1 and not path:
        path = sent.pop()
    window = first_window(path, curator, vocabulary, background)

    def open_sent() -> None:
        application.known_files.clear()
        if QApplication.activeModalWidget():
            soon.start()
        elif Window.open_windows and (files := [*sent, *application.take_files()]):
            sent.clear()
            opening.open_sent(Window.open_windows[-1], files)

    soon = tasks.timer(application, _SENDING_SECONDS, open_sent, once=True)
    application.files_came.connect(soon.start)
    soon.start()
    return window


def first_window(path: Path | None, curator: str, vocabulary: str | None, background: str | None) -> Window:
    """Open a window on a project, on one made for a file of documents, or else on the last one or the demo."""
    if update := path if path and is_update(path) else None:
        path = part_to_update(update, preferences.recent())
    documents = path if path and not opening.names_project(path) else None
    if documents:
        path = project_for(documents, vocabulary, background)
    trouble, vanished = "", None if path else preferences.vanished()
    try:
        desk = _open(
            path or next(iter(preferences.recent()), None) or demo(), curator, vocabulary, background
        )
    except DeskError as error:
        if path:
            raise
        desk, trouble = _open(demo(), curator, vocabulary, background), str(error)
    window = Window(desk, curator)
    window.show()
    window.activateWindow()
    if trouble:
        window.session.say(trouble)
    if vanished:
        QTimer.singleShot(0, window, lambda: projects.tell_vanished(window.session, vanished))
    elif not (curator or desk.settings.part_for or preferences.get("curator", "")):
        QTimer.singleShot(0, window, lambda: options.ask_curator(window.session))
    if update:
        projects.merge(window.session, [update])
    if documents:
        importing.import_files(window.session, [documents])
    return window


def _open(path: Path, curator: str, vocabulary: str | None, background: str | None) -> Desk:
    try:
        return opening.open_desk(path, curator, vocabulary, background)
    except ProjectError as error:
        backup = projects.choose_backup(None, path, str(error)) if backups(path) else None
        if backup is None:
            raise
        return opening.open_desk(restore(backup, path), curator, vocabulary, background)
