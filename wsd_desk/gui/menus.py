"""The table of actions as a menu bar with keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from wsd_desk.gui import preferences
from wsd_desk.gui.actions import MENUS, Action, Run
from wsd_desk.gui.widgets import plain

if TYPE_CHECKING:
    from wsd_desk.gui.window import Window


class Menus:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.actions: dict[Action, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        self._menus = [window.menuBar().addMenu(title) for title in MENUS]
        for menu, actions in zip(self._menus, MENUS.values(), strict=True):
            for action in actions:
                if action is None:
                    menu.addSeparator()
                elif action.run:
                    self._holder(menu, action.submenu).addAction(self._made(action, action.run))
        for menu in (*self._menus, *self.submenus.values()):
            menu.aboutToShow.connect(self._bring_up_to_date)
        self._list_recent(self.submenus["Open Recent"])

    def named(self, title: str) -> QAction:
        return next(made for action, made in self.actions.items() if action.title == title)

    def show_for(self, view: str) -> None:
        """Offer what works in a view. A hidden action gives up its keys."""
        for action, made in self.actions.items():
            made.setVisible(not action.views or view in action.views)
        for menu in (*self.submenus.values(), *self._menus):
            menu.menuAction().setEnabled(
                any(a.isVisible() and a.isEnabled() and not a.isSeparator() for a in menu.actions())
            )

    def _holder(self, menu: QMenu, submenu: str) -> QMenu:
        if submenu and submenu not in self.submenus:
            self.submenus[submenu] = menu.addMenu(submenu)
        return self.submenus.get(submenu, menu)

    def _made(self, action: Action, run: Run) -> QAction:
        window = self._window
        made = self.actions[action] = QAction(action.title, window, checkable=bool(action.checked))
        made.setShortcuts(action.sequences())
        made.setAutoRepeat(action.repeats)
        made.triggered.connect(lambda: run(window))
        if action.views:  # so that Enter in the search box decides nothing
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        (window.deciding_views if action.views else window).addAction(made)
        return made

    def _bring_up_to_date(self) -> None:
        for action, made in self.actions.items():
            if action.checked:
                made.setChecked(action.checked(self._window))
        for title in ("Undo", "Redo"):
            label = self._window.session.desk.undo_label(redo=title == "Redo") or ""
            self.named(title).setText(plain.caption(f"{title} {label}")[:70])

    def _list_recent(self, menu: QMenu) -> None:
        demo = menu.actions()[0]
        for path in preferences.recent():
            if path != self._window.session.desk.path.resolve():
                made = QAction(plain.caption(f"{path.stem} — {path.parent}"), menu)
                made.triggered.connect(
                    lambda _=False, path=path: self._window.session.project_wanted.emit(path)
                )
                menu.insertAction(demo, made)
        menu.insertSeparator(demo)
