"""The main window gives a frame its menus and keys, takes drops, and closes the project."""

from typing import ClassVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from wsd_desk.desk import Desk
from wsd_desk.gui.menus import Menus
from wsd_desk.gui.shell import opening, projects
from wsd_desk.gui.shell.frame import Frame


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
        self.top.scope.clicked.connect(menus.named("Scope…").trigger)
        self.top.background.clicked.connect(menus.named("Backgrounds…").trigger)
        self.top.curator.clicked.connect(menus.named("Curator's Name…").trigger)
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
