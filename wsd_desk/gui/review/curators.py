"""This page shows who is where, and leads to the dialogs that change who does what."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.desk import teams
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs import teams as dialogs
from wsd_desk.gui.dialogs.updates import UpdateDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView

_NOBODY = "Nobody has been given or answered anything yet. Split the project to share the work out."
_ABOUT = (
    "As of the files that have been merged. Agreement with the gold leaves out the mentions that rest on one "
    "curator alone. A dispute counts against everyone in it until it is settled."
)
_MAX_ROWS_SHOWN = 12


class Curators(QWidget):
    """This page counts again after each change, but only while it is on screen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.alias: Callable[[str], str] = str
        """This gives the name under which a curator is shown."""
        self._session, self._worker = session, tasks.Worker(self)
        self._status: teams.TeamStatus | None = None
        self._stale = True
        self.table, self.comparisons = TableView("Curators"), TableView("Second annotations")
        self.note = plain.Text("Counting…", "muted", wrap=True)
        self._heading = plain.Text("Second annotations against the original", "heading")
        self.buttons = {
            title: plain.button(title, act)
            for title, act in (
                ("Split…", lambda: dialogs.SplitDialog(session).ask()),
                ("Merge…", partial(dialogs.merge_projects, session)),
                ("Write an Update…", lambda: UpdateDialog(session).ask()),
                ("Reassign…", lambda: dialogs.ReassignDialog(session, self.table.pick).ask()),
                ("Second Opinion…", lambda: dialogs.SecondOpinionDialog(session).ask()),
                ("Annotate Gold Again…", lambda: dialogs.ReannotateDialog(session).ask()),
                ("Rename or Join…", lambda: dialogs.RenameDialog(session, self.table.pick).ask()),
            )
        }
        row = layouts.beside(*self.buttons.values(), QWidget(), shares=[0] * len(self.buttons) + [1])
        if session.desk.settings.part_for:  # these are the lead's
            row.hide()
        parts = row, self.table, self.note, self._heading, self.comparisons, QWidget()
        layouts.below(*parts, shares=(0, 0, 0, 0, 0, 1), parent=self)
        self.setContentsMargins(10, 8, 10, 4)
        self.setFocusProxy(self.table)
        for widget in (self.table, self._heading, self.comparisons):
            widget.hide()
        session.changed.connect(self._outdate)
        session.theme_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Show the figures under the present aliases, and count again if the project has changed."""
        if self._status:
            self._show(self._status)
        if self._stale and self.isVisible():
            self._stale = False
            self.table.set_stale(True)
            self._worker.submit(partial(teams.team_status, self._session.desk), self._counted)

    def _outdate(self) -> None:
        self._stale = True
        if self.isVisible():
            self.refresh()

    def _counted(self, status: teams.TeamStatus) -> None:
        self._status = status
        self.table.set_stale(False)
        self._show(status)

    def _show(self, status: teams.TeamStatus) -> None:
        status = replace(  # the order of the real names would give them away
            status,
            curators=sorted(status.curators, key=lambda each: self.alias(each.curator).casefold()),
            second_annotations=sorted(
                status.second_annotations, key=lambda each: self.alias(each.curator).casefold()
            ),
        )
        self.note.setText(_ABOUT if status.curators else _NOBODY)
        self._heading.setVisible(bool(status.second_annotations))
        tables = (
            (self.table, status.table(self.alias)),
            (self.comparisons, status.comparison_table(self.alias)),
        )
        for view, table in tables:
            view.show_table(table)
            view.setVisible(bool(table.rows))
            view.setFixedHeight(view.height_for(_MAX_ROWS_SHOWN))
