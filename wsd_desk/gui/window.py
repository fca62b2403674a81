"""The main window gives a frame its menus and keys, takes drops, and closes the project."""

from typing import ClassVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu

from wsd_desk.desk import Desk
from wsd_desk.gui import preferences
from wsd_desk.gui.actions import MENUS, Action, Run, hints
from wsd_desk.gui.shell import opening, projects
from wsd_desk.gui.shell.frame import Frame
from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import shortened


class Menus:
    """This is the table of actions as a menu bar with keys."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.actions: dict[Action, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        self._menus = [frame.menuBar().addMenu(title) for title in MENUS]
        for menu, actions in zip(self._menus, MENUS.values(), strict=True):
            for action in actions:
                if action is None:
                    menu.addSeparator()
                elif action.run:
                    if action.submenu and action.submenu not in self.submenus:
                        self.submenus[action.submenu] = menu.addMenu(action.submenu)
                    self.submenus.get(action.submenu, menu).addAction(self._make(action, action.run))
        for menu in (*self._menus, *self.submenus.values()):
            menu.aboutToShow.connect(self._bring_up_to_date)
        self._list_recent(self.submenus["Open Recent"])
        frame.view_changed.connect(self._show_for)

    def named(self, title: str) -> QAction:
        return next(made for action, made in self.actions.items() if action.title == title)

    def _show_for(self, view: str) -> None:
        """Offer what works in a view. A hidden action gives up its keys."""
        for action, made in self.actions.items():
            made.setVisible(action.works_in(view))
            if view in action.views:
                self._frame.views[view].addAction(made)
        for menu in (*self.submenus.values(), *self._menus):
            menu.menuAction().setEnabled(
                any(a.isVisible() and a.isEnabled() and not a.isSeparator() for a in menu.actions())
            )
        self._frame.bottom.hints.show_keys(hints(view))

    def _make(self, action: Action, run: Run) -> QAction:
        frame = self._frame
        made = self.actions[action] = QAction(action.title, frame, checkable=bool(action.checked))
        made.setShortcuts(action.sequences())
        made.setAutoRepeat(action.repeats)
        made.triggered.connect(lambda: run(frame))
        if action.views:  # so that Enter in the search box decides nothing
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        else:
            frame.addAction(made)
        return made

    def _bring_up_to_date(self) -> None:
        for action, made in self.actions.items():
            if action.checked:
                made.setChecked(action.checked(self._frame))
            if action.detail:
                made.setText(
                    plain.caption(shortened(f"{action.title} {action.detail(self._frame) or ''}", 70))
                )

    def _list_recent(self, menu: QMenu) -> None:
        demo, session = menu.actions()[0], self._frame.session
        for path in preferences.recent():
            if path != session.desk.path.resolve():
                made = QAction(plain.caption(f"{path.stem} — {path.parent}"), menu)
                made.triggered.connect(lambda _=False, path=path: session.project_wanted.emit(path))
                menu.insertAction(demo, made)
        menu.insertSeparator(demo)


class Window(Frame):
    """A window owns its desk, and closes it. Another project gets a window of its own in place of this one."""

    open_windows: ClassVar[list["Window"]] = []

    def __init__(self, desk: Desk, named_curator: str = "") -> None:
        super().__init__(desk, named_curator)
        Window.open_windows.append(self)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.menus = menus = Menus(self)
        self.top.queue.setMenu(menus.submenus["Queue"])
        self.top.blind.clicked.connect(menus.named("Blind Mode…").trigger)
        self.top.vocabulary.clicked.connect(menus.named("Vocabularies…").trigger)
        self.top.curator.clicked.connect(menus.named("Curator's Name…").trigger)
        self.annotate.text.addAction(menus.named("Add the Selection as a Mention"))
        self.session.project_wanted.connect(lambda path: opening.open_project(self, path))
        self._watcher = projects.Watcher(self.session)
        self.resume()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its file
        event.accept()
        opening.receive(self, event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        activated = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if activated and self in Window.open_windows:
            self.refresher.refresh()  # another program may have written, or brought a vocabulary

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in Window.open_windows:
            return
        if not self.may_close():
            event.ignore()
            return
        self._watcher.last_look()
        self.remember()
        Window.open_windows.remove(self)
        self.refresher.close()
