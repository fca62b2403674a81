"""A session is what the views and dialogs of one open project share."""

from collections import deque
from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.curating.serving import ListQueue
from wsd_desk.desk.desk import Change, Desk, Outdated, Topic
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.tasks import Done, T, Work
from wsd_desk.gui.widgets import plain
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Mention

_LANE_GRACE_SECONDS = 0.2


class Session(QObject):
    """A session holds an open project and its window, and turns the desk's change feed into signals.

    They come on the GUI thread, whoever wrote, once control is back in the event loop. Writes in quick
    succession make one signal.
    """

    changed = Signal(object)
    """This carries the `Change` from which the next three follow."""
    decisions_changed = Signal()
    """Answers, notes, flags or senses may have changed."""
    documents_changed = Signal()
    """Documents or mentions came or went, or another program wrote to the project."""
    settings_changed = Signal()
    """The vocabulary, background, highlights, columns, curator or blind mode changed: show all anew."""
    lists_changed = Signal()
    """The window has brought the desk's lists and counts up to date after a change."""
    theme_changed = Signal()
    selection_changed = Signal()
    """Another mention or cell of the grid is selected: see `mention`, `method` and `concept`."""
    underlined = Signal(object)
    """Emit spans of the current document to underline them as evidence."""
    said = Signal(str)
    list_wanted = Signal(object)
    """Emit a `ListQueue` to step through it in the Annotate view."""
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
        self.ranker = Ranker(desk, named=False)
        self.methods = tasks.Worker(window, gives_way=True)
        """The built-in methods rank on this thread. Give each kind of job a `key` of its own."""
        self._lanes = {"": self.methods}
        self.mention: Mention | None = None
        self.method: str | None = None
        """This is the selected column's spec, or None while the mention is served blind."""
        self.concept: ConceptId | None = None
        self._changes: deque[Change] = deque()
        self._invoke = tasks.invoker()
        desk.subscribe(self._note)

    def worker_for(self, spec: str) -> tasks.Worker:
        """Give a method's thread. `llm` and each plug-in have their own, which closing does not wait for."""
        if (lane := self.ranker.lane(spec)) not in self._lanes:
            self._lanes[lane] = tasks.Worker(self.window, _LANE_GRACE_SECONDS, gives_way=True)
        return self._lanes[lane]

    def read_ahead(self, mentions: Sequence[Mention]) -> None:
        """Have the documents and near matches of these mentions at hand before a key needs them."""

        def read(progress: Progress) -> None:
            for document in dict.fromkeys(mention.document for mention in mentions):
                progress("Reading", 0, 0)
                self.desk.document_state(document)
            self.desk.candidates.complete(mentions)

        self.methods.submit(read, failed=lambda _: None, key="documents ahead")

    def select(self, mention: Mention | None, method: str | None, concept: ConceptId | None) -> None:
        self.mention, self.method, self.concept = mention, method, concept
        self.selection_changed.emit()

    def change(self, write: Callable[[], object], outdated: Callable[[Outdated], None] | None = None) -> bool:
        """Make a quick change to the project. If it fails, return false and stop the curator, or call `outdated`."""
        tasks.hold()
        try:
            write()
        except DeskError as error:
            if outdated and isinstance(error, Outdated):
                outdated(error)
            else:
                plain.stop(self.window, f"That was not saved.\n\n{error}")
            return False
        return True

    def show_afresh(self) -> None:
        """Show everything anew after a change that is not in the project, such as of the curator's name."""
        self._note(Change(frozenset({Topic.SETTINGS})))

    def say(self, text: str) -> None:
        """Show a passing remark in the status bar."""
        self.said.emit(text)

    def show_mentions(self, mentions: Sequence[Mention], title: str = "Selected mentions") -> None:
        """Go to the Annotate view and step through these mentions."""
        self.list_wanted.emit(ListQueue(self.desk, list(mentions), title))

    def run(self, title: str, work: Work[T], done: Done[T] = None, *, modal: bool = True) -> tasks.Job:
        """Call `tasks.run` with this window as the parent."""
        return tasks.run(self.window, title, work, done, modal=modal)

    def _note(self, change: Change) -> None:
        self._changes.append(change)
        self._invoke(self._announce)

    def _announce(self) -> None:
        changes = [self._changes.popleft() for _ in range(len(self._changes))]
        if not changes or not shiboken6.isValid(self):
            return
        topics = frozenset[Topic]().union(*(change.topics for change in changes))
        mentions = dict.fromkeys(key for change in changes for key in change.mentions)
        external = any(change.external for change in changes)
        self.changed.emit(Change(topics, tuple(mentions), external))
        if Topic.SETTINGS in topics:
            self.settings_changed.emit()
        if Topic.DOCUMENTS in topics or external:
            self.documents_changed.emit()
        if topics & {Topic.DECISIONS, Topic.DOCUMENTS, Topic.SENSES}:
            self.decisions_changed.emit()
