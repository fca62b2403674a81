"""A panel beside the views shows the guidelines, and marks the lines that are new to whoever sits here."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.desk import Change, Desk, Topic
from wsd_desk.desk.teams.guidelines import Guideline, list_guidelines
from wsd_desk.gui import preferences, theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.text_view import TextPane
from wsd_desk.phrases import undirected


def _name(desk: Desk) -> str:
    """Name the preference by the project and not by its path, so that moving the file makes nothing unread."""
    return f"guidelines_{hashlib.sha256(desk.project.secret.encode()).hexdigest()[:16]}"


def _digests(guidelines: Iterable[Guideline]) -> set[str]:
    return {digest for each in guidelines for digest in each.digests() if digest}


def _last_read(desk: Desk) -> set[str]:
    return set(preferences.get(_name(desk), "").split())


def _note_read(desk: Desk, digests: set[str]) -> None:
    preferences.put(**{_name(desk): " ".join(sorted(digests))})


@contextmanager
def own_edit(desk: Desk) -> Iterator[None]:
    """Count what the block changes in the guidelines as read."""
    before = _digests(list_guidelines(desk))
    yield
    after = _digests(list_guidelines(desk))
    _note_read(desk, (_last_read(desk) - (before - after)) | (after - before))


class GuidelinesPanel(QWidget):
    """Showing the panel counts as reading it. Its marks stay until it is closed."""

    stated = Signal(bool, bool)
    """This says whether there are guidelines, and whether they have changed since they were read."""
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._desk = session.desk
        self._guidelines: list[Guideline] = []
        self._known: set[str] = set()
        self._places: dict[str, int] = {}
        self.text, self.news = TextPane("Guidelines", margin=12), plain.Notice()
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the digits still decide
        self.text.setPlaceholderText("There are no guidelines yet.")
        title, self.dismiss = plain.Text("Guidelines", "heading"), plain.chip("Close the guidelines", "×")
        self.dismiss.setAccessibleName("Close the guidelines")
        self.dismiss.clicked.connect(self.closed)
        parts = title, CommandRow("guidelines"), self.dismiss
        heading = layouts.row(QWidget(), *parts, grows=title, margins=(12, 2, 4, 2))
        layouts.column(self, heading, self.news, self.text, grows=self.text)
        self.hide()
        session.changed.connect(self._follow)
        session.theme_changed.connect(self._write)

    @property
    def unread(self) -> bool:
        return bool(self._guidelines) and _digests(self._guidelines) != _last_read(self._desk)

    def load(self) -> None:
        if (guidelines := list_guidelines(self._desk)) != self._guidelines:
            self._guidelines = guidelines
            self._write()
        self.stated.emit(bool(guidelines), self.unread)

    def open_at(self, term: str = "") -> None:
        """Show the panel at the first new line, or else at a term's guidelines if it has any."""
        self._known = _last_read(self._desk)
        self.show()
        first_new = self._write()
        if place := first_new or self._places.get(term):
            self.text.moveCursor(QTextCursor.MoveOperation.End)
            cursor = self.text.textCursor()
            cursor.setPosition(place)
            self.text.setTextCursor(cursor)
        else:
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.stated.emit(bool(self._guidelines), False)

    def _follow(self, change: Change) -> None:
        if change.topics - {Topic.DECISIONS, Topic.RUNS}:
            self.load()

    def _write(self) -> int:
        """Fill the panel if it is open, and give the place of the first guideline or line that is marked as new."""
        if self.isHidden():
            return 0
        colours, now, scrolled = (
            theme.colours(),
            _digests(self._guidelines),
            self.text.verticalScrollBar().value(),
        )
        new = now - self._known if self._known else set()  # at the first reading, marks would tell nothing
        gone = "Some text has been taken out since you last read these." * bool(self._known - now)
        self.news.say("The marked lines are new or changed." if new else gone)
        self.text.clear()
        cursor, marked, self._places = QTextCursor(self.text.document()), [], {}

        def write(line: str, *, heading: bool = False, is_new: bool = False) -> None:
            block, style = QTextBlockFormat(), QTextCharFormat()
            block.setTopMargin(14 if heading and cursor.position() else 2)
            style.setFontWeight(600 if heading else 400)
            style.setForeground(QColor(colours.accent if heading else colours.text))
            if is_new:
                block.setBackground(QColor(colours.open_fill))
                marked.append(cursor.position())
            cursor.insertBlock(block) if cursor.position() else cursor.setBlockFormat(block)
            cursor.insertText(undirected(line), style)

        cursor.beginEditBlock()
        for each in self._guidelines:
            self._places.setdefault(each.term, cursor.position())
            write(each.title, heading=True)
            for line, digest in zip(each.text.split("\n"), each.digests(), strict=True):
                write(line, is_new=digest in new)
        cursor.endEditBlock()
        self.text.verticalScrollBar().setValue(scrolled)
        _note_read(self._desk, now)
        return next(iter(marked), 0)
