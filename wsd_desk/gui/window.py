"""The main window: one project, four views."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Step
from wsd_desk.gui import preferences, tasks
from wsd_desk.gui.actions import BOTH, VIEWS, Dialog
from wsd_desk.gui.annotate import serving
from wsd_desk.gui.annotate.deciding import DecidingView
from wsd_desk.gui.annotate.view import AnnotateView
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.menus import Menus
from wsd_desk.gui.session import Session
from wsd_desk.gui.shell import opening, options
from wsd_desk.gui.shell.bars import BottomBar, TopBar
from wsd_desk.gui.shell.refresher import Refresher
from wsd_desk.gui.shell.sidebar import Sidebar
from wsd_desk.gui.term.view import TermView
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.records import Mention

_LATER = {"Evaluate": Dialog("evaluate.view", "EvaluateView"), "Review": Dialog("review.view", "ReviewView")}
"""Views that are built when they are first shown."""


class Window(QMainWindow):
    """It owns its desk, and closes it. Another project gets a window of its own in place of this one."""

    open_windows: ClassVar[list[Window]] = []

    def __init__(self, desk: Desk, named_curator: str = "") -> None:
        super().__init__()
        self.named_curator = named_curator
        """Given on the command line, for every project that is opened in this run."""
        Window.open_windows.append(self)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(
            f"{desk.path.stem}{' (invented abstracts)' if desk.settings.demo else ''} — WSD Desk"
        )
        self.setAcceptDrops(True)
        session = Session(desk, self)
        self.session: Session = session
        self.refresher = Refresher(session)
        self.top: TopBar = TopBar()
        self.bottom, self.sidebar = BottomBar(), Sidebar(session)
        self.banner = plain.label(role="banner", wrap=True)
        self.annotate: AnnotateView = AnnotateView(session)
        self.terms: TermView = TermView(session)
        self.views: dict[str, QWidget] = {"Annotate": self.annotate, "Term": self.terms}
        self.view_name = ""
        self._lay_out()
        self.menus = Menus(self)
        self._connect()
        self.top.show_settings(desk)
        self.show_view("Annotate")
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1500, 940)))
        self.annotate.resume(preferences.take_position(desk.path) or desk.last_touched())
        self.refresher.refresh()

    def _lay_out(self) -> None:
        self.deciding_views, self._pages = QStackedWidget(), QStackedWidget()
        for view in self.views.values():
            self.deciding_views.addWidget(view)
        split = preferences.splitter(
            "main", Qt.Orientation.Horizontal, (self.sidebar, 240), (self.deciding_views, 1120)
        )
        split.setStretchFactor(1, 1)
        self._pages.addWidget(split)
        self.banner.hide()
        parts = self.top, layouts.rule(), self.banner, self._pages, layouts.rule(), self.bottom
        self.setCentralWidget(layouts.column(QWidget(), *parts, grows=self._pages))

    def _connect(self) -> None:
        session, top = self.session, self.top
        top.tabs.tabBarClicked.connect(lambda place: self.show_view(VIEWS[place]))
        top.queue.setMenu(self.menus.submenus["Queue"])
        for chip, title in (
            (top.blind, "Blind Mode…"),
            (top.vocabulary, "Vocabularies…"),
            (top.curator, "Curator's Name…"),
        ):
            chip.clicked.connect(self.menus.named(title).trigger)
        self.annotate.text.addAction(self.menus.named("Add the Selection as a Mention"))
        self.sidebar.document_picked.connect(self.show_document)
        self.sidebar.term_picked.connect(self.show_term)
        self.sidebar.left.connect(lambda: self.deciding.setFocus())
        self.annotate.moved.connect(self._show_place)
        self.terms.moved.connect(self._show_place)
        self.refresher.counted.connect(self.bottom.show_tally)
        self.refresher.working.connect(self.bottom.working.setText)
        self.refresher.warned.connect(self._show_warnings)
        session.said.connect(self.bottom.hints.say)
        session.settings_changed.connect(self._follow_settings)
        session.mentions_wanted.connect(self._show_mentions)
        session.queue_wanted.connect(self.use_queue)
        session.document_wanted.connect(self.show_document)
        session.project_wanted.connect(lambda path: opening.open_project(self, path))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    # Views

    @property
    def deciding(self) -> DecidingView:
        return self.terms if self.view_name == "Term" else self.annotate

    def show_view(self, name: str) -> None:
        if name not in self.views:
            view = _LATER[name].load()(self.session)
            assert isinstance(view, QWidget)
            self.views[name] = view
            self._pages.addWidget(view)
        if name == "Term" and self.view_name == "Annotate" and self.annotate.mention:
            self.terms.term = self.annotate.mention.term
        self._switch_to(name)

    def _switch_to(self, name: str) -> None:
        if name != self.view_name:
            self.view_name = name
            self.setProperty("view", name)
            self.top.tabs.setCurrentIndex(VIEWS.index(name))
            self.top.queue.setVisible(name == "Annotate")
            if name in BOTH:
                self.deciding_views.setCurrentWidget(self.views[name])
            self._pages.setCurrentIndex(0 if name in BOTH else self._pages.indexOf(self.views[name]))
            self.menus.show_for(name)
            self.bottom.show_keys(name)
        self.views[name].setFocus()

    def show_term(self, term: str) -> None:
        self.terms.term = term
        if self.view_name == "Term":
            self.terms.restart()
        self._switch_to("Term")

    def show_document(self, hash_: str) -> None:
        self.show_view("Annotate")
        self.annotate.open_document(hash_)

    def step_document(self, by: int) -> None:
        """To the next or the previous document of the list at the left."""
        rows = self.sidebar.documents
        row = max(rows.row + by, 0)
        if row < len(rows.numbers) and (each := rows.document(row)):
            self.show_document(each.hash)

    def use_queue(self, name: str) -> None:
        self.show_view("Annotate")
        self.annotate.use_queue(serving.queue(self.session, name))

    def start_search(self) -> None:
        if self.view_name not in BOTH:
            self.show_view("Annotate")
        self.sidebar.start_search()

    def _show_mentions(self, mentions: Sequence[Mention], title: str) -> None:
        self.show_view("Annotate")
        self.annotate.use_queue(serving.Listed(self.session, mentions, title))

    def _show_place(self) -> None:
        document_state, mention = self.annotate.document_state, self.annotate.mention
        self.top.show_queue(self.annotate.queue.title)
        if self.view_name == "Term":
            self.sidebar.point_at(0, self.terms.term)
        else:
            self.sidebar.point_at(
                document_state.number if document_state else 0, mention.term if mention else ""
            )

    def _show_warnings(self, warnings: list[str]) -> None:
        self.banner.setText("\n".join(warnings))
        self.banner.setVisible(bool(warnings))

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
        if self.view_name in BOTH:
            self.deciding.follow(step)
        session.say(f"{'Redone' if redo else 'Undone'}: {step.label}")

    def remove_document(self) -> None:
        if self.annotate.document_state:
            importing.remove_document(self.session, self.annotate.document_state.document.hash)

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its file
        event.accept()
        opening.receive(self, event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if (
            event.type() == QEvent.Type.ActivationChange
            and self.isActiveWindow()
            and self in Window.open_windows
        ):
            self.refresher.refresh()  # another program may have written, or brought a vocabulary

    def may_close(self) -> bool:
        running = tasks.in_progress(self) if self.isVisible() else []
        return not running or plain.confirm(
            self, f"Work is still under way: {', '.join(running)}.", "Stop It"
        )

    def remember(self) -> None:
        preferences.save_layout(self)
        if self.annotate.mention:
            preferences.put_position(self.session.desk.path, self.annotate.mention.key)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in Window.open_windows:
            return
        if not self.may_close():
            event.ignore()
            return
        self.remember()
        Window.open_windows.remove(self)
        self.refresher.close()
