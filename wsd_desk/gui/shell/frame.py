"""The frame lays out one project's five views, with the lists and bars around them. Actions act on it."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from wsd_desk.desk.curating.serving import ListQueue
from wsd_desk.desk.desk import Desk, Step
from wsd_desk.gui import preferences, tasks, theme
from wsd_desk.gui.annotate.deciding import DecidingView
from wsd_desk.gui.annotate.document_view import DocumentView
from wsd_desk.gui.annotate.hits import SearchHits
from wsd_desk.gui.annotate.view import AnnotateView
from wsd_desk.gui.session import Session
from wsd_desk.gui.shell import options, part
from wsd_desk.gui.shell.bars import BottomBar, TopBar
from wsd_desk.gui.shell.guidelines import GuidelinesPanel
from wsd_desk.gui.shell.refresher import Refresher
from wsd_desk.gui.shell.sidebar import Sidebar
from wsd_desk.gui.shell.tips import DemoTips
from wsd_desk.gui.term.view import TermView
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.phrases import counted, undirected
from wsd_desk.records import Document

if TYPE_CHECKING:
    from wsd_desk.gui.gold.view import GoldView
    from wsd_desk.gui.review.view import ReviewView

WITH_LISTS = "Annotate", "Term"
"""These views have the lists beside them. The others are built when they are first shown."""
VIEWS = (*WITH_LISTS, "Evaluate", "Review", "Gold")
_ROOM_FOR_BOTH = 1700  # pixels


class Frame(QMainWindow):
    """A frame shows one project. `named_curator`, from the command line, holds for every project of this run."""

    view_changed = Signal(str)

    def __init__(self, desk: Desk, named_curator: str = "") -> None:
        super().__init__()
        self.named_curator = named_curator
        demo = " (invented abstracts)" if desk.settings.demo else ""
        self.setWindowTitle(f"{undirected(desk.path.stem)}{demo} — WSD Desk")
        self.session = session = Session(desk, self)
        self.refresher = Refresher(session)
        self.top, self.bottom, self.sidebar = (
            TopBar(VIEWS),
            BottomBar(bool(desk.settings.part_for)),
            Sidebar(session),
        )
        self.banner, self.tips, self.done = plain.Notice(), DemoTips(), part.DoneBar(desk)
        self.guidelines, self._lists_gave_way = GuidelinesPanel(session), False
        self.annotate, self.terms = AnnotateView(session), TermView(session)
        self.hits = SearchHits(self.annotate)
        self.views: dict[str, QWidget] = {"Annotate": self.annotate, "Term": self.terms}
        self.view_name = ""
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._beside_lists, self._pages = QStackedWidget(), QStackedWidget()
        for view in self.views.values():
            self._beside_lists.addWidget(view)
        split = layouts.split((self.sidebar, 220), (self._beside_lists, 1140), name="main")
        split.setStretchFactor(1, 1)
        self._pages.addWidget(split)
        body = layouts.split((self._pages, 1040), (self.guidelines, 320), name="guidelines")
        body.setStretchFactor(0, 1)
        parts = self.top, layouts.rule(), self.banner, self.tips, self.done, body, layouts.rule(), self.bottom
        self.setCentralWidget(layouts.column(QWidget(), *parts, grows=body))
        self.tips.setVisible(self.session.desk.settings.demo)

    def _connect(self) -> None:
        session = self.session
        self.top.tabs.tabBarClicked.connect(lambda place: self.show_view(VIEWS[place]))
        self.top.guidelines.clicked.connect(self.switch_guidelines)
        self.guidelines.closed.connect(self.switch_guidelines)
        self.guidelines.stated.connect(self.top.show_guidelines)
        self.bottom.queue_picked.connect(self.use_queue)
        self.sidebar.document_picked.connect(self.show_document)
        self.sidebar.term_picked.connect(self.show_term)
        self.sidebar.searched.connect(self.hits.use)
        self.sidebar.left.connect(lambda: self.deciding.setFocus())
        self.annotate.moved.connect(self._show_place)
        self.annotate.queue_counted.connect(lambda: self.top.show_queue(self.annotate.queue.title))
        self.terms.moved.connect(self._show_place)
        self.refresher.counted.connect(self.bottom.show_tally)
        self.refresher.counted.connect(self.tips.follow_tally)
        self.refresher.counted.connect(lambda: self.done.follow_tally())
        self.top.part.clicked.connect(lambda: part.show_about(session))
        self.view_changed.connect(self.tips.follow_view)
        self.refresher.working.connect(self.bottom.working.setText)
        self.refresher.warned.connect(self.banner.say)
        self.refresher.unmatched.connect(self._show_unmatched)
        session.said.connect(self.bottom.hints.say)
        session.settings_changed.connect(self._follow_settings)
        session.documents_changed.connect(self.show_new_guidelines)  # as an update does
        session.list_wanted.connect(self._show_list)
        session.queue_wanted.connect(self.use_queue)
        session.document_wanted.connect(self.show_document)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    # Opening and closing

    def resume(self) -> None:
        """Take the size and the mention that `remember` left, or else sensible ones."""
        desk = self.session.desk
        self.top.show_settings(desk)
        self.show_view("Annotate")
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            room = self.screen().availableSize() - QSize(8, 48)  # the frame and the title bar come on top
            self.resize(room.boundedTo(QSize(1500, 940)))
        self.annotate.resume(preferences.take_position(desk.path) or desk.last_touched())
        self.show_new_guidelines()
        self.refresher.refresh()

    def remember(self) -> None:
        preferences.save_layout(self)
        if self.annotate.mention:
            preferences.put_position(self.session.desk.path, self.annotate.mention.key)

    def may_close(self) -> bool:
        running = ", ".join(tasks.in_progress(self)) if self.isVisible() else ""
        return not running or plain.confirm(self, f"Work is still under way: {running}.", "Stop it")

    # Views

    @property
    def deciding(self) -> DecidingView:
        """This is the view on screen if it takes decisions, and else the Annotate view."""
        return self.terms if self.view_name == "Term" else self.reading

    @property
    def reading(self) -> DocumentView:
        """This is the view on screen if it shows a document, and else the Annotate view."""
        return self.review.adjudication if self.view_name == "Review" else self.annotate

    @property
    def review(self) -> "ReviewView":
        return self.views["Review"]  # type: ignore[return-value]

    @property
    def gold(self) -> "GoldView":
        return self.views["Gold"]  # type: ignore[return-value]

    def show_gold_of_selected(self) -> None:
        concept = self.session.concept
        self.show_view("Gold")
        self.gold.go_to(concept or "")

    def show_view(self, name: str) -> None:
        if name not in self.views:
            self.views[name] = resolve_name(f"wsd_desk.gui.{name.lower()}.view:{name}View")(self.session)
            self._pages.addWidget(self.views[name])
        if name == "Term" and self.view_name == "Annotate" and self.annotate.mention:
            self.terms.term = self.annotate.mention.term
        self._switch_to(name)

    def _switch_to(self, name: str) -> None:
        view = self.views[name]
        if name != self.view_name:
            self.view_name = name
            self.top.tabs.setCurrentIndex(VIEWS.index(name))
            self.top.offer_queue(name == "Annotate")
            if name in WITH_LISTS:
                self._beside_lists.setCurrentWidget(view)
            self._pages.setCurrentIndex(0 if name in WITH_LISTS else self._pages.indexOf(view))
            self.view_changed.emit(name)
        view.setFocus()

    def show_term(self, term: str) -> None:
        self.terms.term = term
        if self.view_name == "Term":
            self.terms.restart()
        self._switch_to("Term")

    def show_document(self, hash_: str) -> None:
        self.show_view("Annotate")
        self.annotate.open_document(hash_)
        self.hits.step(first=True)

    def step_to_hit(self) -> None:
        """Go to the search's next hit, in this document or else in the next of the list, round its end."""
        rows = self.sidebar.documents
        self.show_view("Annotate")
        if not (self.hits.search and rows.numbers):
            self.session.say("No document matches." if self.hits.search else "Search the documents first.")
        elif not self.hits.step() and (each := rows.document((rows.row + 1) % len(rows.numbers))):
            self.show_document(each.hash)

    def step_document(self, by: int) -> None:
        """Go to the next or the previous document of the list at the left."""
        rows = self.sidebar.documents
        row = max(rows.row + by, 0)
        if row < len(rows.numbers) and (each := rows.document(row)):
            self.show_document(each.hash)

    def switch_guidelines(self) -> None:
        """Show or hide the guidelines. In a narrow window they take the room of the lists, not that of the text."""
        if self.guidelines.isHidden():
            self._lists_gave_way = (
                not self.sidebar.isHidden() and self.width() < _ROOM_FOR_BOTH * theme.enlargement()
            )
            if self._lists_gave_way:
                self.sidebar.hide()
            self.guidelines.open_at(self.deciding.mention.term if self.deciding.mention else "")
        else:
            self.guidelines.hide()
            if self._lists_gave_way:
                self.sidebar.show()
        self.views[self.view_name].setFocus()

    def show_new_guidelines(self) -> None:
        """In a part, open the guidelines if the curator has not read them as they now are."""
        self.guidelines.load()
        if self.session.desk.settings.part_for and self.guidelines.unread and self.guidelines.isHidden():
            self.switch_guidelines()

    def edit_guidelines(self, *, of_term: bool = False) -> None:
        from wsd_desk.gui.dialogs.guidelines import GuidelinesDialog

        GuidelinesDialog(self.session, self.deciding.mention, of_term).ask()

    def use_queue(self, name: str) -> None:
        self.show_view("Annotate")
        self.annotate.use_queue(name)

    def start_search(self) -> None:
        if self.view_name == "Gold":
            self.gold.start_search()
            return
        if self.view_name not in WITH_LISTS:
            self.show_view("Annotate")
        self.sidebar.show()
        self.sidebar.start_search()

    def _show_list(self, mentions: ListQueue) -> None:
        self.show_view("Annotate")
        self.annotate.use_list(mentions)

    def _show_place(self) -> None:
        state, mention = self.annotate.document_state, self.annotate.mention
        self.top.show_queue(self.annotate.queue.title)
        if self.view_name == "Term":
            self.sidebar.point_at(0, self.terms.term)
        else:
            self.sidebar.point_at(state.number if state else 0, mention.term if mention else "")

    def _show_unmatched(self, text: str) -> None:
        if text and text != self.top.unmatched:
            self.session.say(text)
        self.top.unmatched = text
        self.top.show_settings(self.session.desk)

    def _follow_settings(self) -> None:
        self.named_curator = self.named_curator and self.session.desk.curator
        self.top.show_settings(self.session.desk)

    def _follow_system_theme(self) -> None:
        options.restyle(self.session)

    # Changes

    def undo(self, *, redo: bool = False) -> None:
        session, desk, steps = self.session, self.session.desk, list[Step | None]()
        if not session.change(lambda: steps.append(desk.redo() if redo else desk.undo())):
            return
        if (step := steps[0]) is None:
            session.say(f"There is nothing to {'redo' if redo else 'undo'}.")
            return
        if self.view_name not in ("Evaluate", "Gold"):
            self.deciding.follow(step)
        said = f"{'Redone' if redo else 'Undone'}: {step.label}"
        session.say(said)
        if step.hidden:
            hidden, back = counted(step.hidden, "decision"), "Undo" if redo else "Redo"
            plain.warn(self, f"{said}.\n\nThat hides {hidden}. Edit ▸ {back} brings everything back.")

    def on_document(self, act: Callable[[Session, Document], object]) -> None:
        """Call `act` with the document in the Annotate view, if there is one."""
        if state := self.annotate.document_state:
            act(self.session, state.document)
