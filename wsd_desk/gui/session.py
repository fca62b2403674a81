"""What the views and dialogs of one open project share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wsd_desk.gui import tasks
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Mention

if TYPE_CHECKING:
    from wsd_desk.desk import Desk

T = TypeVar("T")


class Session(QObject):
    """An open project and its window. Whoever changes the project emits the signal that says so."""

    decisions_changed = Signal()
    documents_changed = Signal()
    """Documents or mentions came or went."""
    settings_changed = Signal()
    """The vocabulary, background, highlights, columns, curator or blind mode changed: show all anew."""
    theme_changed = Signal()
    selection_changed = Signal()
    """Another mention or cell of the grid is selected: see `mention`, `method` and `concept`."""
    underlined = Signal(object)
    """Emit spans of the current document to underline them as evidence."""
    said = Signal(str)
    mentions_wanted = Signal(object, str)
    project_wanted = Signal(object)
    """Emit a project's path to open it in place of this one."""

    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(window)
        self.desk = desk
        self.window = window
        self.methods = tasks.Worker(window)
        """The one thread that may use the desk's ranker. Give each kind of job a `key` of its own."""
        self.mention: Mention | None = None
        self.method: str | None = None
        """The selected column's spec. None while the mention is served blind."""
        self.concept: ConceptId | None = None

    def select(self, mention: Mention | None, method: str | None, concept: ConceptId | None) -> None:
        self.mention, self.method, self.concept = mention, method, concept
        self.selection_changed.emit()

    def say(self, text: str) -> None:
        """Show a passing remark in the status bar."""
        self.said.emit(text)

    def show_mentions(self, mentions: Sequence[Mention], title: str = "Selected mentions") -> None:
        """Go to the Annotate view and step through these mentions."""
        self.mentions_wanted.emit(list(mentions), title)

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None] | None = None,
        *,
        modal: bool = True,
    ) -> tasks.Job:
        """`tasks.run` over this window."""
        return tasks.run(self.window, title, work, done, modal=modal)
