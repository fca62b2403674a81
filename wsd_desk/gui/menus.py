"""The table of actions becomes a menu bar with keys, context menus and buttons."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from wsd_desk.gui import preferences
from wsd_desk.gui.actions import ANSWERING, MENUS, Action, Run, hinted
from wsd_desk.gui.keys import KeyGuard
from wsd_desk.gui.shell.frame import Frame
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.phrases import shortened


class Menus:
    """Each action is made once, and serves all of them."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.actions: dict[Action, QAction] = {}
        self._shown: set[str] = set()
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
        KeyGuard(frame, [made for action, made in self.actions.items() if action.views])
        self._list_recent(self.submenus["Open Recent"])
        frame.view_changed.connect(self._show_for)
        frame.bottom.hints.clicked.connect(self._run_hint)
        for holder in (frame.tips, frame.guidelines):
            self._add_buttons(holder, "")

    def named(self, title: str) -> QAction:
        return next(made for action, made in self.actions.items() if action.title == title)

    def _show_for(self, view: str) -> None:
        """Offer what works in a view. A hidden action gives up its keys."""
        frame = self._frame
        self._add_buttons(frame.views[view], view)
        keyboard = frame.deciding if view in ANSWERING else frame.views[view]
        if view in ANSWERING and view not in self._shown:
            frame.deciding.menu_wanted.connect(self._pop_up)
        if view == "Review" and view not in self._shown:
            frame.review.tabs.currentChanged.connect(lambda: self._show_hints("Review"))
        self._shown.add(view)
        for action, made in self.actions.items():
            made.setVisible(action.works_in(view))
            if view in action.views:
                keyboard.addAction(made)
        for menu in (*self.submenus.values(), *self._menus):
            menu.menuAction().setEnabled(
                any(a.isVisible() and a.isEnabled() and not a.isSeparator() for a in menu.actions())
            )
        self._show_hints(view)

    def _show_hints(self, view: str) -> None:
        of_tables = view == "Review" and not self._frame.review.shows_cases
        actions = hinted("" if of_tables else view)
        self._frame.bottom.hints.show_keys([(action.key_text(), action.hint) for action in actions])

    def _run_hint(self, word: str) -> None:
        action = next(each for each in hinted(self._frame.view_name) if each.hint == word)
        if action.run:
            self.actions[action].trigger()
        else:
            self._frame.session.say(f"{action.title}: press one of {action.keys}, or click it.")

    def _add_buttons(self, holder: QWidget, view: str) -> None:
        rows = {row.name: row for row in holder.findChildren(CommandRow) if not row.buttons}
        for action, made in self.actions.items():
            if action.button and action.button[0] in rows and action.works_in(view):
                rows[action.button[0]].add(
                    action.button[1], made, f"{action.title} ({action.key_text()})".removesuffix(" ()")
                )

    def _pop_up(self, context: str, place: QPoint) -> None:
        """Show a context menu, with the actions that decide at its top."""
        menu = QMenu(self._frame)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._bring_up_to_date()
        for key in (sense.key for sense in self._frame.deciding.senses if sense.key and context == "mention"):
            menu.addAction(self.named(f"Sense {key}"))
        for title in sorted(MENUS, key=lambda title: title != "&Decide"):
            menu.addSeparator()
            menu.addActions([self.actions[a] for a in MENUS[title] if a and context in a.context])
        menu.popup(place)

    def _make(self, action: Action, run: Run) -> QAction:
        frame = self._frame
        made = self.actions[action] = QAction(action.title, frame, checkable=bool(action.checked))
        made.setShortcuts(action.sequences())
        made.setAutoRepeat(action.repeats)
        if action.for_lead and frame.session.desk.settings.part_for:
            made.setEnabled(False)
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
