"""This module has the base of every dialog, and the choosers of files and folders."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.gui import preferences, tasks, theme
from wsd_desk.gui.tasks import Done, T, Work
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import shortened, undirected

W = TypeVar("W", bound=QWidget)
Chooser = Callable[[], Path | None]
_Button = QDialogButtonBox.StandardButton
_TITLE_BAR = 38  # pixels; no more is known before the dialog is shown
_SCROLL_BAR = 12
_MAX_PROBLEM = 800  # characters; more would push the buttons off the screen


class PathEdit(QLineEdit):
    """This line takes the path of a file or folder."""

    @property
    def path(self) -> Path:
        """This is the path that was typed, with `~` expanded."""
        return Path(os.path.expanduser(text_of(self)))  # noqa: PTH111 (Path's raises for an unknown user)

    def browse(self, choose: Chooser) -> None:
        if chosen := choose():
            self.setText(str(chosen))


class Dialog(QDialog):
    """A dialog has rows above a line for errors and the buttons.

    `action` names the default button, which calls `submit`; without it, the only button is Close.
    `about` is a remark at the top. A dialog without a `height` is as tall as its rows.
    Its size grows with the size of text, but stays within the screen: rows that do not fit it scroll.
    """

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        action: str = "",
        about: str = "",
        *,
        width: int = 520,
        height: int = 0,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(undirected(title))
        self.resize((QSize(width, height) * theme.enlargement()).boundedTo(self._room()))
        self._fits_rows = not height
        self._rows: dict[QWidget, list[QWidget]] = {}
        self._job: tasks.Job | None = None
        self._body, self._progress = QWidget(), tasks.ProgressView()
        self._grid = QGridLayout(self._body)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(10)
        self._grid.setColumnStretch(1, 1)
        self.problem = plain.Notice("error")
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._layout = QVBoxLayout(self)
        for widget in (self._body, self.problem, self._progress):
            self._layout.addWidget(widget, widget is self._body)
        self.buttons = QDialogButtonBox(_Button.Cancel if action else _Button.Close)
        self.buttons.rejected.connect(self.reject)
        self.ok = QPushButton(action)
        if action:
            self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
            self.buttons.accepted.connect(self.accept)
            QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.ok.click)
        if about:
            self.add_note(about)

    # Building

    def add(self, widget: W, *, grows: bool = False) -> W:
        """Add a widget across the whole width. One that `grows` shares the spare height."""
        self._grid.addWidget(widget, self._next_row(grows), 0, 1, 2)
        self._rows[widget] = [widget]
        return widget

    def add_note(self, text: str = "", role: str = "muted") -> QLabel:
        """Add plain text that wraps, across the whole width."""
        return self.add(plain.Text(text, role, wrap=True))

    def add_row(self, caption: str, field: W, *beside: QWidget, grows: bool = False) -> W:
        """Add a field after its caption, which may be empty, and in which `&` marks the key that leads to it."""
        label, row = plain.Text(caption), self._next_row(grows)
        label.setBuddy(field)
        field.setAccessibleName(field.accessibleName() or caption.replace("&", ""))
        holder = layouts.beside(field, *beside) if beside else field
        label.setMinimumHeight(self.fontMetrics().height() + 8 if caption else 0)
        self._grid.addWidget(label, row, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(holder, row, 1)
        self._rows[field] = [label, holder]
        return field

    def add_path(self, caption: str, choosers: Mapping[str, Chooser], path: Path | str = "") -> PathEdit:
        """Add a line for a path, with a button for each chooser that can fill it."""
        line = PathEdit(str(path))
        buttons = [self.button(text, partial(line.browse, choose)) for text, choose in choosers.items()]
        return self.add_row(caption, line, *buttons)

    def add_button(self, text: str, act: Callable[[], object]) -> QPushButton:
        """Add a button to those at the bottom. A `DeskError` from `act` is shown in the dialog."""
        made = self.button(text, act)
        self.buttons.addButton(made, QDialogButtonBox.ButtonRole.ResetRole)
        return made

    def button(self, text: str, act: Callable[[], object]) -> QPushButton:
        """Make a button to put among the rows. A `DeskError` from `act` is shown in the dialog."""
        return plain.button(text, lambda: self.attempt(act))

    def show_row(self, field: QWidget, shown: bool) -> None:
        """Show or hide a field with the rest of its row."""
        for widget in self._rows[field]:
            widget.setVisible(shown)

    def require(self, *fields: QLineEdit | QPlainTextEdit) -> None:
        """Enable the default button only while each of these fields holds text."""

        def follow() -> None:
            self.ok.setEnabled(all(map(text_of, fields)))

        for field in fields:
            field.textChanged.connect(follow)
        follow()

    def keep_clear_of(self, area: QRect) -> None:
        """Take the side of an area of the screen that leaves the dialog the most of its size."""
        if area.isEmpty() or not (parent := self.parentWidget()):
            return
        room = parent.window().geometry()
        below, above, right = QRect(room), QRect(room), QRect(room)
        below.setTop(area.bottom() + 4)
        above.setBottom(area.top() - 4)
        right.setLeft(area.right() + 8)
        sides = [side.adjusted(4, _TITLE_BAR, -4, -4) for side in (right, below, above)]
        sizes = [self.size().boundedTo(side.size()) for side in sides]
        kept = [size.width() * size.height() * (size.width() > self.width() * 0.7) for size in sizes]
        side, size = sides[best := kept.index(max(kept))], sizes[best]
        place = QRect(side.topLeft(), size)
        if best == 2:
            place.moveBottom(side.bottom())
        if best:
            place.moveLeft(min(max(side.left(), area.left()), side.right() - size.width()))
        else:
            place.moveTop(min(max(side.top(), area.top()), side.bottom() - size.height()))
        self.setGeometry(place)

    def _next_row(self, grows: bool) -> int:
        self._grid.setRowStretch(len(self._rows), grows)
        return len(self._rows)

    # Acting

    def submit(self) -> None:
        """Do what the default button says. The dialog then closes, unless this raises a `DeskError` or calls `run`."""

    def attempt(self, act: Callable[[], object]) -> bool:
        """Call `act`, and return whether it succeeded. A `DeskError` is shown in the dialog."""
        self.show_problem("")
        try:
            if not self.working:
                act()
                return True
        except DeskError as error:
            self.show_problem(error)
        return False

    def show_problem(self, problem: DeskError | str) -> None:
        """Show an error above the buttons. Empty text takes it away, and so does `Cancelled`."""
        text = "" if isinstance(problem, Cancelled) else str(problem)
        self.problem.say(shortened(text, _MAX_PROBLEM))
        self.problem.setToolTip(plain.tooltip(text))

    def run(self, title: str, work: Work[T], done: Done[T] = None, *, close: bool = True) -> None:
        """Do work on a thread, with progress in the dialog. If it fails or is cancelled, the choices stay.

        If it succeeds, the dialog is accepted, unless `close` is false, and `done` gets the result.
        """
        focused, enabled = self.focusWidget(), self.ok.isEnabled()

        def ended() -> None:
            self._job = None
            self._progress.stop()
            self._body.setEnabled(True)
            self.ok.setEnabled(enabled)
            if focused:
                focused.setFocus()

        def succeed(result: T) -> None:
            if close:
                self.done(QDialog.DialogCode.Accepted)
            if done:
                done(result)

        self.show_problem("")
        self.setFocus()  # not the Cancel button, which a key typed ahead would press
        self._body.setEnabled(False)
        self.ok.setEnabled(False)
        self._job = job = tasks.Worker(self).submit(work, succeed, self.show_problem)
        job.ended = ended
        self._progress.watch(job, title)

    @property
    def working(self) -> bool:
        """This says whether work begun by `run` is still under way."""
        return self._job is not None

    def ask(self) -> bool:
        """Show the dialog until it closes, and return whether it was accepted."""
        return bool(plain.run_dialog(self))

    def accept(self) -> None:
        if self.attempt(self.submit) and not self.working:
            super().accept()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            super().reject()

    def setVisible(self, visible: bool) -> None:
        if self.buttons.parent() is None:  # added last, so that they are last in the order of Tab
            self._layout.addWidget(self.buttons)
            self._fit()
        super().setVisible(visible)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return handled

    def _fit(self) -> None:
        """Make room for text that wraps, which Qt does not do for a window."""
        layout, width = self._layout, max(self.width(), self._layout.totalMinimumSize().width())
        if not self._fits_rows:
            height = max(self.height(), layout.totalMinimumHeightForWidth(width))
        elif layout.hasHeightForWidth():
            height = layout.totalHeightForWidth(width)
        else:
            height = layout.totalSizeHint().height()
        wanted, room = QSize(width, height), self._room()
        least = QSize(layout.totalMinimumSize().width(), layout.totalMinimumHeightForWidth(width))
        least = least.expandedTo(layout.totalMinimumSize())
        if least.boundedTo(room) != least and self._body.parent() is self:
            self._layout.insertWidget(0, layouts.scrolling(self._body), 1)
            self._fits_rows = False
            layout.activate()
            wanted += QSize(_SCROLL_BAR, _SCROLL_BAR)
        self.resize(wanted.boundedTo(room.expandedTo(self.size()) if self.isVisible() else room))

    def _room(self) -> QSize:
        return self.screen().availableSize() - QSize(8, _TITLE_BAR)


class TableDialog(Dialog):
    """This dialog shows a table under a remark. With an `action`, one of its rows may be picked."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        about: str,
        headings: Sequence[str],
        rows: Sequence[Sequence[str | int]],
        *,
        wide: int = 0,
        action: str = "",
        width: int = 720,
        height: int = 380,
    ) -> None:
        super().__init__(parent, title, action, width=width, height=height)
        self.add_note(about, "")
        self.table = self.add(TableView(title, headings, wide=[wide]), grows=True)
        self.table.fill(rows)
        self.table.go_to(0)
        self.table.entered_cell.connect(self.ok.click)

    def pick(self) -> int | None:
        """Show the dialog, and return the number of the row that was picked."""
        return self.table.row if self.ask() else None


def text_of(field: QLineEdit | QPlainTextEdit) -> str:
    """Return a field's text without the space around it."""
    return (field.text() if isinstance(field, QLineEdit) else field.toPlainText()).strip()


def lines_of(field: QPlainTextEdit) -> list[str]:
    """Return the lines of a field that are not blank, without the space around them."""
    return [line.strip() for line in field.toPlainText().splitlines() if line.strip()]


def choose_files(parent: QWidget, title: str, kinds: str = "", folder: Path | None = None) -> list[Path]:
    """Ask for files that exist. Every chooser starts in the folder that was last used, unless given another."""
    names = QFileDialog.getOpenFileNames(parent, title, _start(folder), kinds)[0]
    return [path for name in names if (path := _remembered(name))]


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    """Ask for a file that exists. `kinds` is a filter such as `Projects (*.wsd);;All files (*)`."""
    return _remembered(QFileDialog.getOpenFileName(parent, title, _start(), kinds)[0])


def choose_folder(parent: QWidget, title: str, folder: Path | None = None) -> Path | None:
    """Ask for a folder that exists."""
    return _remembered(QFileDialog.getExistingDirectory(parent, title, _start(folder)))


def choose_target(
    parent: QWidget, title: str, suggested: Path | str, kinds: str = "", confirm: bool = True
) -> Path | None:
    """Ask where to write a file, and add the chosen kind's suffix to a name that has none of those in `kinds`.

    The user has agreed to replace a file that exists, unless `confirm` is false, which leaves that to the caller.
    """
    options = QFileDialog.Option(0) if confirm else QFileDialog.Option.DontConfirmOverwrite
    start = str(Path(_start(), suggested))
    name, kind = QFileDialog.getSaveFileName(parent, title, start, kinds, "", options)
    suffixes = tuple(re.findall(r"\*(\.[\w.]+)", kind + kinds))
    if not name or not suffixes or name.lower().endswith(suffixes):
        return _remembered(name)
    name += suffixes[0]  # the chooser did not ask about this name
    return _remembered(name) if not confirm or may_replace(parent, Path(name)) else None


def may_replace(parent: QWidget, *paths: Path) -> bool:
    """Return whether these paths may be written, after asking about any that exist."""
    existing = ", ".join(str(path) if len(paths) == 1 else path.name for path in paths if path.exists())
    return not existing or plain.confirm(parent, f"Replace {existing}?", "Replace")


def _start(folder: Path | None = None) -> str:
    return str(folder or preferences.get("folder", str(Path.home())))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    preferences.put(folder=str(Path(name).parent))
    return Path(name)
