"""What the views and dialogs of one open project share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.widgets import plain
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
    lists_changed = Signal()
    """The window has brought the desk's lists and counts up to date after one of those."""
    theme_changed = Signal()
    selection_changed = Signal()
    """Another mention or cell of the grid is selected: see `mention`, `method` and `concept`."""
    underlined = Signal(object)
    """Emit spans of the current document to underline them as evidence."""
    said = Signal(str)
    mentions_wanted = Signal(object, str)
    queue_wanted = Signal(str)
    """Emit a queue's name to serve it in the Annotate view."""
    document_wanted = Signal(str)
    """Emit a document's hash to show it in the Annotate view."""
    project_wanted = Signal(object)
    """Emit a project's path to open it in place of this one."""

    def __init__(self, desk: Desk, window: QWidget) -> None:
        super().__init__(window)
        self.desk = desk
        self.window = window
        self.ranker = Ranker(desk)
        self.methods = tasks.Worker(window)
        """The one thread that may use `ranker`. Give each kind of job a `key` of its own."""
        self.mention: Mention | None = None
        self.method: str | None = None
        """The selected column's spec. None while the mention is served blind."""
        self.concept: ConceptId | None = None

    def select(self, mention: Mention | None, method: str | None, concept: ConceptId | None) -> None:
        self.mention, self.method, self.concept = mention, method, concept
        self.selection_changed.emit()

    def change(self, write: Callable[[], object]) -> bool:
        """Make a quick change to the project. If it fails the curator is stopped, and the answer is false."""
        try:
            write()
        except DeskError as error:
            plain.stop(self.window, f"That was not saved.\n\n{error}")
            return False
        return True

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
